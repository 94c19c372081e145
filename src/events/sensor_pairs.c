#include "events/sensor_pairs.h"

#include "collision/common_area.h"
#include "collision/shapes.h"
#include "events/events.h"

/* A shape that passes through a sensor within one motion is reported only if it goes this deep, as a share of the slop
   or of the smaller shape. So one that slides past flush is not. */
#define MIN_DEPTH 0.1
/* Event times, as shares of the motion: the least between a begin and its end, and that of an end which an edit
   caused. */
#define MIN_VISIT 1e-6F
#define BEFORE_THE_START (-0.5F)

/* The lower id first, so that no result depends on which of the two found the other. */
typedef struct SensorPair {
  const r2_world *world;
  const SensedMotion *sensed;
  const Collider *colliders[2];
  const Body *bodies[2];
} SensorPair;

typedef struct Moment {
  float time;
  int segment;
  Separation separation;
} Moment;

static SensorPair sensor_pair_of(const r2_world *world, const SensedMotion *sensed, const Collider *a,
                                 const Collider *b) {
  const Collider *first = a->identity.id < b->identity.id ? a : b, *second = first == a ? b : a;
  return (SensorPair){world, sensed, {first, second}, {body_at(world, first->body), body_at(world, second->body)}};
}

static Solid final_solid(const SensorPair *sensor_pair, int side) {
  return (Solid){sensor_pair->colliders[side]->shape, motion_end(sensor_pair->sensed, sensor_pair->bodies[side])};
}

static bool has_sensor(const SensorPair *sensor_pair) {
  return (sensor_pair->colliders[0]->flags | sensor_pair->colliders[1]->flags) & COLLIDER_SENSOR;
}

static bool ends_overlapping(const SensorPair *sensor_pair) {
  Solid solids[2] = {final_solid(sensor_pair, 0), final_solid(sensor_pair, 1)};
  if (solids[0].shape->piece_count == 0 || solids[1].shape->piece_count == 0) return false;
  /* Most of what is in a large sensor is well inside it. The depth is far more than a float's error in its faces. */
  int larger = solids[1].shape->area > solids[0].shape->area;
  const Piece *outer = shape_piece(solids[larger].shape, 0), *inner = shape_piece(solids[!larger].shape, 0);
  Vec point = to_local(solids[larger].frame, to_world(solids[!larger].frame, inner->origin));
  return piece_holds_disc(outer, point, sensor_pair->world->settings.tolerances.slop + 1e-5 * outer->reach) ||
         r2i_shapes_overlap(solids[0], solids[1]);
}

static Approach crossing_depth(const SensorPair *sensor_pair) {
  double size = sensor_pair->world->settings.tolerances.slop;
  for (int side = 0; side < 2; side++)
    size = min_d(size, piece_extent(shape_piece(sensor_pair->colliders[side]->shape, 0)));
  return (Approach){-MIN_DEPTH * size, MIN_DEPTH * size / 2};
}

static bool is_inside(void *context, const Impact *impact) {
  (void)context;
  return impact->separation.distance < 0;
}

/* The first moment of overlap, or going backward the last. */
static bool find_overlap(const SensorPair *sensor_pair, bool backward, Moment *moment) {
  int segment_count = sensor_pair->sensed->segment_count;
  for (int i = 0; i < segment_count; i++) {
    int segment = backward ? segment_count - 1 - i : i;
    Path paths[2];
    for (int side = 0; side < 2; side++) {
      paths[side] = motion_path(sensor_pair->sensed, sensor_pair->bodies[side], segment);
      if (backward) paths[side] = path_between(&paths[side], 1, 0);
    }
    Impact impact;
    if (!(path_moves(&paths[0]) || path_moves(&paths[1])) ||
        !r2i_sweep_shapes(sensor_pair->colliders[0]->shape, &paths[0], sensor_pair->colliders[1]->shape, &paths[1],
                          crossing_depth(sensor_pair), 1, (ImpactFilter){is_inside, NULL}, &impact))
      continue;
    *moment = (Moment){(float)((segment + (backward ? 1 - impact.fraction : impact.fraction)) / segment_count), segment,
                       impact.separation};
    return true;
  }
  return false;
}

/* For an overlap that is very shallow, or that an edit made. */
static Moment final_moment(const SensorPair *sensor_pair) {
  bool moved =
      sensor_pair->sensed->mover != NONE || is_awake(sensor_pair->bodies[0]) || is_awake(sensor_pair->bodies[1]);
  Moment moment = {.time = moved ? 1 : 0, .segment = sensor_pair->sensed->segment_count - 1};
  r2i_shapes_separation(final_solid(sensor_pair, 0), final_solid(sensor_pair, 1), DBL_MAX, &moment.separation);
  return moment;
}

/* A character's move takes no time, so for an event's speed it counts as taking one fixed step. */
static Vec walking_velocity(const SensorPair *sensor_pair, int segment) {
  const Vec *stops = sensor_pair->sensed->stops;
  double length = 0;
  for (int i = 0; i < sensor_pair->sensed->segment_count; i++) length += vec_length(vec_sub(stops[i + 1], stops[i]));
  return vec_scale(vec_unit(vec_sub(stops[segment + 1], stops[segment])),
                   length / sensor_pair->world->settings.fixed_dt);
}

static Vec velocity_of_side(const SensorPair *sensor_pair, int side, const Moment *moment, Vec point) {
  const Body *body = sensor_pair->bodies[side];
  if (sensor_pair->sensed->mover == body_slot(body)) return walking_velocity(sensor_pair, moment->segment);
  Path path = step_path(body);
  return velocity_at_arm(body->velocity,
                         vec_sub(point, path_center(&path, sensor_pair->sensed->mover == NONE ? moment->time : 1)));
}

static Event begin_at(const SensorPair *sensor_pair, Moment moment) {
  Event event = event_between(R2_BEGIN, sensor_pair->colliders[0], sensor_pair->colliders[1]);
  event.point = vec_lerp(moment.separation.point_a, moment.separation.point_b, 0.5);
  event.normal_x = (float)moment.separation.normal.x;
  event.normal_y = (float)moment.separation.normal.y;
  Vec closing = vec_sub(velocity_of_side(sensor_pair, 0, &moment, event.point),
                        velocity_of_side(sensor_pair, 1, &moment, event.point));
  event.value = (float)clamp_d(vec_dot(closing, moment.separation.normal), 0, FLT_MAX);
  event.time = moment.time;
  return event;
}

static float leaving_time(const SensorPair *sensor_pair) {
  Moment moment;
  return find_overlap(sensor_pair, true, &moment) ? moment.time : 0;
}

int r2i_follow_new_pair(const r2_world *world, const SensedMotion *sensed, const Collider *a, const Collider *b,
                        Event events[2]) {
  SensorPair sensor_pair = sensor_pair_of(world, sensed, a, b);
  Moment entry;
  bool entered = find_overlap(&sensor_pair, false, &entry), stays = ends_overlapping(&sensor_pair);
  if (!entered && !stays) return 0;
  events[0] = begin_at(&sensor_pair, entered ? entry : final_moment(&sensor_pair));
  if (stays) return 1;
  events[1] = event_between(R2_END, sensor_pair.colliders[0], sensor_pair.colliders[1]);
  events[1].time = max_f(leaving_time(&sensor_pair), entry.time + MIN_VISIT);
  return 2;
}

static bool still_touches(const SensorPair *sensor_pair) {
  Separation separation;
  return r2i_shapes_separation(final_solid(sensor_pair, 0), final_solid(sensor_pair, 1),
                               sensor_pair->world->settings.tolerances.margin, &separation);
}

int r2i_follow_overlap(const r2_world *world, const SensedMotion *sensed, int overlap, Event events[2]) {
  const Overlap *record = overlap_at(world, overlap);
  const Collider *a = collider_at(world, record->colliders[0]), *b = collider_at(world, record->colliders[1]);
  SensorPair sensor_pair = sensor_pair_of(world, sensed, a, b);
  bool allowed = filters_allow(world, a, b), senses = allowed && has_sensor(&sensor_pair);
  bool may_last = record->is_touch
                      ? allowed && !senses && !is_dynamic(sensor_pair.bodies[0]) && !is_dynamic(sensor_pair.bodies[1])
                      : senses;
  if (may_last && (record->is_touch ? still_touches(&sensor_pair) : ends_overlapping(&sensor_pair))) return 0;
  events[0] = r2i_overlap_end(world, overlap);
  events[0].time = !may_last ? BEFORE_THE_START : record->is_touch ? 0 : leaving_time(&sensor_pair);
  if (may_last || !senses || !ends_overlapping(&sensor_pair)) return 1;
  events[1] = begin_at(&sensor_pair, final_moment(&sensor_pair));
  return 2;
}
