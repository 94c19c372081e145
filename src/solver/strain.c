#include "solver/strain.h"

/* A bounce is wrong by a share of its speed, however slow, if it misses what stands behind. So it counts as this much
   strain between equal bodies, times the share of the energy that comes back. */
#define BOUNCE_STRAIN 64.0F
/* In tolerances: the most that urgency raises a load to, which sets how widely it is followed as it divides. */
#define MAX_EXPECTED_STRAIN 8.0F

static float dynamic_mass(const Body *body) { return is_dynamic(body) ? (float)body->mass : 0; }

static bool is_same_velocity(Velocity a, Velocity b) { return a.x == b.x && a.y == b.y && a.angular == b.angular; }

ExpectedLoad r2i_expected_load(const r2_world *world, const StrainScale *scale, int contact) {
  const ContactRows *rows = rows_at(world, contact);
  const int *bodies = link_at(world, contact)->bodies;
  const Body *pair[2] = {body_at(world, bodies[0]), body_at(world, bodies[1])};
  Velocity a = striking_velocity(world, contact, 0), b = striking_velocity(world, contact, 1);
  Closing closing = contact_closing(rows, a, b, scale->dt);
  ExpectedLoad load = {.is_blow = !is_same_velocity(a, pair[0]->velocity) || !is_same_velocity(b, pair[1]->velocity)};
  bool meets = meets_within(closing, scale->dt);
  float rate = scale->stopping_rate;
  if (meets && closing.speed > scale->bounce_threshold && (tag_at(world, contact)->flags & CONTACT_BOUNCY)) {
    float restitution = (float)contact_restitution(world, contact);
    rate += restitution * restitution * BOUNCE_STRAIN / (scale->per_acceleration * closing.speed);
  }
  float inverse_masses = pair[0]->inverse_mass + pair[1]->inverse_mass;
  float tolerated = tolerated_between(pair[0], pair[1]);
  float shared_momentum = closing.speed / inverse_masses;
  float gravity = (float)vec_dot(world->settings.gravity, contact_normal(rows));
  for (int side = 0; side < 2; side++) {
    /* A body with a wall behind it must stop all that the other brings, and a free one only its share. */
    float mass = dynamic_mass(pair[!side]), momentum = mass * min_f(closing.own_speeds[!side], closing.speed);
    float weight = mass * max_f(side ? gravity : -gravity, 0), force = weight + (meets ? max_f(momentum, 0) * rate : 0);
    float urgency = clamp_f(mass * pair[side]->inverse_mass, 1, min_f(MAX_URGENCY, 2 * tolerated));
    float urgent = min_f(force * urgency, MAX_EXPECTED_STRAIN * tolerated / (inverse_masses * scale->per_acceleration));
    load.forces[side] = max_f(max_f(force, urgent), meets ? shared_momentum * rate : 0);
  }
  return load;
}

bool r2i_expects_strain(const r2_world *world, const StrainScale *scale, int contact) {
  const int *bodies = link_at(world, contact)->bodies;
  const Body *a = body_at(world, bodies[0]), *b = body_at(world, bodies[1]);
  ExpectedLoad load = r2i_expected_load(world, scale, contact);
  float strain = max_f(load.forces[0], load.forces[1]) * (a->inverse_mass + b->inverse_mass) * scale->per_acceleration;
  return load.is_blow || strain > tolerated_between(a, b);
}
