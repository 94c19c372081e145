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
R2_API r2_body_def r2_default_body_def(void);

/* Makes a body and, unless `collider` is NULL, its first collider. `body` may be NULL. */
R2_API r2_status r2_world_add_body(r2_world *world, const r2_body_def *def, const r2_collider_def *collider,
                                   r2_body *body);
/* Destroys it with its colliders, joints and character. Harmless twice. */
R2_API void r2_body_destroy(r2_body body);
/* Whether it exists. A restore can bring it back. */
R2_API bool r2_body_valid(r2_body body);
/* A serial number that no other object of its world has. It is the same on every peer, and lasts through a save. */
R2_API r2_status r2_body_id(r2_body body, uint64_t *id);

/* ---- Options. A setter acts at once: on mass, contacts, queries and sleeping neighbours. ---- */

/* The program's own pointer. The engine never follows it. */
R2_API r2_status r2_body_data(r2_body body, void **data);
R2_API r2_status r2_body_set_data(r2_body body, void *data);
/* A static body never moves, a kinematic one moves only as it is told, and a dynamic one is simulated. */
R2_API r2_status r2_body_get_type(r2_body body, r2_body_type *type);
R2_API r2_status r2_body_set_type(r2_body body, r2_body_type type);
/* Of its origin. Setting it teleports the body, through whatever is between. */
R2_API r2_status r2_body_position(r2_body body, r2_vec *position);
R2_API r2_status r2_body_set_position(r2_body body, r2_vec position);
/* Setting it turns the body at once about its origin. */
R2_API r2_status r2_body_angle(r2_body body, double *angle);
R2_API r2_status r2_body_set_angle(r2_body body, double angle);
/* A positive factor that resizes all its colliders. */
R2_API r2_status r2_body_scale(r2_body body, double *scale);
R2_API r2_status r2_body_set_scale(r2_body body, double scale);
/* Of its centre of mass. It is kept in floats, so it reads back rounded. */
R2_API r2_status r2_body_velocity(r2_body body, r2_vec *velocity);
R2_API r2_status r2_body_set_velocity(r2_body body, r2_vec velocity);
/* In radians per second, and also kept in a float. */
R2_API r2_status r2_body_angular_velocity(r2_body body, double *angular_velocity);
R2_API r2_status r2_body_set_angular_velocity(r2_body body, double angular_velocity);
/* Setting NULL goes back to the mass of its colliders. */
R2_API r2_status r2_body_mass(r2_body body, double *mass);
R2_API r2_status r2_body_set_mass(r2_body body, const double *mass);
/* The moment about its centre of mass. Setting NULL goes back to that of its colliders, scaled to its mass. */
R2_API r2_status r2_body_inertia(r2_body body, double *inertia);
R2_API r2_status r2_body_set_inertia(r2_body body, const double *inertia);
/* Its centre of mass, as a local point. Setting NULL goes back to that of its colliders. */
R2_API r2_status r2_body_local_center(r2_body body, r2_vec *center);
R2_API r2_status r2_body_set_local_center(r2_body body, const r2_vec *center);
/* The rate at which its velocity decays, per second. */
R2_API r2_status r2_body_linear_damping(r2_body body, double *linear_damping);
R2_API r2_status r2_body_set_linear_damping(r2_body body, double linear_damping);
/* The rate at which its spin decays, per second. */
R2_API r2_status r2_body_angular_damping(r2_body body, double *angular_damping);
R2_API r2_status r2_body_set_angular_damping(r2_body body, double angular_damping);
/* A factor on the world's gravity, for this body alone. */
R2_API r2_status r2_body_gravity_scale(r2_body body, double *gravity_scale);
R2_API r2_status r2_body_set_gravity_scale(r2_body body, double gravity_scale);
/* Whether torques and contacts leave it unturned. */
R2_API r2_status r2_body_fixed_rotation(r2_body body, bool *fixed_rotation);
R2_API r2_status r2_body_set_fixed_rotation(r2_body body, bool fixed_rotation);
/* Every fast body is swept against static and kinematic ones. A bullet is swept against dynamic ones too. */
R2_API r2_status r2_body_bullet(r2_body body, bool *bullet);
R2_API r2_status r2_body_set_bullet(r2_body body, bool bullet);
/* Whether it may fall asleep. One that may not keeps awake whatever touches it or is jointed to it. */
R2_API r2_status r2_body_can_sleep(r2_body body, bool *can_sleep);
R2_API r2_status r2_body_set_can_sleep(r2_body body, bool can_sleep);
/* A sleeping body is not simulated, until something disturbs it. */
R2_API r2_status r2_body_awake(r2_body body, bool *awake);
R2_API r2_status r2_body_set_awake(r2_body body, bool awake);
/* A disabled body does not move, touches nothing and is found by no query. */
R2_API r2_status r2_body_enabled(r2_body body, bool *enabled);
R2_API r2_status r2_body_set_enabled(r2_body body, bool enabled);

/* ---- Forces and impulses. They wake a dynamic body, and do nothing to others. ---- */

/* At the centre of mass. Forces and torques add up, and last for one step. */
R2_API r2_status r2_body_add_force(r2_body body, r2_vec force);
/* Positive turns it from +x toward +y. */
R2_API r2_status r2_body_add_torque(r2_body body, double torque);
/* `pos` is an offset from the centre of mass, along the world's axes. It also adds the torque cross(pos, force). */
R2_API r2_status r2_body_add_force_at_pos(r2_body body, r2_vec force, r2_vec pos);
/* The same at a point of the world, such as a ray's hit. */
R2_API r2_status r2_body_add_force_at_world_point(r2_body body, r2_vec force, r2_vec point);
/* Adds impulse / mass to its velocity, at once. */
R2_API r2_status r2_body_add_impulse(r2_body body, r2_vec impulse);
/* Adds impulse / inertia to its angular velocity, at once. */
R2_API r2_status r2_body_add_angular_impulse(r2_body body, double impulse);
/* `pos` is as for a force. It also adds the angular impulse cross(pos, impulse). */
R2_API r2_status r2_body_add_impulse_at_pos(r2_body body, r2_vec impulse, r2_vec pos);
/* The same at a point of the world. */
R2_API r2_status r2_body_add_impulse_at_world_point(r2_body body, r2_vec impulse, r2_vec point);
/* The totals that wait for the next step. */
R2_API r2_status r2_body_force(r2_body body, r2_vec *force);
R2_API r2_status r2_body_torque(r2_body body, double *torque);

/* ---- Where it is ---- */

/* In world space. */
R2_API r2_status r2_body_center_of_mass(r2_body body, r2_vec *center);
/* The velocity of the part of it that is at a point of the world. */
R2_API r2_status r2_body_velocity_at(r2_body body, r2_vec point, r2_vec *velocity);
/* The bounds of its colliders, in world space. */
R2_API r2_status r2_body_aabb(r2_body body, r2_aabb *bounds);
/* Local points, the local centre included, are in the coordinates of the body's shapes: before its scale. */
R2_API r2_status r2_body_to_world(r2_body body, r2_vec local_point, r2_vec *world_point);
R2_API r2_status r2_body_to_local(r2_body body, r2_vec world_point, r2_vec *local_point);
/* Its position and angle together. */
R2_API r2_status r2_body_pose(r2_body body, r2_pose *pose);
/* The pose to draw after r2_world_update: between the last two steps', by the time left over. */
R2_API r2_status r2_body_interpolated(r2_body body, r2_pose *pose);
/* A kinematic body travels there during the next step, then stops. A NULL angle keeps the present one. */
R2_API r2_status r2_body_move_to(r2_body body, r2_vec position, const double *angle);
/* Moves it at once, with every dynamic body that is jointed to it, directly or not, as one rigid piece. With a NULL
   angle it does not turn. */
R2_API r2_status r2_body_teleport(r2_body body, r2_vec position, const double *angle);
/* Setting false makes two bodies ignore each other, sensors included, until either is destroyed. True, as at first,
   leaves it to layers, groups and joints. */
R2_API r2_status r2_body_collides(r2_body body, r2_body other, bool *collides);
R2_API r2_status r2_body_set_collides(r2_body body, r2_body other, bool collides);
/* Lets it fall through the one-way colliders that it stands on. */
R2_API r2_status r2_body_drop_through(r2_body body);

/* ---- Its parts ---- */

/* Updates the body's mass. `collider` may be NULL. */
R2_API r2_status r2_body_add_collider(r2_body body, const r2_collider_def *def, r2_collider *collider);
/* Its first collider, or a key of 0. */
R2_API r2_status r2_body_collider(r2_body body, r2_collider *first);
/* List results, in id order. */
R2_API r2_status r2_body_colliders(r2_body body, const r2_collider **colliders, int *count);
R2_API r2_status r2_body_joints(r2_body body, const r2_joint **joints, int *count);
/* The character that it is the body of, or a key of 0. */
R2_API r2_status r2_body_character(r2_body body, r2_character *character);

#ifdef __cplusplus
}
#endif

#endif
