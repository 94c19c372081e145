#include "model/body.h"

#include "base/trig.h"

void r2i_move_center(r2_world *world, Body *body, Vec local_center) {
  Vec shift = vec_sub(local_center, body->local_center);
  if (shift.x == 0 && shift.y == 0) return;
  body->local_center = local_center;
  body->center = to_world(body_frame(body), local_center);
  body->previous_center = vec_add(body->previous_center, rotate(rotation_of(body->previous_angle), shift));
  body->velocity =
      limited_velocity(world, velocity_at_arm(body->velocity, rotate(body->rotation, shift)), body->velocity.angular);
  r2i_mark_contacts_stale(world, body_slot(body));
}

void r2i_mark_contacts_stale(r2_world *world, int body) {
  FOR_EACH_CONTACT(world, body_at(world, body), edge) { tag_at(world, edge_owner(edge))->flags |= CONTACT_STALE; }
}

void r2i_place_body(r2_world *world, int body, r2_pose pose) {
  Body *record = body_at(world, body);
  record->origin = pose.position;
  record->angle = pose.angle;
  record->rotation = rotation_of(pose.angle);
  record->center = to_world(body_frame(record), record->local_center);
  r2i_mark_contacts_stale(world, body);
  r2i_move_proxies(world, body);
}

void r2i_jump_to(r2_world *world, Body *body, r2_pose pose) {
  int slot = body_slot(body);
  if (!vec_equal(pose.position, body->origin) || pose.angle != body->angle) {
    r2i_wake_with_neighbours(world, slot);
    r2i_place_body(world, slot, pose);
    r2i_wake_around(world, slot, NONE);
  }
  body->previous_center = body->center;
  body->previous_angle = body->angle;
}

void r2i_set_velocity(r2_world *world, Body *body, Vec linear, double angular) {
  if (body->type == R2_STATIC) return;
  body->velocity = limited_velocity(world, linear, body->flags & BODY_FIXED_ROTATION ? 0 : angular);
  r2i_mark_contacts_stale(world, body_slot(body)); /* the narrow phase is what sees an impact coming */
  if (!is_moving(body)) return;
  if (is_dynamic(body))
    r2i_wake(world, body_slot(body));
  else
    r2i_wake_with_neighbours(world, body_slot(body));
}

typedef bool ContactTest(const r2_world *world, int edge, int collider);

static bool is_on_collider(const r2_world *world, int edge, int collider) {
  return collider == NONE ||
         proxy_at(world, link_at(world, edge_owner(edge))->key.proxies[edge_side(edge)])->collider == collider;
}

static bool is_forbidden(const r2_world *world, int edge, int collider) {
  (void)collider;
  PairKey key = link_at(world, edge_owner(edge))->key;
  return !may_collide(world, pair_collider(world, key, 0), pair_collider(world, key, 1));
}

static void end_contacts_where(r2_world *world, int body, ContactTest *ends, int collider) {
  const Body *record = body_at(world, body);
  FOR_EACH_CONTACT(world, record, edge) {
    if (!ends(world, edge, collider)) continue;
    edge = 2 * r2i_wake_contact(world, edge_owner(edge)) + edge_side(edge);
    for (int side = 0; side < 2; side++) {
      int touched = link_at(world, edge_owner(edge))->bodies[side];
      if (!is_dynamic(body_at(world, touched))) continue;
      r2i_wake(world, touched);
      /* With this piece of ground gone, an internal edge next to it may have become a real one. */
      if (record->type == R2_STATIC) r2i_mark_contacts_stale(world, touched);
    }
  }
  int edge = record->first_contact;
  while (edge != NONE) {
    int contact = edge_owner(edge), next = link_at(world, contact)->next[edge_side(edge)];
    if (ends(world, edge, collider)) {
      /* Removing a contact moves the last awake one into its index, and the last live one into that one's. `next` may
         be either. */
      int last_awake = world->contacts.awake - 1, last_live = world->contacts.live - 1;
      r2i_end_contact(world, contact);
      if (next != NONE && edge_owner(next) == last_awake)
        next = 2 * contact + edge_side(next);
      else if (next != NONE && edge_owner(next) == last_live)
        next = 2 * last_awake + edge_side(next);
    }
    edge = next;
  }
}

void r2i_end_contacts(r2_world *world, int body, int collider) {
  end_contacts_where(world, body, is_on_collider, collider);
}

void r2i_refilter(r2_world *world, int body) {
  r2i_wake_zone_visitors(world, body, NONE);
  end_contacts_where(world, body, is_forbidden, NONE);
  r2i_renew_proxies(world, body);
}

ForceAccumulator *r2i_accumulator_of(r2_world *world, int body) {
  Body *record = body_at(world, body);
  if (record->accumulator == NONE) {
    if (!array_reserve_more(&world->memory, world->accumulators, 1)) return NULL;
    record->accumulator = world->accumulators.count;
    array_push(world->accumulators, (ForceAccumulator){.body = body});
  }
  return &world->accumulators.items[record->accumulator];
}

void r2i_drop_accumulator(r2_world *world, int body) {
  Body *record = body_at(world, body);
  if (record->accumulator == NONE) return;
  const ForceAccumulator *last = &world->accumulators.items[--world->accumulators.count];
  body_at(world, last->body)->accumulator = record->accumulator;
  world->accumulators.items[record->accumulator] = *last;
  record->accumulator = NONE;
}
