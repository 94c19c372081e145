/* Colliders: the shapes on a body, and their materials. Programs include rigid2d.h. */
#ifndef RIGID2D_COLLIDER_H
#define RIGID2D_COLLIDER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct r2_collider_def {
  const r2_shape *shape;
  double density; /* mass per unit of area */
  double friction, restitution, rolling_resistance;
  double surface_speed; /* along its surface, as on a conveyor belt */
  bool sensor;          /* it reports overlaps, and neither collides nor has mass */
  bool has_one_way, has_hit_threshold;
  r2_vec one_way;       /* in the body's frame: solid only to what comes from that side */
  double hit_threshold; /* a greater impulse in one step is reported as a hit */
  int layer, group;     /* colliders of one group other than 0 pass through each other */
  void *data;
} r2_collider_def;

r2_collider_def r2_default_collider_def(void);

void r2_collider_destroy(r2_collider collider); /* a character's first collider goes only with the character */
bool r2_collider_valid(r2_collider collider);

r2_status r2_collider_id(r2_collider collider, uint64_t *id);
r2_status r2_collider_data(r2_collider collider, void **data); /* falls back to the body's */
r2_status r2_collider_body(r2_collider collider, r2_body *body);
r2_status r2_collider_shape(r2_collider collider, const r2_shape **shape); /* borrowed */
r2_status r2_collider_density(r2_collider collider, double *density);
r2_status r2_collider_friction(r2_collider collider, double *friction);
r2_status r2_collider_restitution(r2_collider collider, double *restitution);
r2_status r2_collider_rolling_resistance(r2_collider collider, double *resistance);
r2_status r2_collider_surface_speed(r2_collider collider, double *speed);
r2_status r2_collider_sensor(r2_collider collider, bool *sensor);
r2_status r2_collider_one_way(r2_collider collider, bool *is_set, r2_vec *direction);
r2_status r2_collider_hit_threshold(r2_collider collider, bool *is_set, double *threshold);
r2_status r2_collider_layer(r2_collider collider, int *layer);
r2_status r2_collider_group(r2_collider collider, int *group);

/* A change takes effect at once: on the body's mass, on its contacts and on sleeping neighbours. */
r2_status r2_collider_set_data(r2_collider collider, void *data);
r2_status r2_collider_set_shape(r2_collider collider, const r2_shape *shape);
r2_status r2_collider_set_density(r2_collider collider, double density);
r2_status r2_collider_set_friction(r2_collider collider, double friction);
r2_status r2_collider_set_restitution(r2_collider collider, double restitution);
r2_status r2_collider_set_rolling_resistance(r2_collider collider, double resistance);
r2_status r2_collider_set_surface_speed(r2_collider collider, double speed);
r2_status r2_collider_set_sensor(r2_collider collider, bool sensor);
r2_status r2_collider_set_one_way(r2_collider collider, const r2_vec *direction);       /* NULL turns it off */
r2_status r2_collider_set_hit_threshold(r2_collider collider, const double *threshold); /* NULL turns it off */
r2_status r2_collider_set_layer(r2_collider collider, int layer);
r2_status r2_collider_set_group(r2_collider collider, int group);

/* In world space. */
r2_status r2_collider_vertices(r2_collider collider, const r2_vec **vertices, int *count);
r2_status r2_collider_aabb(r2_collider collider, r2_aabb *bounds);
r2_status r2_collider_contains(r2_collider collider, r2_vec point, bool *inside);

/* ---- A collider whose shape is tiles. Rows and columns count from 0. ---- */

/* The cell's value, which is 0 where it is empty. */
r2_status r2_collider_tile(r2_collider collider, int row, int column, double *value);
/* Gives this collider a copy of its map with one cell changed; other users of the shape keep the old one. On a static
   body the cost hardly depends on the map's size, and only bodies near the cell wake. On others it is as
   r2_collider_set_shape. */
r2_status r2_collider_set_tile(r2_collider collider, int row, int column, double value);
/* The cell, solid or not, that holds a point of the world. `found` is false outside the map. */
r2_status r2_collider_cell_at(r2_collider collider, r2_vec point, bool *found, int *row, int *column);

#ifdef __cplusplus
}
#endif

#endif
