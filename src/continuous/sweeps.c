/* The order of the sweeps:

   1. Fast kinematic bodies wake what lies in their way.
   2. A bullet and a fast body that meet both stop there, in order of time, then id.
   3. Ordinary bodies are steered among static and kinematic ones. Those paths are fixed, so the order has no effect.
   4. Bullets are steered among the final paths of everything, in the same order as before.
   5. Bodies that are joined to a stopped one are held back with it. */
#include "continuous/sweep_segments.h"

enum { BODIES_PER_TASK = 256, BODIES_PER_BATCH = 32 };

/* A body this many times as heavy as a bullet is not held up by it, and carries it along. */
#define OVERWHELMING_MASS 10
#define NO_HIT 2.0F

r2_status r2i_prepare_sweeps(r2_world *world, Solver *solver, Sweeper *sweeper) {
  /* A sweep may wake any body. */
  if (!array_reserve(&world->memory, sweeper->jointed_stops, min_i(2 * world->joints.live, world->movable_count)))
    return out_of_memory(&world->error);
  return r2i_arena(world, solver, (size_t)world->movable_count * sizeof(TimedBody)) ? R2_OK
                                                                                    : out_of_memory(&world->error);
}

static bool is_bullet(const Body *body) { return is_dynamic(body) && (body->flags & BODY_BULLET); }

static bool first_hit_of(const Sweep *sweep, const Body *body, bool meets_dynamic, Hit *hit) {
  PathSegment segment = r2i_first_segment(sweep, body, meets_dynamic);
  return r2i_first_hit(sweep, &segment, hit);
}

static bool list_if_struck(void *context, int proxy) {
  const Sweep *sweep = context;
  r2_world *world = sweep->world;
  Body *body = body_at(world, proxy_at(world, proxy)->body);
  if (!is_dynamic(body) || body->visit_stamp == world->last_visit_stamp) return true;
  body->visit_stamp = world->last_visit_stamp;
  Hit hit;
  if (first_hit_of(sweep, body, false, &hit)) array_push(world->traversal, body_slot(body));
  return true;
}

static void wake_struck_bodies(Sweep *sweep) {
  r2_world *world = sweep->world;
  const IntArray *kinematic = &sweep->solver->plan.kinematic;
  r2i_start_traversals(world);
  world->last_visit_stamp++;
  world->traversal.count = 0;
  for (int i = 0; i < kinematic->count; i++) {
    const Body *body = body_at(world, kinematic->items[i]);
    if (!is_fast(sweep, body)) continue;
    sweep->has_fast_kinematic = true;
    FOR_EACH_PROXY(world, body, index) {
      const Proxy *proxy = proxy_at(world, index);
      if (proxy_is_awake(proxy))
        r2i_proxies_in_box(world, 1 << TREE_ASLEEP, r2i_swept_box(world, proxy), list_if_struck, sweep);
    }
  }
  for (int i = 0; i < world->traversal.count; i++) r2i_wake(world, world->traversal.items[i]);
}

static int list_bullets(const Sweep *sweep, TimedBody *shots) {
  const r2_world *world = sweep->world;
  int count = 0;
  for (int i = sweep->solver->all_notes & NOTE_BULLET ? 0 : sweep->noted_count; i < world->awake.count; i++)
    if (is_bullet(body_at(world, world->awake.items[i]))) shots[count++] = (TimedBody){NO_HIT, world->awake.items[i]};
  return count;
}

static void time_shots(void *context, int begin, int end, int worker) {
  (void)worker;
  const Sweep *sweep = context;
  TimedBody *shots = (TimedBody *)sweep->solver->arena.items;
  for (int i = begin; i < end; i++) {
    Hit hit;
    if (first_hit_of(sweep, body_at(sweep->world, shots[i].body), true, &hit))
      shots[i].time = (float)hit.sinking.fraction;
  }
}

int r2i_is_earlier(const void *world, const void *a, const void *b) {
  const TimedBody *first = a, *second = b;
  if (first->time != second->time) return first->time < second->time;
  return body_at(world, first->body)->identity.id < body_at(world, second->body)->identity.id;
}

static void stop_with_fast_body(const Sweep *sweep, int bullet) {
  const r2_world *world = sweep->world;
  PathSegment segment = r2i_first_segment(sweep, body_at(world, bullet), true);
  Hit hit, others_hit;
  if (!r2i_first_hit(sweep, &segment, &hit)) return;
  const Body *other = body_at(world, hit.pair.colliders[1]->body);
  if (!is_dynamic(other) || !is_fast(sweep, other)) return;
  if (!is_bullet(other) && other->mass > OVERWHELMING_MASS * segment.body->mass) return;
  if (first_hit_of(sweep, other, false, &others_hit) && others_hit.sinking.fraction < hit.sinking.fraction) return;
  double time = r2i_back_to_touch(world, &segment, &hit.pair, hit.sinking).fraction;
  r2i_stop_body(sweep, bullet, time);
  r2i_stop_body(sweep, body_slot(other), time);
}

static void meet_fast_bodies(Sweep *sweep, TimedBody *shots, int count) {
  r2_world *world = sweep->world;
  r2i_list_swept_proxies(world, &sweep->sweeper->dynamic, R2_DYNAMIC, count);
  r2i_thread_pool_share(world->thread_pool, count, BODIES_PER_TASK, time_shots, sweep);
  r2i_sort(shots, count, sizeof *shots, r2i_is_earlier, world);
  for (int i = 0; i < count && shots[i].time < NO_HIT; i++) stop_with_fast_body(sweep, shots[i].body);
}

static void note_struck_batch(const Sweep *sweep, const int *indices, int count) {
  const r2_world *world = sweep->world;
  for (int i = 0; i < count; i++) prefetch_body(body_at(world, world->awake.items[indices[i]]));
  for (int i = 0; i < count; i++) {
    int proxy = body_at(world, world->awake.items[indices[i]])->first_proxy;
    if (proxy != NONE) prefetch_proxy(&world->proxies, proxy);
  }
  for (int i = 0; i < count; i++) {
    const Body *body = body_at(world, world->awake.items[indices[i]]);
    Hit hit;
    if (is_dynamic(body) && !is_bullet(body) && first_hit_of(sweep, body, false, &hit))
      sweep->solver->notes.items[indices[i]] |= NOTE_STRUCK;
  }
}

static void note_struck_bodies(void *context, int begin, int end, int worker) {
  (void)worker;
  const Sweep *sweep = context;
  int indices[BODIES_PER_BATCH] = {0}, count = 0;
  for (int i = begin; i < end; i++) {
    indices[count] = i;
    count += ((sweep->solver->notes.items[i] & NOTE_FAST) | sweep->has_fast_kinematic) != 0;
    if (count < BODIES_PER_BATCH) continue;
    note_struck_batch(sweep, indices, count);
    count = 0;
  }
  note_struck_batch(sweep, indices, count);
}

/* Returns whether any hit something. */
static bool steer_ordinary_bodies(Sweep *sweep) {
  r2_world *world = sweep->world;
  r2i_thread_pool_share(world->thread_pool, sweep->noted_count, BODIES_PER_TASK, note_struck_bodies, sweep);
  bool any = false;
  for (int i = 0; i < world->awake.count; i++) {
    int body = world->awake.items[i];
    if (i < sweep->noted_count ? sweep->solver->notes.items[i] & NOTE_STRUCK : !is_bullet(body_at(world, body)))
      any |= r2i_steer_body(sweep, body);
  }
  return any;
}

void r2i_sweep(r2_world *world, Solver *solver, Sweeper *sweeper) {
  Sweep sweep = {world, solver, sweeper, world->awake.count, false};
  if (!(solver->all_notes & NOTE_FAST)) return;
  sweeper->jointed_stops.count = 0;
  r2i_update_trees(world, RESTING_TREES);
  r2i_list_swept_proxies(world, &sweeper->kinematic, R2_KINEMATIC, world->awake.count - solver->plan.kinematic.count);
  wake_struck_bodies(&sweep);
  TimedBody *shots = (TimedBody *)solver->arena.items;
  int count = list_bullets(&sweep, shots);
  if (count > 0) meet_fast_bodies(&sweep, shots, count);
  bool paths_changed = steer_ordinary_bodies(&sweep);
  if (count > 0 && (paths_changed || shots[0].time < NO_HIT)) {
    if (paths_changed) r2i_list_swept_proxies(world, &sweeper->dynamic, R2_DYNAMIC, count);
    for (int i = 0; i < count; i++) r2i_steer_body(&sweep, shots[i].body);
  }
  r2i_hold_back_jointed_bodies(&sweep);
}

void r2i_free_sweeper(Memory *memory, Sweeper *sweeper) {
  array_free(memory, sweeper->jointed_stops);
  SweptProxies *both[] = {&sweeper->kinematic, &sweeper->dynamic};
  for (int i = 0; i < COUNT_OF(both); i++) {
    array_free(memory, both[i]->items);
    r2i_tree_free(memory, &both[i]->tree);
  }
}
