/* A joint's record, and its place in the graph of bodies. Edges are as for contacts. */
#pragma once

#include "model/records.h"

typedef struct Joint {
  Identity identity;
  int bodies[2];            /* the first is NONE for the world */
  int next[2], previous[2]; /* edges */
  int awake_index;          /* in world->awake_joints, or NONE */
  uint8_t type, color;
  bool collide_connected;
  float strain; /* how far the last step's load stretched it, as a share of what is allowed */
} Joint;

#define FOR_EACH_JOINT(world, body, edge) \
  for (int edge = (body)->first_joint; (edge) != NONE; \
       (edge) = (world)->joints.items[edge_owner(edge)].next[edge_side(edge)])

/* Enters a filled record in its bodies' lists, and gives it a colour. world->awake_joints has room for every joint. */
void r2i_link_joint(r2_world *world, int joint);
/* Takes it out, and frees its slot. */
void r2i_remove_joint(r2_world *world, int joint);
/* A joint is solved while both bodies are enabled and one is dynamic and awake. Call this when that may have changed.
 */
void r2i_update_joint_rest(r2_world *world, int joint);
/* Whether a joint between the two forbids their contact. */
bool r2i_joint_forbids_contact(const r2_world *world, int body_a, int body_b);
