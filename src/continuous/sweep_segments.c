/* A body that hits something stays with it for the rest of the step, and keeps its velocity: the next step's contact
   makes the impact. One that was following a surface already glides on round a gentle bend. */
#include "continuous/sweep_segments.h"

/* After these, it stays where it is. Dynamic bodies drop out early, so that walls have the last word. */
enum { MAX_SEGMENTS = 64, MAX_STOPS = 8, MAX_STOPS_FOR_DYNAMIC = 3 };

/* The sine and cosine of the sharpest bend to glide round: 30 degrees. */
#define BEND_SINE 0.5
#define BEND_COSINE 0.866

PathSegment r2i_first_segment(const Sweep *sweep, const Body *body, bool meets_dynamic) {
  return (PathSegment){.body = body,
                       .path = step_path(body),
                       .end = body_frame(body),
                       .is_fast = is_fast(sweep, body),
                       .meets_dynamic = meets_dynamic};
}

/* Otherwise a bounce would gain the speed of a fall that did not happen. */
static void take_back_forces(const Sweep *sweep, Body *body, double lost_share) {
  const r2_world *world = sweep->world;
  bool is_held = false, has_bounced = false;
  FOR_EACH_CONTACT(world, body, edge) {
    const ContactRows *rows = rows_at(world, edge_owner(edge));
    is_held |= rows->normal_forces[0] + rows->normal_forces[1] > 0;
    has_bounced |= rows->impulse > 0;
  }
  if (is_held) return;
  Velocity now = body->velocity, before = body->previous_velocity;
  Vec gain = vec(now.x - before.x, now.y - before.y);
  Vec fall = vec_scale(world->settings.gravity, body->gravity_scale * sweep->solver->dt);
  /* What joints did to it stays, so it gives back only as much of the fall as they allowed. */
  bool is_jointed = has_enabled_joint(sweep->world, body);
  if (has_bounced)
    gain = fall;
  else if (is_jointed)
    gain = vec_scale(fall, clamp_d(vec_dot(gain, fall) / max_d(vec_dot(fall, fall), DBL_MIN), 0, 1));
  double angular_gain = has_bounced || is_jointed ? 0 : now.angular - before.angular;
  body->velocity = limited_velocity(world, vec_add_scaled(vec(now.x, now.y), gain, -lost_share),
                                    now.angular - angular_gain * lost_share);
}

static void place_on_path(r2_world *world, int body, const Path *path, double fraction) {
  r2i_place_body(world, body, (r2_pose){path_frame(path, fraction).origin, path->angle + path->turn * fraction});
}

void r2i_stop_body(const Sweep *sweep, int body, double time) {
  take_back_forces(sweep, body_at(sweep->world, body), 1 - time);
  Path path = step_path(body_at(sweep->world, body));
  place_on_path(sweep->world, body, &path, time);
}

static void start_next_segment(PathSegment *segment, double fraction, Path path) {
  segment->start += fraction * (1 - segment->start);
  segment->path = path;
  segment->end = path_frame(&path, 1);
  segment->is_fast = true;
}

static const Body *struck_body(const r2_world *world, const Hit *hit) {
  return body_at(world, hit->pair.colliders[1]->body);
}

static void stay_with_obstacle(const r2_world *world, PathSegment *segment, const Hit *hit, double fraction) {
  Path own = path_between(&segment->path, fraction, 1), other = path_between(&hit->pair.other_path, fraction, 1);
  Vec arm = vec_sub(own.center, other.center);
  own.delta_position = vec_add(other.delta_position, vec_sub(rotate(rotation_of(other.turn), arm), arm));
  own.turn = segment->body->inverse_inertia > 0 ? other.turn : 0;
  /* A static hit does not replace `carrier`: the moving body hit earlier stays ignored, or it would be hit again. */
  if (path_moves(&other) || is_dynamic(struck_body(world, hit))) segment->carrier = struck_body(world, hit);
  start_next_segment(segment, fraction, own);
}

/* Whether it is in contact with a surface that faces as the hit does: on any body, or only on the one that it hit. */
static bool rides_surface_like(const r2_world *world, const Body *body, const Hit *hit, bool on_same_body) {
  FOR_EACH_CONTACT(world, body, edge) {
    int contact = edge_owner(edge);
    const Body *other = body_at(world, across_contact(world, edge));
    if ((tag_at(world, contact)->flags & CONTACT_UNSOLVED) || is_dynamic(other) ||
        (on_same_body && other != struck_body(world, hit)))
      continue;
    double cosine = vec_dot(contact_normal(rows_at(world, contact)), hit->sinking.separation.normal);
    if (cosine * (edge_side(edge) ? -1 : 1) > BEND_COSINE) return true;
  }
  return false;
}

static bool awaits_review(const r2_world *world, const Hit *hit) {
  const Collider *a = hit->pair.colliders[0], *b = hit->pair.colliders[1];
  return ((a->flags | b->flags) & COLLIDER_REVIEW) && !r2i_find_review(world, a, b);
}

/* Whether it meets the surface at a slant, by travelling and not by turning. */
static bool can_glide(const r2_world *world, const PathSegment *segment, const Hit *hit) {
  const Impact *impact = &hit->sinking;
  if (is_dynamic(struck_body(world, hit)) ||
      max_d(-impact->separation.distance, segment->sunk) > hit->pair.pieces[0]->thickness / 2)
    return false;
  Vec delta_position = vec_sub(segment->path.delta_position,
                               path_rate_at(&hit->pair.other_path, impact->fraction, impact->separation.point_b));
  double by_translation = vec_dot(delta_position, impact->separation.normal);
  double by_turn = -vec_dot(relative_motion(segment, &hit->pair, impact), impact->separation.normal) - by_translation;
  return by_turn < by_translation && by_translation > 0 && by_translation < BEND_SINE * vec_length(delta_position);
}

/* Turns a motion along a surface that has a motion of its own, and keeps its speed over that surface. */
static Vec bent_along(Vec motion, Vec surface_motion, Vec normal) {
  Vec relative = vec_sub(motion, surface_motion);
  double closing = vec_dot(relative, normal), speed = vec_length(relative);
  if (closing <= 0 || closing > BEND_COSINE * speed) return motion;
  return vec_add_scaled(surface_motion, vec_unit(vec_add_scaled(relative, normal, -closing)), speed);
}

static void glide(const Sweep *sweep, Body *body, PathSegment *segment, const Hit *hit, bool turns_velocity) {
  double fraction = hit->sinking.fraction;
  Separation separation = hit->sinking.separation;
  Vec surface = path_rate_at(&hit->pair.other_path, fraction, separation.point_b);
  if (turns_velocity) {
    Vec surface_velocity = vec_scale(surface, 1 / max_d((1 - segment->start) * sweep->solver->dt, FLT_MIN));
    body->velocity = limited_velocity(
        sweep->world, bent_along(linear_velocity(body), surface_velocity, separation.normal), body->velocity.angular);
  }
  Path rest = path_between(&segment->path, fraction, 1);
  rest.center = vec_add_scaled(rest.center, separation.normal, min_d(separation.distance, 0));
  rest.delta_position = vec_scale(bent_along(segment->path.delta_position, surface, separation.normal), 1 - fraction);
  start_next_segment(segment, fraction, rest);
}

/* Returns the way out of a wall that it is left in, as that wall ends the step. */
static Vec stop_at_hit(const Sweep *sweep, Body *body, PathSegment *segment, const Hit *hit, int earlier_stops) {
  Impact touch = r2i_back_to_touch(sweep->world, segment, &hit->pair, hit->sinking);
  stay_with_obstacle(sweep->world, segment, hit, touch.fraction);
  if (earlier_stops == 0) take_back_forces(sweep, body, 1 - segment->start);
  /* What a moving obstacle carries along has lost no time. */
  if (earlier_stops == 0 && has_enabled_joint(sweep->world, body) && !path_moves(&hit->pair.other_path))
    array_push(sweep->sweeper->jointed_stops, (TimedBody){(float)segment->start, body_slot(body)});
  if (earlier_stops + 1 == MAX_STOPS_FOR_DYNAMIC) segment->meets_dynamic = false;
  if (is_dynamic(struck_body(sweep->world, hit))) return vec(0, 0);
  return vec_scale(rotate(rotation_of(hit->pair.other_path.turn * (1 - touch.fraction)), touch.separation.normal),
                   clamp_d(touch.separation.distance, -USUAL_DEPTH * hit->pair.pieces[0]->thickness, 0));
}

/* A stop also cuts short the solver's push out of overlap, so a body that is stopped in step after step would only ever
   get deeper. This last segment takes no time. Returns the share of it to take: all, or none if it is blocked. */
static double ease_out(const Sweep *sweep, PathSegment *segment, Vec way_out) {
  Path path = path_between(&segment->path, 1, 1);
  path.delta_position = way_out;
  start_next_segment(segment, 1, path);
  segment->carrier = NULL;
  Hit hit;
  return r2i_first_hit(sweep, segment, &hit) ? 0 : 1;
}

bool r2i_steer_body(const Sweep *sweep, int body) {
  r2_world *world = sweep->world;
  Body *record = body_at(world, body);
  PathSegment segment = r2i_first_segment(sweep, record, record->flags & BODY_BULLET);
  int segments = 0, stops = 0;
  bool may_glide = true;
  Vec way_out = vec(0, 0);
  for (Hit hit; stops < MAX_STOPS && r2i_first_hit(sweep, &segment, &hit); segments++) {
    /* A surface that a script has yet to review guides it only as the next part of a body that it rides. */
    bool is_unreviewed = awaits_review(world, &hit), is_gliding = segments > 0 && stops == 0 && !is_unreviewed;
    if (may_glide && segments < MAX_SEGMENTS && can_glide(world, &segment, &hit) &&
        (is_gliding || rides_surface_like(world, record, &hit, is_unreviewed))) {
      /* For a review or a bounce it keeps its velocity, and goes on to no further surface: the next step's contact with
         this one makes the impact. */
      may_glide = !is_unreviewed && mix_of(world, hit.pair.colliders[0], hit.pair.colliders[1]).restitution == 0;
      glide(sweep, record, &segment, &hit, may_glide && stops == 0);
    } else {
      way_out = stop_at_hit(sweep, record, &segment, &hit, stops++);
    }
  }
  if (segments == 0) return false;
  double fraction = stops == MAX_STOPS ? 0 : vec_equal(way_out, vec(0, 0)) ? 1 : ease_out(sweep, &segment, way_out);
  place_on_path(world, body, &segment.path, fraction);
  record->sleep_time = 0;
  if (record->awake_index < sweep->noted_count) sweep->solver->notes.items[record->awake_index] |= NOTE_FAST;
  return true;
}
