/* Bodies: pose, motion, mass and forces. Programs include rigid2d.h. */
#ifndef RIGID2D_BODY_H
#define RIGID2D_BODY_H

#include "collider.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum r2_body_type { R2_STATIC, R2_KINEMATIC, R2_DYNAMIC } r2_body_type;

typedef struct r2_body_def {
  r2_body_type type;
  r2_vec position; /* of the origin */
  double angle, scale;
  r2_vec velocity; /* of the centre of mass */
  double angular_velocity;
  bool has_mass, has_inertia, has_local_center; /* otherwise they come from the colliders */
  double mass, inertia;
  r2_vec local_center;
  double linear_damping, angular_damping; /* per second */
  double gravity_scale;
  bool fixed_rotation;
  bool bullet; /* it is swept against dynamic bodies too */
  bool can_sleep, awake;
  bool enabled; /* a disabled body does not move, touches nothing and is found by no query */
  void *data;
} r2_body_def;

/* An awake, enabled dynamic body at the origin. */
r2_body_def r2_default_body_def(void);

/* With `collider`, which may be NULL, it makes the first collider too. */
r2_status r2_world_add_body(r2_world *world, const r2_body_def *def, const r2_collider_def *collider, r2_body *body);
void r2_body_destroy(r2_body body); /* with its colliders, joints and character; harmless twice */
/* Whether it exists. A restore can bring it back. */
bool r2_body_valid(r2_body body);

/* The getters. Each option is described in r2_body_def. An id is unique among the objects of a world, and lasts through
   a save. */
r2_status r2_body_id(r2_body body, uint64_t *id);
r2_status r2_body_data(r2_body body, void **data);
r2_status r2_body_get_type(r2_body body, r2_body_type *type);
r2_status r2_body_position(r2_body body, r2_vec *position);
r2_status r2_body_angle(r2_body body, double *angle);
r2_status r2_body_scale(r2_body body, double *scale);
r2_status r2_body_velocity(r2_body body, r2_vec *velocity);
r2_status r2_body_angular_velocity(r2_body body, double *angular_velocity);
r2_status r2_body_mass(r2_body body, double *mass);
r2_status r2_body_inertia(r2_body body, double *inertia);
r2_status r2_body_local_center(r2_body body, r2_vec *center);
r2_status r2_body_linear_damping(r2_body body, double *linear_damping);
r2_status r2_body_angular_damping(r2_body body, double *angular_damping);
r2_status r2_body_gravity_scale(r2_body body, double *gravity_scale);
r2_status r2_body_fixed_rotation(r2_body body, bool *fixed_rotation);
r2_status r2_body_bullet(r2_body body, bool *bullet);
r2_status r2_body_can_sleep(r2_body body, bool *can_sleep);
r2_status r2_body_awake(r2_body body, bool *awake);
r2_status r2_body_enabled(r2_body body, bool *enabled);

/* The setters. Setting a position or an angle teleports the body, through whatever is between. */
r2_status r2_body_set_data(r2_body body, void *data);
r2_status r2_body_set_type(r2_body body, r2_body_type type);
r2_status r2_body_set_position(r2_body body, r2_vec position);
r2_status r2_body_set_angle(r2_body body, double angle);
r2_status r2_body_set_scale(r2_body body, double scale);
r2_status r2_body_set_velocity(r2_body body, r2_vec velocity);
r2_status r2_body_set_angular_velocity(r2_body body, double angular_velocity);
/* NULL goes back to the value from the colliders. */
r2_status r2_body_set_mass(r2_body body, const double *mass);
r2_status r2_body_set_inertia(r2_body body, const double *inertia);
r2_status r2_body_set_local_center(r2_body body, const r2_vec *center);
r2_status r2_body_set_linear_damping(r2_body body, double linear_damping);
r2_status r2_body_set_angular_damping(r2_body body, double angular_damping);
r2_status r2_body_set_gravity_scale(r2_body body, double gravity_scale);
r2_status r2_body_set_fixed_rotation(r2_body body, bool fixed_rotation);
r2_status r2_body_set_bullet(r2_body body, bool bullet);
r2_status r2_body_set_can_sleep(r2_body body, bool can_sleep);
r2_status r2_body_set_awake(r2_body body, bool awake);
r2_status r2_body_set_enabled(r2_body body, bool enabled);

/* Forces last for one step; impulses act at once. `pos` is an offset from the centre of mass, along the world's axes.
 */
r2_status r2_body_add_force(r2_body body, r2_vec force);
r2_status r2_body_add_torque(r2_body body, double torque);
r2_status r2_body_add_force_at_pos(r2_body body, r2_vec force, r2_vec pos);
r2_status r2_body_add_force_at_world_point(r2_body body, r2_vec force, r2_vec point);
r2_status r2_body_add_impulse(r2_body body, r2_vec impulse);
r2_status r2_body_add_angular_impulse(r2_body body, double impulse);
r2_status r2_body_add_impulse_at_pos(r2_body body, r2_vec impulse, r2_vec pos);
r2_status r2_body_add_impulse_at_world_point(r2_body body, r2_vec impulse, r2_vec point);
/* The totals that wait for the next step. */
r2_status r2_body_force(r2_body body, r2_vec *force);
r2_status r2_body_torque(r2_body body, double *torque);

/* These three are in world space. The bounds are those of its colliders. */
r2_status r2_body_center_of_mass(r2_body body, r2_vec *center);
r2_status r2_body_velocity_at(r2_body body, r2_vec point, r2_vec *velocity);
r2_status r2_body_aabb(r2_body body, r2_aabb *bounds);
/* Local points, the local centre included, are in the coordinates of the body's shapes: before its scale. */
r2_status r2_body_to_world(r2_body body, r2_vec local_point, r2_vec *world_point);
r2_status r2_body_to_local(r2_body body, r2_vec world_point, r2_vec *local_point);
r2_status r2_body_pose(r2_body body, r2_pose *pose);
/* The pose to draw after r2_world_update: between the last two steps', by the time left over. */
r2_status r2_body_interpolated(r2_body body, r2_pose *pose);
/* A kinematic body travels there during the next step, then stops. A NULL angle keeps the present one. */
r2_status r2_body_move_to(r2_body body, r2_vec position, const double *angle);
/* Lets it fall through the one-way colliders that it stands on. */
r2_status r2_body_drop_through(r2_body body);

/* Updates the body's mass. `collider` may be NULL. */
r2_status r2_body_add_collider(r2_body body, const r2_collider_def *def, r2_collider *collider);
/* Its first collider, or a key of 0; its colliders and joints, in id order; its character, or a key of 0. */
r2_status r2_body_collider(r2_body body, r2_collider *first);
r2_status r2_body_colliders(r2_body body, const r2_collider **colliders, int *count);
r2_status r2_body_joints(r2_body body, const r2_joint **joints, int *count);
r2_status r2_body_character(r2_body body, r2_character *character);

#ifdef __cplusplus
}
#endif

#endif
