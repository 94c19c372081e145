/* Drawing. Programs include rigid2d.h. */
#ifndef RIGID2D_DRAW_H
#define RIGID2D_DRAW_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum r2_style {
  R2_STYLE_STATIC,
  R2_STYLE_KINEMATIC,
  R2_STYLE_AWAKE,
  R2_STYLE_ASLEEP,
  R2_STYLE_SENSOR,
  R2_STYLE_JOINT,
  R2_STYLE_CONTACT,
  R2_STYLE_AABB,
  R2_STYLE_CENTER
} r2_style;

/* In world space. A capsule is a polygon of two points. The collider's key is 0 where there is none. A callback may be
   NULL, and must not use the world. */
typedef struct r2_drawer {
  void (*circle)(void *context, r2_vec center, double radius, double angle, r2_style style, r2_collider collider);
  void (*polygon)(void *context, const r2_vec *points, int count, double rounding, r2_style style,
                  r2_collider collider);
  void (*line)(void *context, r2_vec from, r2_vec to, r2_style style, r2_collider collider);
  void *context;
} r2_drawer;

typedef struct r2_draw_def {
  bool joints, contacts, aabbs, centers;
  bool has_view;
  r2_aabb view;
} r2_draw_def;

/* Every collider, and no overlays. */
R2_API r2_draw_def r2_default_draw_def(void);
/* Calls the drawer for each collider, and for the overlays that `def` asks for. A NULL `def` is the default one. */
R2_API r2_status r2_world_draw(r2_world *world, const r2_drawer *drawer, const r2_draw_def *def);
/* Calls the drawer for each part of one shape, which `transform` places. */
R2_API r2_status r2_shape_draw(const r2_shape *shape, const r2_drawer *drawer, const r2_transform *transform,
                               r2_error *error);

#ifdef __cplusplus
}
#endif

#endif
