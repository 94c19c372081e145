/* Blasts. Programs include rigid2d.h. */
#ifndef RIGID2D_EXPLOSION_H
#define RIGID2D_EXPLOSION_H

#include "query.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct r2_explosion {
  r2_vec position;
  double radius;
  double impulse;          /* for a unit of the width that a body shows; it falls linearly to 0 at the radius */
  const r2_filter *filter; /* or NULL. What it leaves out by layer still shields, and what it ignores does not. */
  bool shielding;          /* whether a solid collider protects what lies behind it */
  bool only_lists;         /* it pushes nothing */
} r2_explosion;

typedef struct r2_blast_hit {
  r2_body body;
  r2_vec point;   /* the middle of where the blast struck it */
  double impulse; /* the size of all that it got; only a dynamic body moves */
} r2_blast_hit;

/* With shielding, and no radius or impulse yet. */
R2_API r2_explosion r2_default_explosion(void);
/* Pushes the bodies that it reaches, and gives them as a list result, in id order. */
R2_API r2_status r2_world_explode(r2_world *world, const r2_explosion *explosion, const r2_blast_hit **hits,
                                  int *count);

#ifdef __cplusplus
}
#endif

#endif
