/* Fields and fluids, which act in each substep on the pose that it starts from.

   With g the gravity and fields that a body feels, a fluid of density rho that covers an area A of it gives the force
   -rho A g at that area's centroid. Drag is implicit, at the rate k = drag * rho * A / mass:

     v' = (v + h (acceleration + k * flow)) / (1 + h k) */
#include "base/trig.h"
#include "collision/common_area.h"
#include "solver/passes.h"

/* ---- Before the solver ---- */

typedef struct DepthSearch {
  const r2_shape *shape;
  Vec point;
  double wanted;
} DepthSearch;

/* Stops at a piece in which the point lies that deep. */
static bool is_too_shallow(void *context, int number) {
  const DepthSearch *search = context;
  return !piece_holds_disc(shape_piece(search->shape, number), search->point, search->wanted);
}

/* Disabled colliders count only if it has no other. A body without colliders counts as on the default layer. */
static bool feels_field(const r2_world *world, const Body *body, const Collider *field) {
  if (body->first_collider == NONE) return filters_allow(world, field, &(Collider){.body = body_slot(body)});
  bool has_enabled = false, allows_disabled = false;
  FOR_EACH_COLLIDER(world, body, slot) {
    const Collider *collider = collider_at(world, slot);
    bool is_allowed = filters_allow(world, field, collider);
    if (collider->flags & COLLIDER_DISABLED)
      allows_disabled |= is_allowed;
    else if (is_allowed)
      return true;
    else
      has_enabled = true;
  }
  return allows_disabled && !has_enabled;
}

/* How far a body's centre can get in a step, as seen from something with that velocity. */
static double max_distance_in_step(const r2_world *world, const Body *body, Velocity other, double dt) {
  return 2 * dt * (fabsf(body->velocity.x - other.x) + fabsf(body->velocity.y - other.y)) +
         world->settings.tolerances.margin;
}

typedef struct ZoneSearch {
  r2_world *world;
  Solver *solver;
  const Body *body;
  r2_aabb around; /* all that it may reach */
  int first_visit;
  bool lacks_memory;
} ZoneSearch;

static bool visit_zone(void *context, int proxy) {
  ZoneSearch *search = context;
  r2_world *world = search->world;
  const Body *body = search->body;
  Zones *zones = &search->solver->zones;
  const Collider *collider = collider_at(world, proxy_at(world, proxy)->collider);
  if (!(collider->flags & COLLIDER_ZONE) || collider->body == body_slot(body)) return true;
  int zone = (int)(r2i_find_zone(world, collider) - world->rules.zones.items);
  const PlacedZone *placed = &zones->placed.items[zone];
  if (!aabbs_overlap(search->around, placed->bounds))
    return true; /* boxes depend on their history, and this does not */
  Vec local = to_local(placed->frame, body->center);
  double reach = body->extent + max_distance_in_step(world, body, placed->velocity, search->solver->dt);
  search->lacks_memory |= !array_reserve_more(&world->memory, zones->visits, 1);
  if (search->lacks_memory) return false;
  DepthSearch depth = {collider->shape, local, reach};
  bool is_deep =
      collider->shape->piece_count == 1
          ? !is_too_shallow(&depth, 0)
          : !r2i_shape_visit_pieces(collider->shape, IDENTITY_FRAME, (r2_aabb){local, local}, is_too_shallow, &depth);
  int place = array_extend(zones->visits);
  for (; place > search->first_visit && zones->visits.items[place - 1].zone > zone; place--)
    zones->visits.items[place] = zones->visits.items[place - 1];
  zones->visits.items[place] =
      (ZoneVisit){zone, is_deep, world->rules.zones.items[zone].has_field && feels_field(world, body, collider)};
  return true;
}

r2_status r2i_prepare_zones(r2_world *world, Solver *solver) {
  Zones *zones = &solver->zones;
  zones->visits.count = zones->placed.count = zones->visit_ends.count = 0;
  if (world->rules.zones.count == 0) return R2_OK;
  if (!array_reserve(&world->memory, zones->placed, world->rules.zones.count) ||
      !array_reserve(&world->memory, zones->visit_ends, world->awake.count + 1))
    return out_of_memory(&world->error);
  for (int i = 0; i < world->rules.zones.count; i++) {
    const Collider *collider = collider_at(world, world->rules.zones.items[i].collider);
    const Body *body = body_at(world, collider->body);
    array_push(zones->placed,
               (PlacedZone){body_frame(body), body->center, body->velocity,
                            r2i_shape_bounds(collider->shape, body_frame(body)),
                            rotate(body->rotation, vec_scale(world->rules.zones.items[i].field.center, body->scale))});
  }
  r2i_update_trees(world, 1U << TREE_SENSORS);
  ZoneSearch search = {.world = world, .solver = solver};
  array_push(zones->visit_ends, 0);
  for (int i = 0; i < world->awake.count; i++) {
    const Body *body = search.body = body_at(world, world->awake.items[i]);
    search.first_visit = zones->visits.count;
    search.around = aabb_grown((r2_aabb){body->center, body->center},
                               body->extent + max_distance_in_step(world, body, (Velocity){0}, solver->dt));
    if (is_dynamic(body) && !(body->flags & BODY_CHARACTER))
      r2i_proxies_in_box(world, 1U << TREE_SENSORS, box_around(search.around), visit_zone, &search);
    array_push(zones->visit_ends, zones->visits.count);
  }
  return search.lacks_memory ? out_of_memory(&world->error) : R2_OK;
}

/* ---- In a substep. Lengths are measured from the body's centre of mass, along the world's axes. ---- */

typedef struct Visitor {
  const Workspace *workspace;
  const Body *body;
  int slot;
  const ZoneVisit *first, *end;
  Quad moved;
  Vec gravity; /* with its fields, and times its gravity_scale */
  Vec acceleration;
  double angular_acceleration, drag_rate;
  bool varies;
} Visitor;

/* A zone as one body meets it. */
typedef struct MetZone {
  const Zone *zone;
  const Collider *collider;
  const PlacedZone *placed;
  Frame frame;
  bool is_deep;
} MetZone;

static inline MetZone meet(const Visitor *visitor, ZoneVisit visit) {
  const Workspace *workspace = visitor->workspace;
  const Zone *zone = &workspace->world->rules.zones.items[visit.zone];
  const PlacedZone *placed = &workspace->solver->zones.placed.items[visit.zone];
  double elapsed = (double)workspace->substep * workspace->substep_index;
  Vec shift = vec(placed->velocity.x * elapsed - visitor->moved.x, placed->velocity.y * elapsed - visitor->moved.y);
  Frame frame = {vec_add(vec_sub(placed->frame.origin, visitor->body->center), shift), placed->frame.rotation};
  return (MetZone){zone, collider_at(workspace->world, zone->collider), placed, frame, visit.is_deep};
}

/* Within the body's own extent a pull fades, so that it stays finite at the centre. */
static Vec pull_of(const Visitor *visitor, const MetZone *met) {
  const r2_world *world = visitor->workspace->world;
  const r2_field *field = &met->zone->field;
  Vec way = vec_add(met->frame.origin, met->placed->focus);
  double nearest = max_f(visitor->body->extent, world->settings.tolerances.slop);
  double square = max_d(vec_dot(way, way), nearest * nearest);
  /* Both start from `square`, so the processor can work out the root and the division at once. */
  double distance = sqrt(square), inverse_square = 1 / square, factor = field->strength * inverse_square;
  if (field->falloff == 2) factor *= inverse_square;
  return vec_scale(way, field->falloff == 1 ? factor : factor * distance);
}

static inline void add_field(Visitor *visitor, const MetZone *met) {
  const r2_field *field = &met->zone->field;
  visitor->varies |= field->is_radial || !met->is_deep;
  if (!met->is_deep && !r2i_shape_contains(met->collider->shape, to_local(met->frame, vec(0, 0)))) return;
  Vec pull = field->is_radial ? pull_of(visitor, met) : rotate(met->frame.rotation, field->acceleration);
  visitor->gravity = vec_add_scaled(visitor->gravity, pull, visitor->body->gravity_scale);
  visitor->acceleration = vec_add_scaled(visitor->acceleration, pull, visitor->body->gravity_scale);
}

typedef struct Dipping {
  int last, next; /* pieces of the fluid */
} Dipping;

static bool find_next_piece(void *context, int number) {
  Dipping *dipping = context;
  if (number > dipping->last && (dipping->next == NONE || number < dipping->next)) dipping->next = number;
  return true;
}

/* The fluid's pieces are taken in the order of their numbers, so that the sum does not depend on its tree. */
static Region submerged_part(const MetZone *met, const Piece *piece, Frame frame) {
  const r2_shape *fluid = met->collider->shape;
  Region sum = {0};
  for (Dipping dipping = {NONE, NONE};; dipping = (Dipping){dipping.next, NONE}) {
    r2i_shape_visit_pieces(fluid, met->frame, piece_bounds(piece, frame), find_next_piece, &dipping);
    if (dipping.next == NONE) return sum;
    sum = region_sum(sum, r2i_common_area(piece, frame, shape_piece(fluid, dipping.next), met->frame));
  }
}

static Region submerged_region(const Visitor *visitor, const MetZone *met) {
  const r2_world *world = visitor->workspace->world;
  const Body *body = visitor->body;
  Rotation rotation = visitor->moved.angular == 0 ? body->rotation : rotation_of(body->angle + visitor->moved.angular);
  Frame frame = {vec_neg(rotate(rotation, body->local_center)), rotation};
  Region sum = {0};
  FOR_EACH_COLLIDER(world, body, slot) {
    const Collider *collider = collider_at(world, slot);
    const r2_shape *shape = collider->shape;
    if ((collider->flags & (COLLIDER_SENSOR | COLLIDER_DISABLED)) || shape->area == 0 ||
        !filters_allow(world, met->collider, collider))
      continue;
    if (met->is_deep)
      sum = region_sum(sum, (Region){shape->area, vec_scale(to_world(frame, shape->centroid), shape->area)});
    for (int i = 0; !met->is_deep && i < shape->piece_count; i++)
      sum = region_sum(sum, submerged_part(met, shape_piece(shape, i), frame));
  }
  return sum;
}

/* Of a substep's turn, in radians squared. A very light body would bob faster than this, and is damped instead. */
#define MAX_BOBBING 0.25

static void add_fluid(Visitor *visitor, const MetZone *met) {
  const r2_fluid *fluid = &met->zone->fluid;
  const Body *body = visitor->body;
  Region under = submerged_region(visitor, met);
  /* Wholly under, only a body whose buoyancy is off its centre of mass feels itself turn. */
  visitor->varies |=
      !met->is_deep || taxicab_length(under.moment) > under.area * visitor->workspace->world->settings.tolerances.slop;
  if (!(under.area > 0)) return;
  double displaced = fluid->density * under.area * body->inverse_mass, rate = fluid->drag * displaced;
  if (!met->is_deep) {
    double substep = visitor->workspace->substep;
    double stiffness = fluid->density * 2 * body->extent * vec_length(visitor->gravity) * body->inverse_mass;
    rate += max_d(stiffness * substep - MAX_BOBBING / substep, 0);
  }
  Vec flow = vec_add(rotate(met->frame.rotation, fluid->flow),
                     velocity_at_arm(met->placed->velocity, vec_sub(body->center, met->placed->center)));
  visitor->acceleration =
      vec_add(visitor->acceleration, vec_sub(vec_scale(flow, rate), vec_scale(visitor->gravity, displaced)));
  if (body->inverse_inertia > 0)
    visitor->angular_acceleration += rate * met->placed->velocity.angular -
                                     fluid->density * vec_cross(under.moment, visitor->gravity) * body->inverse_inertia;
  visitor->drag_rate += rate;
}

static float bounded(double value, double limit) { return (float)clamp_d(value, -limit, limit); }

/* Returns whether the body visits any zone. */
static bool start_visitor(const Workspace *workspace, int slot, Visitor *visitor) {
  const Zones *zones = &workspace->solver->zones;
  const Body *body = body_at(workspace->world, workspace->slot_bodies[slot]);
  if (workspace->substep_index == 0)
    workspace->zone_slots[slot] = (ZoneSlot){workspace->velocity_deltas[slot], workspace->dampings[slot], false};
  *visitor = (Visitor){workspace,
                       body,
                       slot,
                       zones->visits.items + zones->visit_ends.items[body->awake_index],
                       zones->visits.items + zones->visit_ends.items[body->awake_index + 1],
                       workspace->delta_positions[slot],
                       .gravity = vec_scale(workspace->world->settings.gravity, body->gravity_scale),
                       .acceleration = {0, 0},
                       .angular_acceleration = 0,
                       .drag_rate = 0,
                       .varies = false};
  return visitor->first < visitor->end;
}

static void add_fields(Visitor *visitor) {
  for (const ZoneVisit *visit = visitor->first; visit < visitor->end; visit++)
    if (visit->feels_field) add_field(visitor, (MetZone[]){meet(visitor, *visit)});
}

static void add_fluids(Visitor *visitor) {
  const Zone *zones = visitor->workspace->world->rules.zones.items;
  for (const ZoneVisit *visit = visitor->first; visit < visitor->end; visit++)
    if (zones[visit->zone].has_fluid) add_fluid(visitor, (MetZone[]){meet(visitor, *visit)});
}

static void finish_visitor(const Workspace *workspace, const Visitor *visitor) {
  ZoneSlot *own = &workspace->zone_slots[visitor->slot];
  double substep = workspace->substep, fastest = 2 * workspace->world->settings.max_speed;
  double kept = visitor->drag_rate > 0 ? 1 / (1 + substep * visitor->drag_rate) : 1;
  Quad delta = own->velocity_delta, damping = own->damping;
  own->varies = visitor->varies;
  workspace->velocity_deltas[visitor->slot] =
      (Quad){bounded((delta.x + substep * visitor->acceleration.x) * kept, fastest),
             bounded((delta.y + substep * visitor->acceleration.y) * kept, fastest),
             bounded((delta.angular + substep * visitor->angular_acceleration) * kept, 2 * MAX_ANGULAR_SPEED), 0};
  workspace->dampings[visitor->slot] =
      (Quad){(float)(damping.x * kept), (float)(damping.y * kept), (float)(damping.angular * kept), 1};
}

enum { VISITOR_BATCH = 16 };

/* A few bodies go through each stage together, so that their roots and divisions overlap. */
void r2i_apply_zones(void *context, int begin, int end, int worker) {
  (void)worker;
  const Workspace *workspace = context;
  for (int slot = begin; slot < end;) {
    Visitor visitors[VISITOR_BATCH];
    int count = 0;
    for (; slot < end && count < COUNT_OF(visitors); slot++)
      if (workspace->substep_index == 0 || workspace->zone_slots[slot].varies)
        count += start_visitor(workspace, slot, &visitors[count]);
    for (int i = 0; i < count; i++) add_fields(&visitors[i]);
    for (int i = 0; i < count; i++) add_fluids(&visitors[i]);
    for (int i = 0; i < count; i++) finish_visitor(workspace, &visitors[i]);
  }
}
