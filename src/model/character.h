/* A character is a body with BODY_CHARACTER, whose first collider is its shape, and this record. The body is kinematic,
   or dynamic if the character has a mass. Its handle has the body's key. The records are dense, in id order. Colliders
   are remembered by key, which may have gone stale. */
#pragma once

#include "model/records.h"

typedef enum SurfaceKind { SURFACE_GROUND, SURFACE_WALL, SURFACE_CEILING, SURFACE_KINDS } SurfaceKind;

typedef struct Surface {
  uint64_t key; /* 0 for none */
  Vec normal;   /* out of the surface */
} Surface;

/* What a step works out about a character that is awake. Between steps it is all zero. */
typedef struct Ride {
  Vec start;           /* its position when the step began */
  int ground;          /* a collider, or NONE */
  Vec point, normal;   /* on the ground */
  Vec own_velocity;    /* with a mass: its velocity before the step, less `carry` */
  Vec drift;           /* with a mass: how far the solver moved it, less what `carry` did */
  Vec thrust;          /* the part of its motion that nothing movable can stop: a shove, or its ground's rise */
  Vec retraced;        /* how much of the moves its joints retrace */
  Vec anchor_velocity; /* what their anchors need for that, beyond the body's velocity */
  Vec previous_pace;   /* with a mass: its pace in the last step */
  Surface jam;         /* what shoved it and found no room */
  uint8_t evaluations; /* of its carry, in this half of the step */
  bool is_listed;      /* in world->awake_characters */
  bool is_due;         /* for another evaluation, since a neighbour's motion has changed */
  bool is_weightless;  /* it has no mass, its ground is dynamic, and there is room for that to rise */
  bool is_shoved;      /* by something other than its ground */
  bool is_ploughing;   /* the solver retraces `ploughed` */
} Ride;

typedef struct Character {
  uint64_t id; /* the body's */
  int body;
  bool has_up; /* otherwise it follows gravity */
  Vec up;      /* as given: not of unit length */
  double max_slope, step_height, snap, push_force;
  Surface surfaces[SURFACE_KINDS]; /* from the last move */
  Surface crusher;                 /* what pins it; the normal is the way that it was being pushed */
  uint64_t dropped;                /* the key of the one-way that it is dropping through, or 0 */
  int dropped_piece;
  Vec intent;     /* the sum of the moves asked for since the last step */
  Vec ploughed;   /* how far those have gone while light bodies were no obstacles; see character_push.c */
  Vec unretraced; /* what its joints are to retrace of them; see character_joints.c */
  Vec moved;      /* with a mass: how far they have gone in all */
  Vec pace;       /* with a mass: the velocity that moves gave it in the last step */
  Vec held;       /* with a mass: the velocity that tethers kept from those moves, and that its body stands in for */
  Vec recoil;     /* with a mass: the part of its body's velocity that joints gave it in retracing moves */
  double retraced_speed; /* of the moves that they lately retraced */
  double push;           /* the force with which it pushed in the last step */
  Vec carry;             /* the part of its body's velocity that its ground and shoves gave it in the last step */
  Ride ride;
  /* These serve only interpolated(), and like update's leftover time are no part of the state: how far moves have taken
     it since the last step or the start of an update, and how far they did just before the last step. */
  Vec walked, lag;
} Character;

typedef ARRAY(Character) Characters;

static inline bool has_character_mass(const Body *body) { return (body->flags & BODY_CHARACTER) && is_dynamic(body); }

/* Where the record with this id is, or would be. */
int r2i_character_place(const r2_world *world, uint64_t id);
/* The record of a body with BODY_CHARACTER. */
Character *r2i_character_of(const r2_world *world, const Body *body);
/* For a body about to be destroyed. */
void r2i_forget_character(r2_world *world, const Body *body);
/* After the body has been put somewhere by hand. */
void r2i_reset_character(r2_world *world, const Body *body);
/* For a body that gets a joint, which has seen none of its moves so far. */
void r2i_skip_retrace(r2_world *world, const Body *body);
/* After a change to a surface that they may stand on. */
void r2i_wake_touching_characters(r2_world *world, const Collider *collider);

/* An edge that juts into a character's way by less than this many skins does not stop it. */
#define LIP_IN_SKINS 2.5

/* How far short of what it meets a character stops: a millimetre, or less if it is tiny. */
double r2i_character_skin(const r2_world *world, const Body *body);
/* How deep a character may lie in a one-way of `other` and still stand on it. */
double r2i_character_sink(const r2_world *world, const Body *body, const Body *other);
