/* Bodies, colliders, and the graph of contacts, joints and overlaps between them. */
#include "core/validator.h"

#include "base/trig.h"
#include "model/body.h"
#include "model/colors.h"

static bool is_live_body(const r2_world *world, int slot) {
  return slot >= 0 && slot < world->bodies.count && body_at(world, slot)->identity.key != 0;
}

static bool is_live_collider(const r2_world *world, int slot) {
  return slot >= 0 && slot < world->colliders.count && collider_at(world, slot)->identity.key != 0;
}

static bool is_in_play(const Body *body) { return body->flags & BODY_ENABLED; }
static bool is_driven(const Body *body) { return is_dynamic(body) && is_awake(body); }

static bool floats_are_finite(const float *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!isfinite(values[i])) return false;
  return true;
}

#define ALL_FINITE(...) floats_are_finite((float[]){__VA_ARGS__}, sizeof(float[]){__VA_ARGS__} / sizeof(float))

/* ---- Bodies and colliders ---- */

static const char *motion_fault(const r2_world *world, const Body *body) {
  Velocity now = body->velocity, before = body->previous_velocity;
  EXPECT(vec_is_finite(body->origin) && vec_is_finite(body->center) && vec_is_finite(body->previous_center));
  EXPECT(isfinite(body->angle) && isfinite(body->previous_angle));
  EXPECT(ALL_FINITE(now.x, now.y, now.angular, before.x, before.y, before.angular, body->sleep_time));
  EXPECT(body->rotation.cos == rotation_of(body->angle).cos && body->rotation.sin == rotation_of(body->angle).sin);
  double noise = 1e-14 * (taxicab_length(body->center) + taxicab_length(body->local_center));
  EXPECT(taxicab_length(vec_sub(to_world(body_frame(body), body->local_center), body->center)) <= noise);
  EXPECT(vec_length(vec(now.x, now.y)) <= 1.001 * world->settings.max_speed);
  EXPECT(fabsf(now.angular) <= MAX_ANGULAR_SPEED);
  EXPECT(!is_dynamic(body) || !(body->flags & BODY_FIXED_ROTATION) || now.angular == 0);
  EXPECT(is_awake(body) || !is_in_play(body) || !is_moving(body));
  return NULL;
}

static const char *mass_fault(const Body *body) {
  EXPECT(isfinite(body->mass) && isfinite(body->inertia) && vec_is_finite(body->local_center));
  EXPECT(ALL_FINITE(body->inverse_mass, body->inverse_inertia, body->reach, body->extent, body->thickness));
  EXPECT(is_dynamic(body) ? body->inverse_mass > 0 : body->inverse_mass == 0 && body->inverse_inertia == 0);
  return NULL;
}

static const char *own_colliders_fault(const r2_world *world, const Body *body, int *colliders) {
  int last = NONE;
  FOR_EACH_COLLIDER(world, body, slot) {
    EXPECT(is_live_collider(world, slot) && ++*colliders <= world->colliders.live);
    const Collider *collider = collider_at(world, slot);
    EXPECT(collider->body == body_slot(body) && collider_slot(collider) == slot);
    EXPECT(collider->layer < world->layer_names.count && collider->identity.id <= world->last_id);
    EXPECT(last == NONE ||
           (collider->previous == last && collider_at(world, last)->identity.id < collider->identity.id));
    last = slot;
  }
  EXPECT(last == NONE || collider_at(world, body->first_collider)->previous == last);
  return NULL;
}

static const char *listing_fault(const r2_world *world, const Body *body) {
  if (is_awake(body)) {
    EXPECT(body->type != R2_STATIC && is_in_play(body));
    EXPECT(body->awake_index < world->awake.count && world->awake.items[body->awake_index] == body_slot(body));
  }
  if (body->accumulator != NONE)
    EXPECT(body->accumulator < world->accumulators.count &&
           world->accumulators.items[body->accumulator].body == body_slot(body));
  return NULL;
}

/* What a walk over the bodies has met. */
typedef struct Counts {
  int bodies, movable, awake, accumulators, colliders, contact_edges, joint_edges;
} Counts;

static const char *color_fault(const Body *body, int color, uint32_t *colors) {
  EXPECT(color <= NO_COLOR);
  if (!is_dynamic(body) || color >= COLOR_COUNT) return NULL;
  EXPECT(!(*colors >> color & 1));
  *colors |= 1U << color;
  return NULL;
}

static const char *edges_fault(const r2_world *world, const Body *body, Counts *counts) {
  uint32_t colors = 0;
  int previous = NONE, first = counts->contact_edges;
  FOR_EACH_CONTACT(world, body, edge) {
    EXPECT(edge >= 0 && edge_owner(edge) < world->contacts.live && ++counts->contact_edges <= 2 * world->contacts.live);
    const ContactLink *link = link_at(world, edge_owner(edge));
    EXPECT(link->bodies[edge_side(edge)] == body_slot(body) && link->previous[edge_side(edge)] == previous);
    CHECK(color_fault(body, tag_at(world, edge_owner(edge))->color, &colors));
    previous = edge;
  }
  EXPECT(counts->contact_edges - first == body->contact_count);
  previous = NONE;
  FOR_EACH_JOINT(world, body, edge) {
    EXPECT(edge >= 0 && edge_owner(edge) < world->joints.count && ++counts->joint_edges <= 2 * world->joints.live);
    const Joint *joint = joint_at(world, edge_owner(edge));
    EXPECT(joint->identity.key && joint->bodies[edge_side(edge)] == body_slot(body));
    EXPECT(joint->previous[edge_side(edge)] == previous);
    CHECK(color_fault(body, joint->color, &colors));
    previous = edge;
  }
  EXPECT(body->colors == colors);
  return NULL;
}

static const char *bodies_fault(const r2_world *world, Counts *counts) {
  for (int slot = 0; slot < world->bodies.count; slot++) {
    const Body *body = body_at(world, slot);
    if (!body->identity.key) continue;
    EXPECT(body_slot(body) == slot && body->identity.id <= world->last_id);
    counts->bodies++;
    counts->movable += body->type != R2_STATIC;
    counts->awake += is_awake(body);
    counts->accumulators += body->accumulator != NONE;
    CHECK(motion_fault(world, body));
    CHECK(mass_fault(body));
    CHECK(listing_fault(world, body));
    CHECK(own_colliders_fault(world, body, &counts->colliders));
    CHECK(edges_fault(world, body, counts));
  }
  EXPECT(counts->bodies == world->bodies.live && counts->colliders == world->colliders.live);
  EXPECT(counts->awake == world->awake.count && counts->accumulators == world->accumulators.count);
  EXPECT(counts->movable == world->movable_count);
  EXPECT(world->awake.capacity >= counts->movable && world->traversal.capacity >= counts->movable);
  return NULL;
}

static const char *accumulators_fault(const r2_world *world) {
  for (int i = 0; i < world->accumulators.count; i++) {
    const ForceAccumulator *accumulator = &world->accumulators.items[i];
    EXPECT(is_live_body(world, accumulator->body) && is_awake(body_at(world, accumulator->body)));
    EXPECT(vec_is_finite(accumulator->force) && vec_is_finite(accumulator->banked_impulse) &&
           vec_is_finite(accumulator->target.position));
    EXPECT(isfinite(accumulator->torque) && isfinite(accumulator->banked_angular_impulse) &&
           isfinite(accumulator->target.angle));
    EXPECT(!accumulator->has_target || body_at(world, accumulator->body)->type == R2_KINEMATIC);
  }
  return NULL;
}

/* ---- Contacts and joints ---- */

static const char *rows_fault(const ContactRows *rows) {
  EXPECT(ALL_FINITE(rows->normal_x, rows->normal_y, rows->tangent_levers[0], rows->tangent_levers[1]));
  EXPECT(floats_are_finite(rows->normal_levers[0], 2) && floats_are_finite(rows->normal_levers[1], 2));
  EXPECT(floats_are_finite(rows->separations, 2) && floats_are_finite(rows->normal_forces, 2));
  EXPECT(ALL_FINITE(rows->friction_force, rows->impulse, rows->slack, rows->friction));
  EXPECT(rows->normal_forces[0] >= 0 && rows->normal_forces[1] >= 0 && rows->impulse >= 0);
  return NULL;
}

static const char *contact_fault(const r2_world *world, int contact) {
  const ContactLink *link = link_at(world, contact);
  ContactTag tag = *tag_at(world, contact);
  EXPECT(is_live_body(world, link->bodies[0]) && is_live_body(world, link->bodies[1]));
  const Body *a = body_at(world, link->bodies[0]), *b = body_at(world, link->bodies[1]);
  EXPECT(is_in_play(a) && is_in_play(b) && (is_dynamic(a) || is_dynamic(b)));
  EXPECT(!is_dynamic(a) || !is_dynamic(b) || is_awake(a) == is_awake(b));
  EXPECT((contact < world->contacts.awake) == (is_driven(a) || is_driven(b)));
  EXPECT((tag.color == NO_COLOR) == ((tag.flags & CONTACT_PASSING) != 0));
  EXPECT(!(tag.flags & CONTACT_NEW) && !((tag.flags & CONTACT_PASSING) && (tag.flags & CONTACT_BEGUN)));
  EXPECT(isfinite(link->rolling_torque));
  return rows_fault(rows_at(world, contact));
}

static const char *contacts_fault(const r2_world *world, const Counts *counts) {
  const Contacts *contacts = &world->contacts;
  EXPECT(0 <= contacts->awake && contacts->awake <= contacts->live && contacts->live <= contacts->data.count);
  EXPECT(contacts->data.count == contacts->links.count && contacts->data.count == contacts->tags.count);
  EXPECT(counts->contact_edges == 2 * contacts->live);
  for (int contact = 0; contact < contacts->live; contact++) CHECK(contact_fault(world, contact));
  return NULL;
}

static const char *joint_fault(const r2_world *world, int slot) {
  const Joint *joint = joint_at(world, slot);
  EXPECT((joint->bodies[0] == NONE || is_live_body(world, joint->bodies[0])) && is_live_body(world, joint->bodies[1]));
  const Body *b = body_at(world, joint->bodies[1]),
             *a = joint->bodies[0] == NONE ? b : body_at(world, joint->bodies[0]);
  bool in_play = is_in_play(a) && is_in_play(b) && !joint->is_disabled;
  EXPECT(!in_play || !is_dynamic(a) || !is_dynamic(b) || is_awake(a) == is_awake(b));
  EXPECT((joint->awake_index != NONE) == (in_play && (is_driven(a) || is_driven(b))));
  EXPECT(joint->awake_index == NONE || world->awake_joints.items[joint->awake_index] == slot);
  EXPECT(joint->color != NO_COLOR && (!is_breakable(joint) || world->has_had_breakable_joints));
  EXPECT(ALL_FINITE(joint->strain, joint->reaction_x, joint->reaction_y, joint->reaction_torque));
  EXPECT(ALL_FINITE(joint->limit_force, joint->motor_force, joint->spring_force));
  EXPECT(floats_are_finite(joint->lock_forces, 3) && isfinite(joint->length) && vec_is_finite(joint->axis));
  EXPECT(vec_is_finite(joint->anchors[0]) && vec_is_finite(joint->anchors[1]));
  return NULL;
}

static const char *joints_fault(const r2_world *world, const Counts *counts) {
  int live = 0, awake = 0, edges = 0;
  for (int slot = 0; slot < world->joints.count; slot++) {
    const Joint *joint = joint_at(world, slot);
    if (!joint->identity.key) continue;
    CHECK(joint_fault(world, slot));
    live++;
    awake += joint->awake_index != NONE;
    edges += joint->bodies[0] == NONE ? 1 : 2;
  }
  EXPECT(live == world->joints.live && awake == world->awake_joints.count && edges == counts->joint_edges);
  EXPECT(world->awake_joints.capacity >= live);
  return NULL;
}

/* ---- Overlaps, characters and events ---- */

static const char *own_overlaps_fault(const r2_world *world, int slot, int *edges) {
  int previous = NONE;
  FOR_EACH_OVERLAP(world, collider_at(world, slot), edge) {
    EXPECT(edge >= 0 && edge_owner(edge) < world->overlaps.all.count && ++*edges <= 2 * world->overlaps.live);
    const Overlap *overlap = overlap_at(world, edge_owner(edge));
    EXPECT(overlap->colliders[edge_side(edge)] == slot && overlap->previous[edge_side(edge)] == previous);
    EXPECT(is_live_collider(world, across_overlap(world, edge)));
    EXPECT(collider_at(world, overlap->colliders[0])->identity.id <
           collider_at(world, overlap->colliders[1])->identity.id);
    EXPECT(r2i_find_overlap(world, slot, across_overlap(world, edge)) == edge_owner(edge));
    EXPECT(is_in_play(body_at(world, collider_at(world, slot)->body)));
    previous = edge;
  }
  return NULL;
}

static const char *overlaps_fault(const r2_world *world) {
  const Overlaps *overlaps = &world->overlaps;
  int edges = 0;
  for (int slot = 0; slot < world->colliders.count; slot++)
    if (is_live_collider(world, slot)) CHECK(own_overlaps_fault(world, slot, &edges));
  EXPECT(edges == 2 * overlaps->live);
  EXPECT(overlaps->waiting.capacity >= overlaps->waiting.count + overlaps->live);
  return NULL;
}

static const char *characters_fault(const r2_world *world) {
  for (int i = 0; i < world->characters.count; i++) {
    const Character *character = &world->characters.items[i];
    EXPECT(is_live_body(world, character->body) && (i == 0 || character[-1].id < character->id));
    const Body *body = body_at(world, character->body);
    EXPECT(body->identity.id == character->id && (body->flags & BODY_CHARACTER) && body->type != R2_STATIC);
    EXPECT(body->inverse_inertia == 0 && !character->ride.is_listed && vec_is_finite(character->carry));
    EXPECT(body->first_collider != NONE && vec_is_finite(character->intent));
    for (int kind = 0; kind < SURFACE_KINDS; kind++) EXPECT(vec_is_finite(character->surfaces[kind].normal));
  }
  return NULL;
}

static const char *events_fault(const r2_world *world) {
  const Events *events = &world->events;
  EXPECT(events->first_shown <= events->published && events->published == events->all.count);
  for (int i = 0; i < events->all.count; i++) {
    const Event *event = &events->all.items[i];
    EXPECT(vec_is_finite(event->point) && ALL_FINITE(event->normal_x, event->normal_y, event->value, event->time));
  }
  return NULL;
}

const char *world_fault(const r2_world *world) {
  Counts counts = {0};
  CHECK(bodies_fault(world, &counts));
  CHECK(accumulators_fault(world));
  CHECK(contacts_fault(world, &counts));
  CHECK(joints_fault(world, &counts));
  CHECK(overlaps_fault(world));
  CHECK(characters_fault(world));
  CHECK(events_fault(world));
  CHECK(proxies_fault(world));
  return pairs_fault(world);
}
