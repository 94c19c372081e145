/* How much a load asks of the wide passes. Their constraints are springs, sized for the two bodies alone, so a force F
   sinks one by F * inverse_mass / omega^2. Strain is that depth as a multiple of what is tolerated. Constraints under
   more strain than their island's tolerance go to the direct solver: see direct/choose.c. */
#pragma once

#include "model/joint_geometry.h"

/* What is tolerated, in slops. */
#define CONTACT_TOLERANCE 2.0F
#define JOINT_TOLERANCE 1.0F
/* A joint's strain, as a share of a contact's under the same load. It is four times as stiff. */
#define JOINT_STRAIN_SHARE (CONTACT_TOLERANCE / (4 * JOINT_TOLERANCE))

/* A spring may take an eighth of a cycle in a substep. It is no stiffer than that allows at 60 steps a second, so that
   shorter steps make a scene more accurate, not different. Joints, and contacts with what cannot be pushed, have twice
   this. */
static inline double contact_hertz_for(int substeps, double dt) { return substeps / (8 * max_d(dt, 1 / 60.0)); }

/* The strain that is left to the passes. It grows with the cost of a direct solve, so help fades in a crowd instead of
   ending. */
static inline float tolerated_strain(const Body *body) { return 1 + body->crowding; }

static inline float tolerated_between(const Body *a, const Body *b) {
  return max_f(tolerated_strain(a), tolerated_strain(b));
}

/* A contact's strain, going by how deep it is. */
static inline float depth_strain(const r2_world *world, int contact) {
  return -contact_separation(rows_at(world, contact)) * (1 / (CONTACT_TOLERANCE * world->settings.tolerances.slop));
}

/* A crowd of like bodies sinks evenly under its own weight, but a heavy body goes through it. So what a heavier body
   does to a lighter one counts for their ratio of masses, up to this factor. */
#define MAX_URGENCY 32.0F

/* The scales of one step. */
typedef struct StrainScale {
  float per_acceleration; /* the strain of a contact between dynamic bodies, for a unit of F * inverse_mass */
  float stopping_rate;    /* an impact counts as the force that would stop it within the inverse of this */
  float bounce_threshold; /* the world's, but above 0, so that nothing at rest bounces */
  float gravity, dt;
} StrainScale;

static inline StrainScale strain_scale(const r2_world *world, double dt) {
  const Settings *settings = &world->settings;
  double hertz = contact_hertz_for(settings->substeps, dt), omega = 2 * PI * hertz;
  float slop = settings->tolerances.slop;
  return (StrainScale){(float)(1 / (omega * omega * CONTACT_TOLERANCE * slop)), (float)(4 * hertz),
                       max_f((float)settings->bounce_threshold, 0.2F * slop), (float)vec_length(settings->gravity),
                       (float)dt};
}

/* What a contact's bodies are doing along its normal. */
typedef struct Closing {
  float own_speeds[2]; /* of each toward the other */
  float speed;         /* their sum */
  float separation;
} Closing;

static inline Closing closing_at(const ContactRows *rows, int point, Velocity a, Velocity b) {
  const float *levers = rows->normal_levers[point];
  float speed_a = a.x * rows->normal_x + a.y * rows->normal_y + a.angular * levers[0];
  float speed_b = -(b.x * rows->normal_x + b.y * rows->normal_y + b.angular * levers[1]);
  return (Closing){{speed_a, speed_b}, speed_a + speed_b, rows->separations[point]};
}

/* In steps. An impact at the very end of one must not slip past by rounding. */
#define IMPACT_HORIZON 1.01F

static inline bool meets_within(Closing closing, float dt) {
  return (int)(closing.speed > 0) & (closing.separation < closing.speed * (IMPACT_HORIZON * dt));
}

/* Of the faster point that meets in this step, or else of the first. */
static inline Closing contact_closing(const ContactRows *rows, Velocity a, Velocity b, float dt) {
  Closing first = closing_at(rows, 0, a, b), second = closing_at(rows, 1, a, b);
  const Closing both[2] = {first, second}; /* a branch could not be predicted */
  return both[(int)meets_within(second, dt) & ((second.speed > first.speed) | !meets_within(first, dt))];
}

static inline double contact_restitution(const r2_world *world, int contact) {
  return contact_mix(world, contact).restitution;
}

static inline double contact_surface_speed(const r2_world *world, int contact) {
  return clamp_d(contact_mix(world, contact).surface_speed, -world->settings.max_speed, world->settings.max_speed);
}

/* The torque that resists rolling, for a unit of normal force. */
static inline double rolling_lever(const r2_world *world, int contact) {
  const ContactLink *link = link_at(world, contact);
  double radius = 0, resistance = 0;
  for (int side = 0; side < 2; side++) {
    resistance = max_d(resistance, pair_collider(world, link->key, side)->rolling_resistance);
    if (is_dynamic(body_at(world, link->bodies[side])))
      radius = max_d(radius, pair_piece(world, link->key, side)->radius);
  }
  return resistance * radius;
}

/* The length by which a joint's angles are compared with distances: the greatest, for its dynamic bodies, of the way to
   the farthest surface, the way to the anchor, and the radius of gyration. */
static inline double joint_extent(const r2_world *world, const Joint *joint) {
  double extent = world->settings.tolerances.slop, square = extent * extent;
  for (int side = 0; side < 2; side++) {
    if (joint->bodies[side] == NONE) continue;
    const Body *body = body_at(world, joint->bodies[side]);
    if (!is_dynamic(body)) continue;
    Vec arm = vec_sub(joint_anchor(world, joint, side), body->center);
    extent = max_d(extent, body->extent);
    square = max_d(square, max_d(vec_dot(arm, arm), body->inertia * body->inverse_mass));
  }
  return max_d(extent, sqrt(square));
}

/* A kinematic body that runs into something during a step only carries it along; their contact makes the impact in the
   next step. The body may have slowed by then, as it does after move_to, so that impact goes by its last
   velocity too. */
static inline Velocity striking_velocity(const r2_world *world, int contact, int side) {
  const Body *body = body_at(world, link_at(world, contact)->bodies[side]);
  if (body->type != R2_KINEMATIC || (body->flags & BODY_CHARACTER) || (tag_at(world, contact)->flags & CONTACT_BEGUN))
    return body->velocity;
  const ContactRows *rows = rows_at(world, contact);
  int point = rows->separations[1] < rows->separations[0];
  if (!has_moved(body) || rows->separations[point] > world->settings.tolerances.slop) return body->velocity;
  float now = closing_at(rows, point, body->velocity, body->velocity).own_speeds[side];
  float before = closing_at(rows, point, body->previous_velocity, body->previous_velocity).own_speeds[side];
  return before > now + 10 * world->settings.tolerances.slop ? body->previous_velocity : body->velocity;
}

/* A quick test that r2i_expects_strain can be true, for a contact that does not bounce. */
static inline bool may_expect_strain(const StrainScale *scale, const Body *a, const Body *b, float closing_speed) {
  float lighter = max_f(a->inverse_mass, b->inverse_mass), heavier = min_f(a->inverse_mass, b->inverse_mass);
  float ratio = heavier > 0 ? lighter / heavier : 1;
  float strain = (scale->gravity + max_f(closing_speed, 0) * scale->stopping_rate) * scale->per_acceleration;
  return strain * (1 + ratio) * min_f(ratio, MAX_URGENCY) > tolerated_between(a, b);
}

/* ---- strain.c ---- */

/* The force that a contact is about to put on each of its bodies: the other's weight, and what stops their approach. */
typedef struct ExpectedLoad {
  float forces[2];
  bool is_blow; /* it comes from a kinematic body that has slowed since: see striking_velocity */
} ExpectedLoad;

ExpectedLoad r2i_expected_load(const r2_world *world, const StrainScale *scale, int contact);
/* Whether that is more than the passes can be left with. The contact has a new manifold. */
bool r2i_expects_strain(const r2_world *world, const StrainScale *scale, int contact);
