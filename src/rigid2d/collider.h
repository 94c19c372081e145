/* Colliders: the shapes on a body, and their materials. Programs include rigid2d.h. */
#ifndef RIGID2D_COLLIDER_H
#define RIGID2D_COLLIDER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Dynamic bodies get the buoyancy of their submerged area, and are dragged toward the flow. */
typedef struct r2_fluid {
  double density;
  double drag; /* per second, for a body of the fluid's density that is wholly under */
  r2_vec flow; /* in the frame of the fluid's body */
} r2_fluid;

/* It acts like gravity on dynamic bodies whose centre of mass is inside. Its vectors are in its body's frame. */
typedef struct r2_field {
  bool is_radial; /* picks the pull of strength / distance ^ falloff, in place of the acceleration */
  r2_vec acceleration;
  double strength;
  int falloff; /* 0, 1 or 2 */
  r2_vec center;
} r2_field;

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
  bool disabled; /* it touches nothing and is found by no query, but keeps its mass */
  bool review;   /* see r2_world_pending */
  bool has_hit_speed, has_fluid, has_field;
  double hit_speed; /* a point that lands faster is reported as a hit */
  r2_fluid fluid;   /* these two: only on a sensor */
  r2_field field;
} r2_collider_def;

/* A density of 1 and a friction of 0.6, on layer 0. It has no shape, which must be given. */
R2_API r2_collider_def r2_default_collider_def(void);

/* Updates the body's mass. Harmless twice. A character's first collider goes only with the character. */
R2_API void r2_collider_destroy(r2_collider collider);
/* Whether it exists. A restore can bring it back. */
R2_API bool r2_collider_valid(r2_collider collider);
/* A serial number, as for a body. */
R2_API r2_status r2_collider_id(r2_collider collider, uint64_t *id);
/* The body that it is on. */
R2_API r2_status r2_collider_body(r2_collider collider, r2_body *body);

/* ---- Options. A setter acts at once: on the body's mass, its contacts and sleeping neighbours. ---- */

/* The program's own pointer. Where it is NULL, the getter gives the body's. */
R2_API r2_status r2_collider_data(r2_collider collider, void **data);
R2_API r2_status r2_collider_set_data(r2_collider collider, void *data);
/* The collider holds a reference of its own. Retain the getter's result to keep it longer than the collider does. */
R2_API r2_status r2_collider_shape(r2_collider collider, const r2_shape **shape);
R2_API r2_status r2_collider_set_shape(r2_collider collider, const r2_shape *shape);
/* Mass per unit of area. */
R2_API r2_status r2_collider_density(r2_collider collider, double *density);
R2_API r2_status r2_collider_set_density(r2_collider collider, double density);
/* A pair uses the geometric mean of its two. */
R2_API r2_status r2_collider_friction(r2_collider collider, double *friction);
R2_API r2_status r2_collider_set_friction(r2_collider collider, double friction);
/* The share of an impact's speed that comes back, up to 10. A pair uses the larger of its two. */
R2_API r2_status r2_collider_restitution(r2_collider collider, double *restitution);
R2_API r2_status r2_collider_set_restitution(r2_collider collider, double restitution);
/* Slows round shapes that roll. */
R2_API r2_status r2_collider_rolling_resistance(r2_collider collider, double *resistance);
R2_API r2_status r2_collider_set_rolling_resistance(r2_collider collider, double resistance);
/* Makes a conveyor belt, which runs clockwise where y is up. */
R2_API r2_status r2_collider_surface_speed(r2_collider collider, double *speed);
R2_API r2_status r2_collider_set_surface_speed(r2_collider collider, double speed);
/* A sensor reports overlaps, and neither collides nor has mass. */
R2_API r2_status r2_collider_sensor(r2_collider collider, bool *sensor);
R2_API r2_status r2_collider_set_sensor(r2_collider collider, bool sensor);
/* A direction in the body's frame: only what comes from that side is stopped. Setting NULL turns it off. */
R2_API r2_status r2_collider_one_way(r2_collider collider, bool *is_set, r2_vec *direction);
R2_API r2_status r2_collider_set_one_way(r2_collider collider, const r2_vec *direction);
/* A greater normal impulse in one step is reported as a hit. Setting NULL turns it off. */
R2_API r2_status r2_collider_hit_threshold(r2_collider collider, bool *is_set, double *threshold);
R2_API r2_status r2_collider_set_hit_threshold(r2_collider collider, const double *threshold);
/* A point that lands faster is reported as a hit; with a threshold too, both must be passed. Setting NULL turns
   it off. */
R2_API r2_status r2_collider_hit_speed(r2_collider collider, bool *is_set, double *speed);
R2_API r2_status r2_collider_set_hit_speed(r2_collider collider, const double *speed);
/* A disabled collider touches nothing and is found by no query, but keeps its mass. */
R2_API r2_status r2_collider_enabled(r2_collider collider, bool *enabled);
R2_API r2_status r2_collider_set_enabled(r2_collider collider, bool enabled);
/* Whether r2_world_pending lists its contacts. */
R2_API r2_status r2_collider_review(r2_collider collider, bool *review);
R2_API r2_status r2_collider_set_review(r2_collider collider, bool review);
/* Only a sensor may have one. Setting NULL turns it off. */
R2_API r2_status r2_collider_fluid(r2_collider collider, bool *is_set, r2_fluid *fluid);
R2_API r2_status r2_collider_set_fluid(r2_collider collider, const r2_fluid *fluid);
/* Likewise. */
R2_API r2_status r2_collider_field(r2_collider collider, bool *is_set, r2_field *field);
R2_API r2_status r2_collider_set_field(r2_collider collider, const r2_field *field);
/* A number from r2_world_add_layer. See r2_world_set_collides. */
R2_API r2_status r2_collider_layer(r2_collider collider, int *layer);
R2_API r2_status r2_collider_set_layer(r2_collider collider, int layer);
/* Colliders of one group above 0 pass through each other. */
R2_API r2_status r2_collider_group(r2_collider collider, int *group);
R2_API r2_status r2_collider_set_group(r2_collider collider, int group);

/* ---- In world space ---- */

/* A list result: the points that r2_shape_vertices describes. */
R2_API r2_status r2_collider_vertices(r2_collider collider, const r2_vec **vertices, int *count);
/* Its tight bounds. */
R2_API r2_status r2_collider_aabb(r2_collider collider, r2_aabb *bounds);
/* The boundary counts as inside. */
R2_API r2_status r2_collider_contains(r2_collider collider, r2_vec point, bool *inside);

/* ---- A collider whose shape is tiles. Rows and columns count from 0. ---- */

/* The cell's value, which is 0 where it is empty. */
R2_API r2_status r2_collider_tile(r2_collider collider, int row, int column, double *value);
/* Gives this collider a copy of its map with one cell changed; other users of the shape keep the old one. On a static
   body the cost hardly depends on the map's size, and only bodies near the cell wake. On others it is as
   r2_collider_set_shape. */
R2_API r2_status r2_collider_set_tile(r2_collider collider, int row, int column, double value);
/* The cell, solid or not, that holds a point of the world. `found` is false outside the map. */
R2_API r2_status r2_collider_cell_at(r2_collider collider, r2_vec point, bool *found, int *row, int *column);

#ifdef __cplusplus
}
#endif

#endif
