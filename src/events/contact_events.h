/* The begins, ends and hits of solid contacts. */
#pragma once

#include "model/world.h"

/* A contact that may begin or hit in this step. */
typedef struct EventCandidate {
  int contact;
  float separation; /* before the step */
  float arrival;    /* of one that is touching by then: when in the step before it got there, as a share */
  float blow;       /* their closing speed, if a kinematic body strikes at its last velocity: see striking_velocity */
  float landing;    /* where hits are reported: the speed of the two colliders' fastest point that is about to land */
} EventCandidate;

/* A row of a chained hash table of the ended contacts, keyed by their two colliders. Row i is both the head of bucket i
   and the entry for the i-th ended contact. */
typedef struct EndedRow {
  int first_in_bucket, next_in_bucket; /* rows, or NONE */
  bool touches_again;
} EndedRow;

/* Scratch that is kept from step to step. All zero is empty. */
typedef struct ContactEvents {
  ARRAY(EventCandidate) candidates;
  ARRAY(EndedRow) ended;
  double dt; /* of this step */
} ContactEvents;

/* Before the solver: reserves room for all that the contacts can report, and lists the event candidates. */
r2_status r2i_prepare_contact_events(r2_world *world, ContactEvents *work, double dt);
/* After the solver: the ends that edits and new manifolds left, the begins and the hits. */
void r2i_report_contacts(r2_world *world, const ContactEvents *work);
void r2i_free_contact_events(Memory *memory, ContactEvents *work);
