/* A contact's row as it will be at the moment of impact. */
#pragma once

#include "solver/strain.h"

/* A contact whose rows have just been made. */
typedef struct NewManifold {
  int contact;
  float size; /* of the smaller piece */
  bool is_new;
  bool is_filtered, was_turned; /* the contact filter has seen it; and has given it another normal */
} NewManifold;

/* For a contact of one point that closes in this step, or that is new, bouncy and in overlap already. It writes only
   that contact's rows. */
void r2i_aim_at_impact(r2_world *world, const StrainScale *scale, const NewManifold *made);
