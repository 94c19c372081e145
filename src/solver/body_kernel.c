/* Integration: bodies into slots, through the substeps, and back. */
#include "base/trig.h"
#include "simd/rotations.h"
#include "simd/wide.h"
#include "solver/passes.h"

enum { QUADS_PER_WIDE = LANES / 4, BODIES_AHEAD = 24, MAX_REFITS = 32 };

/* Retry sleep now and then: an island kept awake by one body may split later. */
#define SLEEP_CHECKS_PER_SECOND 4
/* In seconds. A float that counted on for ever would stop growing. */
#define MAX_SLEEP_TIME 30.0F
/* Less would soon turn subnormal, which is slow. */
#define MIN_SPEED 1e-20F

/* What accelerations add in a substep. In a step, that is no more than takes a body from the speed limit one way to the
   limit the other way. */
static Quad velocity_delta_for(const Workspace *workspace, Vec linear, double angular) {
  double share = 2.0 / workspace->group->substeps, most = workspace->world->settings.max_speed * share;
  linear = vec_scale(linear, workspace->substep);
  if (vec_dot(linear, linear) > most * most) linear = vec_scale(vec_unit(linear), most);
  angular = clamp_d(angular * workspace->substep, -MAX_ANGULAR_SPEED * share, MAX_ANGULAR_SPEED * share);
  return (Quad){(float)linear.x, (float)linear.y, (float)angular, 0};
}

/* `falling` is the result for a body with plain gravity and no forces. */
static Quad velocity_delta_of(const Workspace *workspace, const Body *body, Quad falling) {
  if (!(body->flags & BODY_TUNED) && body->accumulator == NONE) return falling;
  const r2_world *world = workspace->world;
  Vec linear = vec_scale(world->settings.gravity, body->gravity_scale);
  double angular = 0;
  if (body->accumulator != NONE) {
    const ForceAccumulator *accumulator = &world->accumulators.items[body->accumulator];
    double bank_rate = workspace->solver->bank_rate;
    linear = vec_add_scaled(linear, vec_add_scaled(accumulator->force, accumulator->banked_impulse, bank_rate),
                            body->inverse_mass);
    angular = (accumulator->torque + accumulator->banked_angular_impulse * bank_rate) * body->inverse_inertia;
  }
  return velocity_delta_for(workspace, linear, angular);
}

/* What is left of each velocity after that time. */
static Quad damping_over(const Body *body, double time) {
  float linear = (float)(1 / (1 + time * body->linear_damping));
  return (Quad){linear, linear, (float)(1 / (1 + time * body->angular_damping)), 1};
}

static Quad damped(Quad velocity, Quad damping) {
  return (Quad){velocity.x * damping.x, velocity.y * damping.y, velocity.angular * damping.angular, velocity.extra};
}

static void prepare_damping(const Workspace *workspace, int slot, const Body *body) {
  workspace->dampings[slot] = (Quad){1, 1, 1, 1};
  if (!(body->flags & BODY_TUNED) || !is_dynamic(body)) return;
  if (!workspace->world->settings.whole_step_flight) {
    workspace->dampings[slot] = damping_over(body, workspace->substep);
    return;
  }
  /* The step ends at (v + a dt) / (1 + damping dt). The substeps still share the acceleration, as warm starts need. */
  Quad damping = damping_over(body, workspace->solver->dt);
  workspace->velocities[slot] = workspace->snapshots[slot] = damped(workspace->velocities[slot], damping);
  workspace->velocity_deltas[slot] = damped(workspace->velocity_deltas[slot], damping);
}

ALWAYS_INLINE void prefetch_ahead(const Workspace *workspace, int slot) {
  if (slot + BODIES_AHEAD >= workspace->group->body_count) return;
  prefetch_body(body_at(workspace->world, workspace->slot_bodies[slot + BODIES_AHEAD]));
}

void KERNEL(r2i_prepare_bodies)(void *context, int begin, int end, int worker) {
  (void)worker;
  static const Body unmoving = {.type = R2_STATIC};
  const Workspace own = *(const Workspace *)context, *workspace = &own;
  const Quad falling = velocity_delta_for(workspace, workspace->world->settings.gravity, 0);
  for (int slot = begin; slot < end; slot++) {
    prefetch_ahead(workspace, slot);
    int index = slot < workspace->group->slot_count ? workspace->slot_bodies[slot] : NONE;
    const Body *body = index == NONE ? &unmoving : body_at(workspace->world, index);
    /* Not one from the other: a read of what has just been written in parts must wait for the cache. */
    Velocity velocity = body->velocity;
    float inverse_mass = body->inverse_mass;
    workspace->velocities[slot] = (Quad){velocity.x, velocity.y, velocity.angular, inverse_mass};
    workspace->snapshots[slot] = (Quad){velocity.x, velocity.y, velocity.angular, inverse_mass};
    workspace->velocity_deltas[slot] = is_dynamic(body) ? velocity_delta_of(workspace, body, falling) : (Quad){0};
    prepare_damping(workspace, slot, body);
    workspace->delta_positions[slot] = (Quad){0};
    workspace->traits[slot] = (Quad){body->inverse_inertia, body->reach, tolerated_strain(body), body->inverse_mass};
    if (workspace->rewinds) workspace->rewinds[slot] = (Quad){0};
    if (workspace->initial_poses) workspace->initial_poses[slot] = initial_pose_of(body);
  }
}

void KERNEL(r2i_integrate_velocities)(void *context, int begin, int end, int worker) {
  (void)worker;
  const Workspace workspace = *(const Workspace *)context;
  for (int slot = begin; slot < end; slot += QUADS_PER_WIDE) {
    Wide velocity = w_load(&workspace.velocities[slot].x);
    Wide given = w_sub(velocity, w_load(&workspace.snapshots[slot].x));
    Wide unconstrained =
        w_add_mul(w_load(&workspace.velocity_deltas[slot].x), velocity, w_load(&workspace.dampings[slot].x));
    w_store(&workspace.snapshots[slot].x, unconstrained);
    w_store(&workspace.velocities[slot].x, w_add(unconstrained, given));
  }
}

void KERNEL(r2i_integrate_positions)(void *context, int begin, int end, int worker) {
  (void)worker;
  const Workspace workspace = *(const Workspace *)context;
  for (int slot = begin; slot < end; slot += QUADS_PER_WIDE) {
    Wide delta = w_mul(w_load(&workspace.velocities[slot].x), w_all(workspace.substep));
    if (workspace.rewinds) {
      delta = w_add(delta, w_load(&workspace.rewinds[slot].x));
      w_store(&workspace.rewinds[slot].x, w_zero());
    }
    w_store(&workspace.substep_deltas[slot].x, delta);
    w_store(&workspace.delta_positions[slot].x, w_add(w_load(&workspace.delta_positions[slot].x), delta));
  }
}

/* Eight of them, with zero for what is too small to matter, or has overflowed. */
ALWAYS_INLINE void copy_sane(Quad *to, const Quad *from) {
  for (int i = 0; i < LANES; i += QUADS_PER_WIDE)
    w_store(&to[i].x, w_zero_unless_between(w_load(&from[i].x), MIN_SPEED, INFINITY));
}

/* Proxies that may have left their boxes. Which do cannot be predicted, so they are listed without a branch, and are
   refitted together. */
typedef struct Refits {
  int count;
  int proxies[MAX_REFITS];
} Refits;

static void refit_proxies(const r2_world *world, const Solver *solver, Refits *refits) {
  for (int i = 0; i < refits->count; i++) prefetch_piece(proxy_at(world, refits->proxies[i])->piece);
  for (int i = 0; i < refits->count; i++) {
    Proxy *proxy = proxy_at(world, refits->proxies[i]);
    unsigned notes = NOTE_REFITTED | (proxy->flags & PROXY_PENDING ? 0 : NOTE_PENDING);
    solver->notes.items[body_at(world, proxy->body)->awake_index] |= notes * r2i_refit_proxy(world, proxy);
  }
  refits->count = 0;
}

ALWAYS_INLINE void move_proxies(const r2_world *world, const Solver *solver, const Body *body, Vec delta, float turn,
                                Refits *refits) {
  float distance_moved = (float)max_d(fabs(delta.x), fabs(delta.y)) + turn;
  FOR_EACH_PROXY(world, body, index) {
    Proxy *proxy = proxy_at(world, index);
    proxy->delta_x = (float)delta.x;
    proxy->delta_y = (float)delta.y;
    proxy->turn = turn;
    proxy->room -= distance_moved;
    refits->proxies[refits->count] = index;
    refits->count += proxy->room < 0;
    if (refits->count == MAX_REFITS) refit_proxies(world, solver, refits);
  }
}

static bool is_nearly_still(const r2_world *world, const Body *body, Vec delta, double turn, double dt) {
  if (!is_dynamic(body)) return delta.x == 0 && delta.y == 0 && turn == 0;
  Velocity velocity = body->velocity;
  float spare = world->settings.tolerances.sleep_speed - fabsf(velocity.angular) * body->extent;
  /* Being pushed out of overlap, or turned by a joint that closes, leaves no velocity, but is not rest either. */
  double allowed = 2 * world->settings.tolerances.sleep_speed * dt;
  return spare > 0 && velocity.x * velocity.x + velocity.y * velocity.y < spare * spare &&
         vec_dot(delta, delta) < allowed * allowed && turn * body->extent < allowed;
}

static unsigned count_rest(const r2_world *world, Body *body, Vec delta, double turn, double dt) {
  float before = body->sleep_time;
  body->sleep_time = 0;
  if (!world->settings.can_sleep || !(body->flags & BODY_CAN_SLEEP) || !is_nearly_still(world, body, delta, turn, dt))
    return 0;
  float now = before + (float)dt;
  bool due = now >= SLEEP_SECONDS && (int)(now * SLEEP_CHECKS_PER_SECOND) > (int)(before * SLEEP_CHECKS_PER_SECOND);
  body->sleep_time = due ? min_f(now, MAX_SLEEP_TIME) : now;
  return due ? NOTE_SLEEP_CANDIDATE : 0;
}

/* The body has its new velocity and angle already. */
ALWAYS_INLINE void finish_move(const r2_world *world, const Solver *solver, Body *body, Vec delta, Rotation rotation,
                               Refits *refits) {
  double turn = fabs(body->angle - body->previous_angle);
  body->previous_center = body->center;
  body->center = within_world(vec_add(body->center, delta));
  body->rotation = rotation;
  body->origin = vec_sub(body->center, rotate(rotation, body->local_center));
  float swept = (float)turn * body->reach;
  unsigned notes = count_rest(world, body, delta, turn, solver->dt);
  double safe = max_f(0.5F * body->thickness, world->settings.tolerances.slop);
  /* What has no contact yet is at least the margin away. */
  if (world->settings.sweep_depth > 0)
    safe = min_d(safe, world->settings.sweep_depth + world->settings.tolerances.margin);
  safe -= swept;
  /* This square keeps the sign, so a negative `safe` always counts as fast. */
  notes |= NOTE_FAST * (vec_dot(delta, delta) > safe * fabs(safe));
  if (body->flags & BODY_BULLET) notes |= NOTE_BULLET;
  solver->notes.items[body->awake_index] = (uint8_t)notes;
  move_proxies(world, solver, body, delta, swept, refits);
}

static void start_move(Body *body, Velocity velocity, double angle) {
  body->previous_velocity = body->velocity;
  body->velocity = velocity;
  body->previous_angle = body->angle;
  body->angle = clamp_d(angle, -R2_MAX_COORDINATE, R2_MAX_COORDINATE);
}

/* Adds what one whole step would move it beyond the substeps. See world/flight.c, which does so for jointed bodies. */
static void add_flight(const Workspace *workspace, int slot, Quad *delta_position) {
  Quad gain = workspace->velocity_deltas[slot];
  float time = 0.5F * (float)(workspace->group->substeps - 1) * (float)workspace->solver->dt;
  delta_position->x += gain.x * time;
  delta_position->y += gain.y * time;
  delta_position->angular += gain.angular * time;
}

ALWAYS_INLINE void prefetch_first_proxy(const Workspace *workspace, int slot) {
  if (slot >= workspace->group->body_count) return;
  int proxy = body_at(workspace->world, workspace->slot_bodies[slot])->first_proxy;
  if (proxy == NONE) return;
  PREFETCH(&proxy_at(workspace->world, proxy)->box);
  PREFETCH(&proxy_at(workspace->world, proxy)->room);
}

void KERNEL(r2i_store_bodies)(void *context, int begin, int end, int worker) {
  (void)worker;
  const Workspace *workspace = context;
  const r2_world *world = workspace->world;
  double longest = world->settings.max_speed * workspace->solver->dt;
  double widest = world->settings.max_angular_speed * workspace->solver->dt;
  Refits refits = {0};
  for (int first = begin; first < end; first += LANES) {
    int count = min_i(end - first, LANES);
    double angles[LANES] = {0}, cosines[LANES], sines[LANES];
    Quad velocities[LANES], delta_positions[LANES];
    copy_sane(velocities, workspace->velocities + first);
    copy_sane(delta_positions, workspace->delta_positions + first);
    for (int i = 0; i < count; i++) {
      Body *body = body_at(world, workspace->slot_bodies[first + i]);
      prefetch_ahead(workspace, first + i);
      prefetch_first_proxy(workspace, first + i + LANES);
      if (is_in_flight(world, body)) add_flight(workspace, first + i, &delta_positions[i]);
      start_move(body, limited_velocity(world, vec(velocities[i].x, velocities[i].y), velocities[i].angular),
                 body->angle + clamp_d(delta_positions[i].angular, -widest, widest));
      angles[i] = body->angle;
    }
    KERNEL(r2i_rotations_of)(angles, cosines, sines);
    for (int i = 0; i < count; i++) {
      Vec delta = vec(delta_positions[i].x, delta_positions[i].y);
      if (vec_dot(delta, delta) > longest * longest) delta = vec_scale(vec_unit(delta), longest);
      finish_move(world, workspace->solver, body_at(world, workspace->slot_bodies[first + i]), delta,
                  (Rotation){cosines[i], sines[i]}, &refits);
    }
  }
  refit_proxies(world, workspace->solver, &refits);
}

void KERNEL(r2i_move_kinematic_bodies)(r2_world *world, Solver *solver) {
  Refits refits = {0};
  for (int i = 0; i < solver->plan.kinematic.count; i++) {
    Body *body = body_at(world, solver->plan.kinematic.items[i]);
    const ForceAccumulator *accumulator =
        body->accumulator == NONE ? NULL : &world->accumulators.items[body->accumulator];
    if (accumulator && accumulator->has_target) {
      start_move(body, (Velocity){0}, accumulator->target.angle);
      Frame target = {accumulator->target.position, rotation_of(body->angle)};
      Vec center = to_world(target, body->local_center);
      finish_move(world, solver, body, vec_sub(center, body->center), target.rotation, &refits);
      body->origin = target.origin;
      body->center = center;
    } else {
      Velocity velocity = body->velocity;
      start_move(body, velocity, body->angle + velocity.angular * solver->dt);
      finish_move(world, solver, body, vec_scale(vec(velocity.x, velocity.y), solver->dt), rotation_of(body->angle),
                  &refits);
    }
  }
  refit_proxies(world, solver, &refits);
}
