/* Where a step takes one character: its ground carries it, and kinematic bodies shove it. This runs twice, first on the
   velocities that bodies have before the solver, and then on the motions that they really made. */
#include "base/trig.h"
#include "character/mover.h"

/* In slops a second. Following a body's every tremor would keep it awake. */
#define TREMOR_SPEED 1
/* Along a wall, a shove may move a character this many times as fast as the pusher goes: a deflection of 45 degrees. In
   a sharper wedge the character is crushed, instead of being shot out. */
#define MAX_SHOVE_RATIO 1.415
/* A cosine: a pusher that only grazes it is not followed out to any distance. */
#define MIN_SHOVE_GAIN 0.05

/* Of the bodies that shove it in one step. */
enum { MAX_PUSHERS = 3 };

static bool is_tremor(const Mover *mover, double distance, double dt) {
  return distance < TREMOR_SPEED * mover->world->settings.tolerances.slop * dt;
}

/* Where a point that is fixed to the body goes in this step, from where it was. */
static Vec carried(const Path *path, Vec point) {
  if (path->turn == 0) return path->delta_position;
  Vec arm = vec_sub(point, path->center);
  return vec_add(path->delta_position, vec_sub(rotate(rotation_of(path->turn), arm), arm));
}

/* ---- Riding ---- */

/* Rising ground is as hard to resist as a wall, so whatever lies on the character goes up with it. Sideways the ground
   holds it only by friction, and anything can stop it. But what is between two dynamic bodies is left to the solver.

   It also goes up by `lift`, which is no motion of the ground's, so a ceiling must not turn that into a way across.
   Returns how much of the lift it has gained. */
static double follow_ground(Mover *mover, Ride *ride, Vec motion, double lift) {
  double rise = rise_of(mover, motion) + lift, straight = clamp_d(rise, 0, lift);
  IgnoredBodies weakly = is_dynamic(mover_body(mover)) ? PASSES_DYNAMIC : PASSES_NOTHING;
  mover->passes = rise > 0 ? PASSES_MOVABLE : weakly;
  r2i_slide(mover, vec_scale(mover->up, rise - straight), &(MoveResult){0});
  MoverHit ceiling;
  if (straight > 0 && r2i_advance(mover, vec_scale(mover->up, straight), &ceiling))
    lift -= straight * (1 - ceiling.measure);
  if (rise > 0) ride->thrust = vec_sub(mover_position(mover), ride->start);
  mover->passes = weakly;
  r2i_slide(mover, level_part(mover, motion), &(MoveResult){0});
  mover->passes = PASSES_NOTHING;
  return lift;
}

static void ride_ground(Mover *mover, Ride *ride, double dt) {
  const Collider *ground = collider_at(mover->world, ride->ground);
  const Body *ground_body = body_at(mover->world, ground->body);
  Path path = path_in_step(mover, ground_body);
  /* Between two dynamic bodies, the solver's friction does this. What carries a character carries its rider too. */
  if (is_dynamic(ground_body) && is_dynamic(mover_body(mover))) {
    if (!(ground_body->flags & BODY_CHARACTER)) return;
    path.delta_position = vec_scale(r2i_character_of(mover->world, ground_body)->carry, dt);
  }
  Vec motion = carried(&path, ride->point);
  double turn = fabs(path.turn);
  if (is_dynamic(ground_body) && !(ground_body->flags & BODY_CHARACTER)) {
    motion = explained_motion(mover->world, ground_body, vec_sub(ride->point, path.center), motion, dt);
    turn = explained_turn(mover->world, ground_body, turn, dt);
  }
  /* Nothing can stop a kinematic body in the solver, so it would drive a falling crate into the floor. */
  if (is_dynamic(ground_body) && !is_dynamic(mover_body(mover)) && is_forecast(mover))
    motion = vec_add_scaled(motion, mover->up, -min_d(vec_dot(motion, mover->up), 0));
  /* The character does not turn with the ground, so it is lifted clear and set down again, floor or no floor. */
  double lift = 2 * min_d(turn, 1) * mover_body(mover)->extent;
  double distance = vec_length(motion) + lift;
  if (distance > 0 && !(is_dynamic(ground_body) && is_tremor(mover, distance, dt))) {
    mover->passed_body = ground->body;
    double lifted = follow_ground(mover, ride, motion, lift);
    mover->passed_body = NONE;
    if (lift > 0 && !r2i_settle(mover, 2 * lift)) r2i_advance(mover, vec_scale(mover->up, -lifted), &(MoverHit){0});
  }
  if (ground->surface_speed == 0) return;
  Vec belt = vec_scale(vec_right(ride->normal), ground->surface_speed * dt); /* clockwise where y is up */
  r2i_walk(mover, vec_add_scaled(belt, mover->up, -vec_dot(belt, mover->up)));
}

/* The solver has settled its contacts with dynamic bodies. Casts keep it out of the others, where springs would not. */
static void follow_drift(Mover *mover, const Ride *ride, double dt) {
  bool is_on_firm_ground =
      ride->ground != NONE && !is_dynamic(body_at(mover->world, collider_at(mover->world, ride->ground)->body));
  if (is_on_firm_ground && is_tremor(mover, vec_length(ride->drift), dt)) return;
  mover->passes = PASSES_DYNAMIC;
  r2i_slide(mover, ride->drift, &(MoveResult){0});
  mover->passes = PASSES_NOTHING;
}

/* ---- Shoves ---- */

typedef struct ShoveSearch {
  const Mover *mover;
  Vec start;
  MoverHit deepest; /* its measure is minus the depth */
} ShoveSearch;

/* A kinematic body shoves, and so does a character that is being shoved itself. */
static bool can_shove(const r2_world *world, const Body *body, Vec normal) {
  if (!(body->flags & BODY_CHARACTER)) return !is_dynamic(body);
  return is_awake(body) && vec_dot(r2i_character_of(world, body)->ride.thrust, normal) > 0;
}

/* A cast in the pusher's frame, so that no pusher is too fast: as it sees things, the character came from where it
   would be had it moved along. A pusher that turns has another velocity at each point, and the nearest one counts. */
static void try_shove(void *context, const Obstacle *obstacle) {
  ShoveSearch *search = context;
  Mover seen = *search->mover;
  const Body *body = obstacle_body(&seen, obstacle);
  Path path = path_in_step(&seen, body);
  if (!path_moves(&path) || (is_dynamic(body) && !(body->flags & BODY_CHARACTER))) return;
  seen.solid.frame.origin = search->start;
  Vec nearest = path.turn == 0 ? search->start : obstacle_separation(&seen, obstacle).point_b;
  seen.solid.frame.origin = vec_add(search->start, carried(&path, nearest));
  Vec motion = vec_sub(mover_position(search->mover), mover_position(&seen));
  MoverHit hit;
  if (!r2i_cast_at_obstacle(&seen, obstacle, motion, &hit) || !can_shove(seen.world, body, hit.normal)) return;
  double overlap = hit.measure == 0 ? min_d(obstacle_separation(&seen, obstacle).distance, 0) : 0;
  /* Two characters that are in each other already, after a crush, part no faster than the solver would part them. */
  const Settings *settings = &seen.world->settings;
  if (body->flags & BODY_CHARACTER) overlap = max_d(overlap, -settings->tolerances.push_speed * settings->fixed_dt);
  hit.measure = vec_dot(motion, hit.normal) * (1 - hit.measure) + overlap;
  r2i_keep_first(&search->deepest, hit);
}

/* A surface that moves by m along a normal n displaces a character along d by (m.n) / (d.n). That stays within
   MAX_SHOVE_RATIO * |m| while d.n, the gain, is at least this. */
static double min_gain_for(const Mover *mover, const MoverHit *hit) {
  Path path = path_in_step(mover, obstacle_body(mover, &hit->obstacle));
  Vec heading = vec_unit(path_rate_at(&path, 1, hit->point));
  return max_d(vec_dot(heading, hit->normal) / MAX_SHOVE_RATIO, MIN_SHOVE_GAIN);
}

/* Returns whether another pusher may be left. */
static bool yield_to_deepest(Mover *mover, Ride *ride, double reach) {
  ShoveSearch search = {.mover = mover, .start = ride->start};
  Vec before = mover_position(mover);
  r2i_visit_obstacles(mover, AWAKE_TREES, vec_sub(ride->start, before), reach, try_shove, &search);
  const MoverHit *hit = &search.deepest;
  const Collider *pusher = hit->obstacle.collider;
  if (!pusher) return false;
  mover->passes = PASSES_MOVABLE;
  mover->passed_body = pusher->body;
  double depth_left = r2i_give_way(mover, hit->normal, mover->skin - hit->measure, min_gain_for(mover, hit));
  mover->passed_body = NONE;
  mover->passes = PASSES_NOTHING;
  /* Shoved along the ground, it keeps to that as in a walk. */
  if (ride->ground != NONE && rise_of(mover, hit->normal) < mover->slope.cos)
    r2i_settle(mover, mover->character->snap + max_d(rise_of(mover, vec_sub(mover_position(mover), before)), 0));
  ride->thrust = vec_add(ride->thrust, vec_sub(mover_position(mover), before));
  ride->is_shoved |= ride->ground == NONE || collider_at(mover->world, ride->ground)->body != pusher->body;
  /* A one-way with no room to lift it goes on through it, harmlessly. */
  if (depth_left > crush_depth(mover) && !(pusher->flags & COLLIDER_ONE_WAY))
    ride->jam = (Surface){collider_key(pusher), hit->normal};
  return depth_left <= mover->skin;
}

void r2i_carry(Mover *mover, Ride *ride, double reach, double dt) {
  mover->solid.frame.origin = ride->start;
  ride->thrust = vec(0, 0);
  ride->jam = (Surface){0};
  ride->is_shoved = false;
  if (r2i_pinning(mover).key) return;
  if (ride->ground != NONE) ride_ground(mover, ride, dt);
  follow_drift(mover, ride, dt);
  for (int i = 0; i < MAX_PUSHERS && reach > 0 && yield_to_deepest(mover, ride, reach); i++) continue;
}
