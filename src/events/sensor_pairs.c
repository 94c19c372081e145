#include "events/sensor_pairs.h"

#include "collision/shapes.h"
#include "events/events.h"

/* A crossing must go this deep, as a share of the slop or of the smaller shape, so that gliding by flush is none. */
#define LEAST_DEPTH 0.1
/* Times are shares of the outing. */
#define SHORTEST_VISIT 1e-6F
#define BEFORE_THE_START (-0.5F)

/* The lower id first, so that no result depends on which of the two found the other. */
typedef struct Couple {
  const r2_world *world;
  const Outing *outing;
  const Collider *colliders[2];
  const Body *bodies[2];
} Couple;

typedef struct Moment {
  float time;
  int leg;
  Gap gap;
} Moment;

static Couple couple_of(const r2_world *world, const Outing *outing, const Collider *a, const Collider *b) {
  const Collider *first = a->identity.id < b->identity.id ? a : b, *second = first == a ? b : a;
  return (Couple){world, outing, {first, second}, {body_at(world, first->body), body_at(world, second->body)}};
}

static Solid final_solid(const Couple *couple, int side) {
  return (Solid){couple->colliders[side]->shape, outing_end(couple->outing, couple->bodies[side])};
}

static bool has_sensor(const Couple *couple) {
  return (couple->colliders[0]->flags | couple->colliders[1]->flags) & COLLIDER_SENSOR;
}

static bool ends_overlapping(const Couple *couple) {
  return r2i_shapes_overlap(final_solid(couple, 0), final_solid(couple, 1));
}

static Approach crossing_depth(const Couple *couple) {
  double size = couple->world->settings.tolerances.slop;
  for (int side = 0; side < 2; side++) size = min_d(size, piece_extent(couple->colliders[side]->shape->pieces));
  return (Approach){-LEAST_DEPTH * size, LEAST_DEPTH * size / 2};
}

static bool is_inside(void *context, const Impact *impact) {
  (void)context;
  return impact->gap.distance < 0;
}

/* The first moment of overlap, or going backward the last. */
static bool find_overlap(const Couple *couple, bool backward, Moment *moment) {
  int leg_count = couple->outing->leg_count;
  for (int i = 0; i < leg_count; i++) {
    int leg = backward ? leg_count - 1 - i : i;
    Path paths[2];
    for (int side = 0; side < 2; side++) {
      paths[side] = outing_path(couple->outing, couple->bodies[side], leg);
      if (backward) paths[side] = path_between(&paths[side], 1, 0);
    }
    Impact impact;
    if (!(path_moves(&paths[0]) || path_moves(&paths[1])) ||
        !r2i_sweep_shapes(couple->colliders[0]->shape, &paths[0], couple->colliders[1]->shape, &paths[1],
                          crossing_depth(couple), 1, (ImpactFilter){is_inside, NULL}, &impact))
      continue;
    *moment =
        (Moment){(float)((leg + (backward ? 1 - impact.fraction : impact.fraction)) / leg_count), leg, impact.gap};
    return true;
  }
  return false;
}

/* For an overlap that is very shallow, or that an edit made. */
static Moment final_moment(const Couple *couple) {
  bool moved = couple->outing->walker != NONE || is_awake(couple->bodies[0]) || is_awake(couple->bodies[1]);
  Moment moment = {.time = moved ? 1 : 0, .leg = couple->outing->leg_count - 1};
  r2i_shapes_gap(final_solid(couple, 0), final_solid(couple, 1), DBL_MAX, &moment.gap);
  return moment;
}

/* A move takes no time, so it counts as taking one fixed step. */
static Vec walking_velocity(const Couple *couple, int leg) {
  const Vec *stops = couple->outing->stops;
  double length = 0;
  for (int i = 0; i < couple->outing->leg_count; i++) length += vec_length(vec_sub(stops[i + 1], stops[i]));
  return vec_scale(vec_unit(vec_sub(stops[leg + 1], stops[leg])), length / couple->world->settings.fixed_dt);
}

static Vec velocity_of_side(const Couple *couple, int side, const Moment *moment, Vec point) {
  const Body *body = couple->bodies[side];
  if (couple->outing->walker == body_slot(body)) return walking_velocity(couple, moment->leg);
  Path path = step_path(body);
  return velocity_at_arm(body->velocity,
                         vec_sub(point, path_center(&path, couple->outing->walker == NONE ? moment->time : 1)));
}

static Event begin_at(const Couple *couple, Moment moment) {
  Event event = event_between(R2_BEGIN, couple->colliders[0], couple->colliders[1]);
  event.point = vec_lerp(moment.gap.point_a, moment.gap.point_b, 0.5);
  event.normal_x = (float)moment.gap.normal.x;
  event.normal_y = (float)moment.gap.normal.y;
  Vec closing =
      vec_sub(velocity_of_side(couple, 0, &moment, event.point), velocity_of_side(couple, 1, &moment, event.point));
  event.value = (float)clamp_d(vec_dot(closing, moment.gap.normal), 0, FLT_MAX);
  event.time = moment.time;
  return event;
}

static float leaving_time(const Couple *couple) {
  Moment moment;
  return find_overlap(couple, true, &moment) ? moment.time : 0;
}

int r2i_follow_strangers(const r2_world *world, const Outing *outing, const Collider *a, const Collider *b,
                         Event events[2]) {
  Couple couple = couple_of(world, outing, a, b);
  Moment entry;
  bool entered = find_overlap(&couple, false, &entry), stays = ends_overlapping(&couple);
  if (!entered && !stays) return 0;
  events[0] = begin_at(&couple, entered ? entry : final_moment(&couple));
  if (stays) return 1;
  events[1] = event_between(R2_END, couple.colliders[0], couple.colliders[1]);
  events[1].time = max_f(leaving_time(&couple), entry.time + SHORTEST_VISIT);
  return 2;
}

static bool still_touches(const Couple *couple) {
  Gap gap;
  return r2i_shapes_gap(final_solid(couple, 0), final_solid(couple, 1), couple->world->settings.tolerances.margin,
                        &gap);
}

int r2i_follow_overlap(const r2_world *world, const Outing *outing, int overlap, Event events[2]) {
  const Overlap *record = overlap_at(world, overlap);
  const Collider *a = collider_at(world, record->colliders[0]), *b = collider_at(world, record->colliders[1]);
  Couple couple = couple_of(world, outing, a, b);
  bool allowed = filters_allow(world, a, b), senses = allowed && has_sensor(&couple);
  bool may_last =
      record->is_touch ? allowed && !senses && !is_dynamic(couple.bodies[0]) && !is_dynamic(couple.bodies[1]) : senses;
  if (may_last && (record->is_touch ? still_touches(&couple) : ends_overlapping(&couple))) return 0;
  events[0] = r2i_overlap_end(world, overlap);
  events[0].time = !may_last ? BEFORE_THE_START : record->is_touch ? 0 : leaving_time(&couple);
  if (may_last || !senses || !ends_overlapping(&couple)) return 1;
  events[1] = begin_at(&couple, final_moment(&couple));
  return 2;
}
