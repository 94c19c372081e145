#include "shape/vertices.h"

/* In doubles, which the wide type does not have: the compiler widens this loop for each back end. The sine is negated
   first, since a subtraction beside an addition would keep x and y out of one register. */
void KERNEL(r2i_place_vertices)(const Placement *placement, const Vec *restrict local, Vec *restrict world, int count) {
  Vec origin = placement->frame.origin;
  double scale = placement->scale, cosine = placement->frame.rotation.cos, sine = placement->frame.rotation.sin;
  double minus_sine = -sine;
  for (int i = 0; i < count; i++) {
    double x = local[i].x * scale, y = local[i].y * scale;
    world[i].x = origin.x + (cosine * x + minus_sine * y);
    world[i].y = origin.y + (cosine * y + sine * x);
  }
}
