/* A character with a mass is a dynamic body that cannot turn, so the solver shoves it and passes its weight on as for
   any other. It differs in one thing: its script applies gravity, by moves. So the solver's gravity is cancelled, but
   for the part that its ground and its ropes bear. */
#include "character/backing.h"
#include "character/mover.h"
#include "character/tethers.h"
#include "model/body.h"

/* Sharing gravity among supports is a projection on each in turn, which converges slowly only where they are nearly
   parallel; and then any share will do. */
enum { SUPPORT_PASSES = 4 };

static int dynamic_ground_of(const r2_world *world, const Ride *ride) {
  int body = ride->ground == NONE ? NONE : collider_at(world, ride->ground)->body;
  return body != NONE && is_dynamic(body_at(world, body)) ? body : NONE;
}

r2_status r2i_prepare_weight(const Mover *mover) {
  r2_world *world = mover->world;
  int ground = dynamic_ground_of(world, &mover->character->ride);
  if (!r2i_accumulator_of(world, mover->character->body) || (ground != NONE && !r2i_accumulator_of(world, ground)))
    return out_of_memory(&world->error);
  if (ground != NONE && !is_awake(body_at(world, ground))) r2i_wake(world, ground);
  r2i_mark_contacts_stale(world, mover->character->body);
  return R2_OK;
}

/* What is left of gravity once the taut tethers have taken their parts. */
static Vec unborne_by_tethers(const r2_world *world, const Character *record, Vec gravity) {
  const Body *body = body_at(world, record->body);
  double tolerance = LIP_IN_SKINS * r2i_character_skin(world, body);
  for (int pass = 0; pass < SUPPORT_PASSES; pass++) {
    FOR_EACH_TETHER(world, body, body->origin, tether) {
      Vec blocked = tether_blocks(&tether, gravity, tolerance);
      gravity = vec_add_scaled(gravity, blocked, -vec_dot(gravity, blocked));
    }
  }
  return gravity;
}

/* Casts hold it a skin away from what is not dynamic. The solver must see that as touching, or the character would be
   falling in every step. The manifolds are new, so this does not add up. */
static void close_skin(r2_world *world, const Body *body) {
  float skin = (float)r2i_character_skin(world, body);
  FOR_EACH_CONTACT(world, body, edge) {
    if (is_dynamic(body_at(world, across_contact(world, edge)))) continue;
    float *separations = rows_at(world, edge_owner(edge))->separations;
    for (int point = 0; point < 2; point++) separations[point] -= clamp_f(separations[point], 0, skin);
  }
}

static bool is_unstoppable(const r2_world *world, const Body *body) {
  return !is_dynamic(body) ||
         ((body->flags & BODY_CHARACTER) && !vec_equal(r2i_character_of(world, body)->ride.thrust, vec(0, 0)));
}

/* A crusher that nothing can stop goes on into it. In the solver that would be a jam, with forces that no crate behind
   it could bear. */
static void let_crusher_in(r2_world *world, const Character *record) {
  const Body *body = body_at(world, record->body);
  uint64_t key = record->ride.jam.key ? record->ride.jam.key : record->crusher.key;
  if (!pool_holds(world->colliders, key)) return;
  int crusher = collider_at(world, slot_of_key(key))->body;
  if (!is_unstoppable(world, body_at(world, crusher))) return;
  FOR_EACH_CONTACT(world, body, edge) {
    if (across_contact(world, edge) == crusher) r2i_open_contact(world, edge_owner(edge), body->extent);
  }
}

/* A top-down game has a floor too, out of its plane, whose friction ends a shove. */
static void brake(r2_world *world, const Character *record, double dt) {
  Body *body = body_at(world, record->body);
  Vec own = vec_sub(linear_velocity(body), record->carry);
  double loss = collider_at(world, body->first_collider)->friction * nominal_gravity(world) * dt;
  own = vec_scale(vec_unit(own), max_d(vec_length(own) - loss, 0));
  body->velocity = limited_velocity(world, vec_add(own, record->carry), 0);
}

void r2i_apply_weight(r2_world *world, const Character *record, double dt) {
  const Body *body = body_at(world, record->body);
  const Ride *ride = &record->ride;
  close_skin(world, body);
  let_crusher_in(world, record);
  if (vec_equal(character_up(world, record), vec(0, 0))) brake(world, record, dt);
  Vec gravity = vec_scale(world->settings.gravity, body->gravity_scale);
  Vec unborne = ride->ground == NONE ? unborne_by_tethers(world, record, gravity)
                                     : vec_add_scaled(gravity, ride->normal, max_d(-vec_dot(gravity, ride->normal), 0));
  Vec force = vec_scale(unborne, 1.0 / body->inverse_mass);
  r2i_add_force(world, body, vec_neg(force), vec(0, 0));
  /* Its feet hold it on a slope whatever the friction, so the ground gets that part of its weight directly. */
  int ground = dynamic_ground_of(world, ride);
  if (ground != NONE)
    r2i_add_force(world, body_at(world, ground), force, vec_sub(ride->point, body_at(world, ground)->center));
}

void r2i_absorb_move(r2_world *world, const Character *record, const MoverHit *hit, Vec motion) {
  Body *body = body_at(world, record->body);
  const Body *other = body_at(world, hit->obstacle.collider->body);
  Vec surface =
      is_dynamic(other) ? velocity_at_arm(other->velocity, vec_sub(hit->point, other->center)) : record->carry;
  double leaving = vec_dot(vec_sub(linear_velocity(body), surface), hit->normal);
  /* It follows ground that sinks. If it also took up the speed of what it pushes, it would push that faster still. */
  if (hit->kind != SURFACE_GROUND)
    leaving = min_d(leaving, vec_dot(vec_sub(linear_velocity(body), record->carry), hit->normal));
  double cancelled = min_d(leaving, -vec_dot(motion, hit->normal) / world->settings.fixed_dt);
  if (cancelled > 0)
    body->velocity = limited_velocity(world, vec_add_scaled(linear_velocity(body), hit->normal, -cancelled), 0);
}
