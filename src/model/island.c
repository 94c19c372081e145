#include "model/body.h"

/* The dynamic body at the far end of an edge, where the edge joins islands; otherwise NULL. */
static Body *island_mate(const r2_world *world, int slot) {
  if (slot == NONE) return NULL;
  Body *body = body_at(world, slot);
  return is_dynamic(body) && (body->flags & BODY_ENABLED) ? body : NULL;
}

static void join_awake(r2_world *world, Body *body) {
  if (!body || is_awake(body)) return;
  body->awake_index = world->awake.count;
  body->sleep_time = 0;
  array_push(world->awake, body_slot(body));
  r2i_renew_proxies(world, body_slot(body));
  note_bodies_changed(world);
}

void r2i_wake(r2_world *world, int body) {
  Body *seed = body_at(world, body);
  seed->sleep_time = 0;
  if (is_awake(seed) || seed->type == R2_STATIC || !(seed->flags & BODY_ENABLED)) return;
  join_awake(world, seed);
  if (!is_dynamic(seed)) return;
  /* The end of the awake list is the traversal's queue. */
  for (int i = seed->awake_index; i < world->awake.count; i++) {
    const Body *member = body_at(world, world->awake.items[i]);
    FOR_EACH_CONTACT(world, member, edge) {
      edge = 2 * r2i_wake_contact(world, edge_owner(edge)) + edge_side(edge);
      join_awake(world, island_mate(world, across_contact(world, edge)));
    }
    FOR_EACH_JOINT(world, member, edge) {
      r2i_update_joint_rest(world, edge_owner(edge));
      join_awake(world, island_mate(world, across_joint(world, edge)));
    }
  }
}

void r2i_wake_with_neighbours(r2_world *world, int body) {
  r2i_wake(world, body);
  const Body *record = body_at(world, body);
  FOR_EACH_CONTACT(world, record, edge) {
    /* Waking the neighbour moves only contacts that are still asleep. */
    edge = 2 * r2i_wake_contact(world, edge_owner(edge)) + edge_side(edge);
    if (island_mate(world, across_contact(world, edge))) r2i_wake(world, across_contact(world, edge));
  }
  FOR_EACH_JOINT(world, record, edge) {
    if (island_mate(world, across_joint(world, edge))) r2i_wake(world, across_joint(world, edge));
    r2i_update_joint_rest(world, edge_owner(edge));
  }
}

typedef struct Surroundings {
  r2_world *world;
  const Collider *collider;
  r2_aabb bounds;
} Surroundings;

/* Adds a sleeping body that the collider overlaps to world->traversal. The size of a proxy's box depends on its
   history, which no result may, so the piece's exact bounds decide. */
static bool note_sleeper(void *context, int index) {
  const Surroundings *around = context;
  r2_world *world = around->world;
  const Proxy *proxy = proxy_at(world, index);
  Body *body = body_at(world, proxy->body);
  if (!(is_dynamic(body) || (body->flags & BODY_CHARACTER)) || body->visit_stamp == world->last_visit_stamp)
    return true;
  if (!aabbs_overlap(around->bounds, piece_bounds(proxy->piece, body_frame(body)))) return true;
  if (!may_collide(world, around->collider, collider_at(world, proxy->collider))) return true;
  body->visit_stamp = world->last_visit_stamp;
  array_push(world->traversal, proxy->body);
  return true;
}

void r2i_wake_within(r2_world *world, const Collider *collider, r2_aabb bounds) {
  if (world->proxies.trees[TREE_ASLEEP].population == 0) return;
  r2i_start_traversals(world);
  world->last_visit_stamp++;
  world->traversal.count = 0;
  r2i_proxies_in_box(world, 1 << TREE_ASLEEP, box_around(bounds), note_sleeper,
                     &(Surroundings){world, collider, bounds});
  for (int i = 0; i < world->traversal.count; i++) r2i_wake(world, world->traversal.items[i]);
}

static void stir_zone(r2_world *world, const Collider *own) {
  const Body *body = body_at(world, own->body);
  FOR_EACH_OVERLAP(world, own, edge) {
    const Collider *other = collider_at(world, across_overlap(world, edge));
    if ((own->flags & COLLIDER_ZONE) && is_dynamic(body_at(world, other->body))) r2i_wake(world, other->body);
    if ((other->flags & COLLIDER_ZONE) && is_dynamic(body)) r2i_wake(world, own->body);
  }
  if ((own->flags & (COLLIDER_ZONE | COLLIDER_DISABLED)) == COLLIDER_ZONE && (body->flags & BODY_ENABLED))
    r2i_wake_within(world, own, r2i_shape_bounds(own->shape, body_frame(body)));
}

void r2i_wake_zone_visitors(r2_world *world, int body, int collider) {
  if (world->rules.zones.count == 0) return;
  if (collider != NONE)
    stir_zone(world, collider_at(world, collider));
  else
    FOR_EACH_COLLIDER(world, body_at(world, body), slot) stir_zone(world, collider_at(world, slot));
}

void r2i_wake_around(r2_world *world, int body, int collider) {
  const Body *record = body_at(world, body);
  r2i_wake_zone_visitors(world, body, collider);
  r2i_wake(world, body);
  if (record->type != R2_STATIC || !(record->flags & BODY_ENABLED) || world->proxies.trees[TREE_ASLEEP].population == 0)
    return;
  r2i_update_trees(world, 1 << TREE_ASLEEP);
  for (int slot = collider == NONE ? record->first_collider : collider; slot != NONE;
       slot = collider == NONE ? collider_at(world, slot)->next : NONE) {
    const Collider *own = collider_at(world, slot);
    if (own->flags & (COLLIDER_SENSOR | COLLIDER_DISABLED)) continue;
    r2i_wake_within(world, own,
                    aabb_grown(r2i_shape_bounds(own->shape, body_frame(record)), world->settings.tolerances.margin));
  }
}

void r2i_put_to_sleep(r2_world *world, int body) {
  if (!is_awake(body_at(world, body))) return;
  r2i_start_traversals(world);
  r2i_traverse_island(world, body, NULL);
  r2i_sleep_traversed(world);
}

void r2i_wake_all(r2_world *world) {
  for (int slot = 0; slot < world->bodies.count; slot++)
    if (body_at(world, slot)->identity.key) r2i_wake(world, slot);
}

void r2i_start_traversals(r2_world *world) {
  /* Reset the stamps before they could wrap within this round, which may take one for every body. */
  if (world->last_visit_stamp > UINT32_MAX - 2 * R2_MAX_OBJECTS) {
    for (int slot = 0; slot < world->bodies.count; slot++) body_at(world, slot)->visit_stamp = 0;
    world->last_visit_stamp = 0;
  }
  world->round_visit_stamp = world->last_visit_stamp;
}

static bool traverse_into(r2_world *world, Body *body, TraversalGate *gate) {
  if (!body || body->visit_stamp == world->last_visit_stamp) return true;
  if (body->visit_stamp > world->round_visit_stamp || (gate && !gate(body))) return false;
  body->visit_stamp = world->last_visit_stamp;
  array_push(world->traversal, body_slot(body));
  return true;
}

bool r2i_traverse_island(r2_world *world, int seed, TraversalGate *gate) {
  world->traversal.count = 0;
  if (body_at(world, seed)->visit_stamp > world->round_visit_stamp) return false;
  world->last_visit_stamp++;
  if (!traverse_into(world, body_at(world, seed), gate)) return false;
  if (!is_dynamic(body_at(world, seed))) return true;
  for (int i = 0; i < world->traversal.count; i++) {
    const Body *member = body_at(world, world->traversal.items[i]);
    FOR_EACH_CONTACT(world, member, edge) {
      if (!traverse_into(world, island_mate(world, across_contact(world, edge)), gate)) return false;
    }
    FOR_EACH_JOINT(world, member, edge) {
      if (!traverse_into(world, island_mate(world, across_joint(world, edge)), gate)) return false;
    }
  }
  return true;
}

void r2i_leave_awake(r2_world *world, int body) {
  Body *record = body_at(world, body);
  if (!is_awake(record)) return;
  int last = world->awake.items[record->awake_index] = world->awake.items[--world->awake.count];
  body_at(world, last)->awake_index = record->awake_index;
  record->awake_index = NONE;
  record->previous_center = record->center;
  record->previous_angle = record->angle;
  note_bodies_changed(world);
}

void r2i_sleep_traversed(r2_world *world) {
  for (int i = 0; i < world->traversal.count; i++) {
    int slot = world->traversal.items[i];
    Body *body = body_at(world, slot);
    r2i_leave_awake(world, slot);
    r2i_drop_accumulator(world, slot);
    r2i_renew_proxies(world, slot);
    body->velocity = body->previous_velocity = (Velocity){0};
    if (!is_dynamic(body)) continue;
    FOR_EACH_CONTACT(world, body, edge) { edge = 2 * r2i_rest_contact(world, edge_owner(edge)) + edge_side(edge); }
    FOR_EACH_JOINT(world, body, edge) { r2i_update_joint_rest(world, edge_owner(edge)); }
  }
}
