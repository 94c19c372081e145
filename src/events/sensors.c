/* Sensor overlaps. Only colliders that moved or were edited search for them. A search appends the begins and ends that
   it finds to overlaps.waiting, and applies them to the overlaps only once there is memory for all. So one that fails
   changes nothing. */
#include "events/sensors.h"

#include "events/events.h"
#include "events/sensor_pairs.h"

/* Reserved before the solver, so that a step seldom has to grow anything after it. */
enum { SPARE_OVERLAPS = 16 };

enum { SENSOR_TREE = 1 << TREE_SENSORS };

typedef struct SensorSearch {
  r2_world *world;
  SensedMotion sensed;
  unsigned sensor_trees; /* where a sensor looks; a solid collider looks only for sensors */
  int first_found;       /* in the waiting events */
  int seeker, last_met;  /* colliders */
  r2_status status;
} SensorSearch;

static bool has_work(const r2_world *world) {
  const ProxyTree *sensors = &world->proxies.trees[TREE_SENSORS];
  return sensors->tree.count + sensors->pending_count + world->overlaps.live > 0;
}

static void gather(SensorSearch *search, const Event *events, int count) {
  r2_world *world = search->world;
  if (count == 0 || search->status != R2_OK) return;
  /* Past the limit on overlaps, r2i_reserve_overlaps fails and writes the message. The factor 2 allows for a pair that
     is found from both sides, or has two events. */
  int found = world->overlaps.waiting.count - search->first_found;
  if (found > 2 * R2_MAX_CONTACTS)
    search->status = r2i_reserve_overlaps(world, found);
  else if (!array_reserve_more(&world->memory, world->overlaps.waiting, count))
    search->status = out_of_memory(&world->error);
  for (int i = 0; i < count && search->status == R2_OK; i++) array_push(world->overlaps.waiting, events[i]);
}

static bool meet(void *context, int proxy) {
  SensorSearch *search = context;
  const r2_world *world = search->world;
  int met = proxy_at(world, proxy)->collider;
  if (met == search->last_met) return true;
  search->last_met = met;
  const Collider *a = collider_at(world, search->seeker), *b = collider_at(world, met);
  if (!filters_allow(world, a, b) || r2i_find_overlap(world, search->seeker, met) != NONE) return true;
  Event events[2];
  gather(search, events, r2i_follow_new_pair(world, &search->sensed, a, b, events));
  return search->status == R2_OK;
}

/* The box around the shape's own box, turned: looser than its true bounds, but O(1). */
static r2_aabb rough_bounds(const r2_shape *shape, Frame frame) {
  Vec half = vec_scale(vec_sub(shape->bounds.max, shape->bounds.min), 0.5);
  Vec center = to_world(frame, vec_add(shape->bounds.min, half));
  double cos = fabs(frame.rotation.cos), sin = fabs(frame.rotation.sin);
  Vec reach = vec(cos * half.x + sin * half.y, sin * half.x + cos * half.y);
  return (r2_aabb){vec_sub(center, reach), vec_add(center, reach)};
}

static Box box_along(const r2_world *world, const SensedMotion *sensed, const Collider *collider) {
  const Body *body = body_at(world, collider->body);
  r2_aabb bounds = rough_bounds(collider->shape, motion_end(sensed, body));
  if (sensed->mover == NONE) {
    Path path = step_path(body);
    return box_around(swept_bounds(bounds, &path, body->reach));
  }
  for (int stop = 0; stop < sensed->segment_count; stop++)
    bounds = aabb_union(bounds, rough_bounds(collider->shape, (Frame){sensed->stops[stop], body->rotation}));
  return box_around(bounds);
}

static void search_collider(SensorSearch *search, int slot) {
  const r2_world *world = search->world;
  const Collider *collider = collider_at(world, slot);
  if (collider->shape->piece_count == 0 || (collider->flags & COLLIDER_DISABLED) || search->status != R2_OK) return;
  FOR_EACH_OVERLAP(world, collider, edge) {
    Event events[2];
    gather(search, events, r2i_follow_overlap(world, &search->sensed, edge_owner(edge), events));
  }
  search->seeker = search->last_met = slot;
  r2i_proxies_in_box(world, collider->flags & COLLIDER_SENSOR ? search->sensor_trees : SENSOR_TREE,
                     box_along(world, &search->sensed, collider), meet, search);
}

static void search_body(SensorSearch *search, int body) {
  FOR_EACH_COLLIDER(search->world, body_at(search->world, body), slot) search_collider(search, slot);
}

static SensorSearch start_search(r2_world *world, SensedMotion sensed, unsigned sensor_trees) {
  r2i_update_trees(world, sensor_trees);
  return (SensorSearch){world, sensed, sensor_trees, world->overlaps.waiting.count, NONE, NONE, R2_OK};
}

/* Sorts the events from `first` on, drops those that both colliders of a pair found, and returns the number of
   begins. */
static int put_in_order(r2_world *world, int first) {
  r2i_sort_waiting(world, first);
  Event *events = world->overlaps.waiting.items;
  int kept = first, begins = 0;
  for (int i = first; i < world->overlaps.waiting.count; i++) {
    if (kept > first && events[i].time == events[kept - 1].time && events[i].ids[0] == events[kept - 1].ids[0] &&
        events[i].ids[1] == events[kept - 1].ids[1])
      continue;
    begins += events[i].kind == R2_BEGIN;
    events[kept++] = events[i];
  }
  world->overlaps.waiting.count = kept;
  return begins;
}

static void apply(r2_world *world, const Event *event, bool is_touch) {
  int colliders[2] = {slot_of_key(event->keys[0]), slot_of_key(event->keys[1])};
  if (event->kind == R2_BEGIN)
    r2i_add_overlap(world, colliders, event->layers, is_touch);
  else
    r2i_remove_overlap(world, r2i_find_overlap(world, colliders[0], colliders[1]));
}

/* Applies all that was found, or nothing. */
static r2_status finish_search(const SensorSearch *search, int spare) {
  r2_world *world = search->world;
  r2_status status = search->status;
  if (status == R2_OK) status = r2i_reserve_overlaps(world, put_in_order(world, search->first_found) + spare);
  if (status != R2_OK) world->overlaps.waiting.count = search->first_found;
  for (int i = search->first_found; i < world->overlaps.waiting.count; i++)
    apply(world, &world->overlaps.waiting.items[i], false);
  return status;
}

/* Makes each awake sensor's box hold its whole path. Awake bodies then find moving sensors in the sensors' tree, and
   the dynamic tree, which is costly to update, is not needed. */
static void stretch_sensor_boxes(r2_world *world) {
  for (int i = 0; i < world->awake.count; i++) {
    FOR_EACH_PROXY(world, body_at(world, world->awake.items[i]), index) {
      Proxy *proxy = proxy_at(world, index);
      if (proxy->tree != TREE_SENSORS) continue;
      Box old = proxy->box, box = box_union(old, box_along(world, &STEP_MOTION, collider_at(world, proxy->collider)));
      proxy->box = box;
      if (box.min_x < old.min_x || box.min_y < old.min_y || box.max_x > old.max_x || box.max_y > old.max_y)
        r2i_mark_pending(world, index);
    }
  }
}

static r2_status search_step(r2_world *world) {
  stretch_sensor_boxes(world);
  SensorSearch search = start_search(world, STEP_MOTION, SENSOR_TREE | RESTING_TREES);
  for (int i = 0; i < world->awake.count; i++) search_body(&search, world->awake.items[i]);
  for (int i = 0; i < world->overlaps.edited.count; i++) {
    const Proxy *proxy = proxy_at(world, world->overlaps.edited.items[i]);
    if (proxy->body == NONE || is_awake(body_at(world, proxy->body))) continue;
    if (proxy->piece == shape_piece(collider_at(world, proxy->collider)->shape, 0))
      search_collider(&search, proxy->collider);
  }
  return finish_search(&search, 0);
}

static r2_status follow_step(r2_world *world) {
  Overlaps *overlaps = &world->overlaps;
  r2_status status = has_work(world) ? search_step(world) : R2_OK;
  overlaps->behind = status != R2_OK;
  if (overlaps->behind) return status;
  for (int i = 0; i < overlaps->edited.count; i++) proxy_at(world, overlaps->edited.items[i])->is_edited = false;
  overlaps->edited.count = 0;
  return R2_OK;
}

r2_status r2i_prepare_sensors(r2_world *world) {
  Overlaps *overlaps = &world->overlaps;
  /* Until the solver runs, the bodies still have the last step's paths. */
  if (overlaps->behind) TRY(follow_step(world));
  int spare = (has_work(world) ? SPARE_OVERLAPS : 0) + (world->characters.count > 0 ? SPARE_TOUCHES : 0);
  if (spare > 0) TRY(r2i_reserve_overlaps(world, min_i(spare, R2_MAX_CONTACTS - overlaps->live)));
  return r2i_reserve_events(world, overlaps->waiting.count + spare);
}

void r2i_sense_step(r2_world *world) {
  Overlaps *overlaps = &world->overlaps;
  int early = overlaps->waiting.count;
  follow_step(world);
  int count = overlaps->waiting.count;
  if (count - early > SPARE_OVERLAPS && r2i_reserve_events(world, count - early) != R2_OK) return;
  for (int i = 0; i < count; i++) {
    Event event = overlaps->waiting.items[i];
    if (i < early) event.time = (float)(i - early); /* from before the step: first, and in their order */
    r2i_add_event(world, event);
  }
  overlaps->waiting.count = 0;
}

static bool carries_sensor(const r2_world *world, int body) {
  FOR_EACH_COLLIDER(world, body_at(world, body), slot) {
    if (collider_at(world, slot)->flags & COLLIDER_SENSOR) return true;
  }
  return false;
}

r2_status r2i_sense_move(r2_world *world, int body, const Vec *stops, int count, int touches) {
  SensorSearch search = start_search(world, (SensedMotion){body, stops, count - 1},
                                     carries_sensor(world, body) ? ALL_TREES : SENSOR_TREE);
  if (has_work(world) && (body_at(world, body)->flags & BODY_ENABLED)) search_body(&search, body);
  return finish_search(&search, touches);
}

void r2i_begin_touch(r2_world *world, int collider_a, int collider_b, Vec point, Vec normal, double speed) {
  if (r2i_find_overlap(world, collider_a, collider_b) != NONE) return;
  const Collider *a = collider_at(world, collider_a), *b = collider_at(world, collider_b);
  bool in_order = a->identity.id < b->identity.id;
  Event event = in_order ? event_between(R2_BEGIN, a, b) : event_between(R2_BEGIN, b, a);
  event.point = point;
  event.normal_x = (float)(in_order ? normal.x : -normal.x);
  event.normal_y = (float)(in_order ? normal.y : -normal.y);
  event.value = (float)speed;
  array_push(world->overlaps.waiting, event);
  apply(world, &event, true);
}
