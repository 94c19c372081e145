/* The contact solver: Erin Catto's Soft Step, on rows that stay fixed for the step. The biased pass pushes overlap out
   through a spring; the relax pass takes back the speed that this gave, and does friction.

   A row has a direction n, and for each body a lever r = cross(arm, n). Its speed, and its effective mass, are

     u = dot(v_b - v_a, n) + w_b r_b - w_a r_a        mass = 1 / (1/m_a + 1/m_b + r_a^2 / I_a + r_b^2 / I_b)

   With s the separation and h the substep, each visit replaces the accumulated impulse p:

     biased, s <= 0   p = max(0, mass_scale * (p - mass * (u + max(bias_rate * s, -push_speed))))
     otherwise        p = max(0, p - mass * (u + max(s, 0) / h))
     friction         p = clamp(p - mass * (u - surface_speed), within friction times the points' impulses)

   The relax pass solves a contact's two points together. */
#include "collision/manifold.h"
#include "simd/wide.h"
#include "solver/passes.h"

/* How far ahead the contacts' records are prefetched. */
enum { BUNDLES_AHEAD = 6 };

/* See relax_both. */
#define MIN_INDEPENDENCE 0.02F

/* Eight pairs of bodies. A Wide4 of a body is its velocity x, y and angular, then its inverse mass. */
typedef struct BodyQuads {
  Wide4 a, b;
} BodyQuads;

typedef struct WideContactRow {
  WideVec direction;
  Wide lever_a, lever_b;
} WideContactRow;

ALWAYS_INLINE ContactLanes *lanes_of(const Workspace *workspace, const Bundle *bundle) {
  return (ContactLanes *)(workspace->rows + bundle->rows);
}

ALWAYS_INLINE BodyQuads gather_pair(const Quad *quads, const Bundle *bundle) {
  return (BodyQuads){w_gather(quads, sizeof *quads, bundle->slots[0]),
                     w_gather(quads, sizeof *quads, bundle->slots[1])};
}

ALWAYS_INLINE WideContactRow normal_row(const ContactLanes *lanes, int point) {
  return (WideContactRow){{w_get(&lanes->normal_x), w_get(&lanes->normal_y)},
                          w_get(&lanes->points[point].lever_a),
                          w_get(&lanes->points[point].lever_b)};
}

ALWAYS_INLINE WideContactRow tangent_row(const ContactLanes *lanes) {
  return (WideContactRow){{w_get(&lanes->normal_y), w_neg(w_get(&lanes->normal_x))},
                          w_get(&lanes->tangent_lever_a),
                          w_get(&lanes->tangent_lever_b)};
}

/* How fast, or how far, b's point moves from a's. */
ALWAYS_INLINE Wide along(WideContactRow row, const BodyQuads *pair) {
  WideVec linear = {w_sub(pair->b.x, pair->a.x), w_sub(pair->b.y, pair->a.y)};
  return w_add(wv_dot(linear, row.direction), w_sub(w_mul(pair->b.z, row.lever_b), w_mul(pair->a.z, row.lever_a)));
}

ALWAYS_INLINE void turn(const ContactLanes *lanes, BodyQuads *pair, Wide lever_a, Wide lever_b, Wide impulse) {
  pair->a.z = w_sub_mul(pair->a.z, w_mul(w_get(&lanes->inverse_inertia_a), lever_a), impulse);
  pair->b.z = w_add_mul(pair->b.z, w_mul(w_get(&lanes->inverse_inertia_b), lever_b), impulse);
}

ALWAYS_INLINE void push(BodyQuads *pair, WideVec direction, Wide impulse) {
  WideVec linear = wv_scale(direction, impulse);
  pair->a.x = w_sub_mul(pair->a.x, pair->a.w, linear.x);
  pair->a.y = w_sub_mul(pair->a.y, pair->a.w, linear.y);
  pair->b.x = w_add_mul(pair->b.x, pair->b.w, linear.x);
  pair->b.y = w_add_mul(pair->b.y, pair->b.w, linear.y);
}

ALWAYS_INLINE void apply(const ContactLanes *lanes, WideContactRow row, BodyQuads *pair, Wide impulse) {
  push(pair, row.direction, impulse);
  turn(lanes, pair, row.lever_a, row.lever_b, impulse);
}

/* Stores a row's new accumulated impulse, and returns the change. */
ALWAYS_INLINE Wide replace(Lanes *accumulated, Wide impulse) {
  Wide change = w_sub(impulse, w_get(accumulated));
  w_put(accumulated, impulse);
  return change;
}

ALWAYS_INLINE int points_in(int kind) { return kind == BUNDLE_ONE_POINT ? 1 : 2; }

ALWAYS_INLINE void warm(ContactLanes *lanes, BodyQuads *pair, int kind) {
  UNROLL for (int i = 0; i < points_in(kind); i++)
      apply(lanes, normal_row(lanes, i), pair, w_get(&lanes->points[i].impulse));
  apply(lanes, tangent_row(lanes), pair, w_get(&lanes->friction_impulse));
  if (kind == BUNDLE_RICH) turn(lanes, pair, w_all(1), w_all(1), w_get(&lanes->rolling_impulse));
}

ALWAYS_INLINE Mask both_dynamic(const BodyQuads *pair) { return w_positive(w_min(pair->a.w, pair->b.w)); }

ALWAYS_INLINE void push_apart(const Workspace *workspace, ContactLanes *lanes, BodyQuads *pair, const Wide *separations,
                              int kind) {
  Mask dynamic = both_dynamic(pair);
  Wide bias_rate =
      w_select(dynamic, w_all(workspace->contact_softness.bias_rate), w_all(workspace->fixed_softness.bias_rate));
  Wide soft_mass_scale =
      w_select(dynamic, w_all(workspace->contact_softness.mass_scale), w_all(workspace->fixed_softness.mass_scale));
  Wide fastest = w_all(-workspace->world->settings.tolerances.push_speed);
  UNROLL for (int i = 0; i < points_in(kind); i++) {
    PointLanes *point = &lanes->points[i];
    WideContactRow row = normal_row(lanes, i);
    /* At a positive separation the row is rigid, and allows just the speed that closes it. */
    Wide separation = separations[i];
    Mask apart = w_positive(separation);
    Wide bias = w_max(w_mul(separation, w_select(apart, w_all(workspace->inverse_substep), bias_rate)), fastest);
    Wide mass_scale = w_select(apart, w_all(1), soft_mass_scale), mass = w_mul(mass_scale, w_get(&point->mass));
    Wide at_rest = w_sub_mul(w_mul(mass_scale, w_get(&point->impulse)), mass, bias);
    apply(lanes, row, pair, replace(&point->impulse, w_max(w_sub_mul(at_rest, mass, along(row, pair)), w_zero())));
  }
}

ALWAYS_INLINE Wide limited(const Lanes *accumulated, const Lanes *mass, Wide speed, Wide limit) {
  return w_clamp(w_sub_mul(w_get(accumulated), w_get(mass), speed), w_neg(limit), limit);
}

/* A point in the relax pass. Its impulse is `impulse - mass * speed`, or 0 if that is less. */
typedef struct RelaxedPoint {
  WideContactRow row;
  Wide mass, impulse, speed;
} RelaxedPoint;

ALWAYS_INLINE RelaxedPoint relaxed_point(const Workspace *workspace, const ContactLanes *lanes, const BodyQuads *pair,
                                         Wide separation, int index) {
  const PointLanes *point = &lanes->points[index];
  WideContactRow row = normal_row(lanes, index);
  Wide impulse = w_get(&point->impulse);
  /* A point that has not met yet is left to the next substep: braking it now would take the speed from its bounce. */
  Mask waits = m_and(w_positive(separation), w_less(impulse, w_all(MIN_STORED)));
  return (RelaxedPoint){row, w_select(waits, w_zero(), w_get(&point->mass)), impulse,
                        w_add_mul(along(row, pair), w_max(separation, w_zero()), w_all(workspace->inverse_substep))};
}

ALWAYS_INLINE Wide change_for(const RelaxedPoint *point, Wide speed) {
  return w_max(w_neg(w_mul(point->mass, speed)), w_neg(point->impulse));
}

/* Taken in turn, the second point would undo a part of the first, and overlap would leave a spin behind. With k the
   speed that a unit impulse at one gives the other, the two together need

     change_1 = -mass_1 (u_1 - k mass_0 u_0) / (1 - k^2 mass_0 mass_1)

   The first point allows for that change, and the second then answers the first. Where the two points are nearly one,
   the divisor is held up, and the result is nearly that of taking them in turn. */
ALWAYS_INLINE void relax_both(const ContactLanes *lanes, const BodyQuads *pair, const RelaxedPoint *points,
                              Wide *changes) {
  const RelaxedPoint *first = &points[0], *second = &points[1];
  Wide turning_a = w_mul(w_mul(w_get(&lanes->inverse_inertia_a), first->row.lever_a), second->row.lever_a);
  Wide turning_b = w_mul(w_mul(w_get(&lanes->inverse_inertia_b), first->row.lever_b), second->row.lever_b);
  Wide coupling = w_add(w_add(pair->a.w, pair->b.w), w_add(turning_a, turning_b)), share = w_mul(coupling, first->mass);
  Wide divisor = w_max(w_sub_mul(w_all(1), share, w_mul(coupling, second->mass)), w_all(MIN_INDEPENDENCE));
  Wide foreseen = change_for(second, w_div(w_sub_mul(second->speed, share, first->speed), divisor));
  changes[0] = change_for(first, w_add_mul(first->speed, coupling, foreseen));
  changes[1] = change_for(second, w_add_mul(second->speed, coupling, changes[0]));
}

ALWAYS_INLINE void relax(const Workspace *workspace, ContactLanes *lanes, BodyQuads *pair, const Wide *separations,
                         int kind) {
  RelaxedPoint points[2];
  Wide changes[2], normal_impulse = w_zero(), change = w_zero();
  UNROLL for (int i = 0; i < points_in(kind); i++) points[i] = relaxed_point(workspace, lanes, pair, separations[i], i);
  if (points_in(kind) == 2)
    relax_both(lanes, pair, points, changes);
  else
    changes[0] = change_for(&points[0], points[0].speed);
  UNROLL for (int i = 0; i < points_in(kind); i++) {
    Wide impulse = w_add(points[i].impulse, changes[i]);
    w_put(&lanes->points[i].impulse, impulse);
    turn(lanes, pair, points[i].row.lever_a, points[i].row.lever_b, changes[i]);
    normal_impulse = i ? w_add(normal_impulse, impulse) : impulse;
    change = i ? w_add(change, changes[i]) : changes[i];
  }
  push(pair, points[0].row.direction, change);
  w_put(&lanes->total_impulse, w_add(w_get(&lanes->total_impulse), normal_impulse));
  WideContactRow row = tangent_row(lanes);
  Wide slip = along(row, pair);
  if (kind == BUNDLE_RICH) slip = w_sub(slip, w_get(&lanes->surface_speed));
  Wide friction =
      limited(&lanes->friction_impulse, &lanes->tangent_mass, slip, w_mul(w_get(&lanes->friction), normal_impulse));
  apply(lanes, row, pair, replace(&lanes->friction_impulse, friction));
  if (kind != BUNDLE_RICH) return;
  Wide rolling = limited(&lanes->rolling_impulse, &lanes->rolling_mass, w_sub(pair->b.z, pair->a.z),
                         w_mul(w_get(&lanes->rolling_lever), normal_impulse));
  turn(lanes, pair, w_all(1), w_all(1), replace(&lanes->rolling_impulse, rolling));
}

KERNEL_PART void solve(const Workspace *workspace, const Bundle *bundle, Pass pass, int kind) {
  ContactLanes *lanes = lanes_of(workspace, bundle);
  Wide separations[2] = {w_zero(), w_zero()};
  UNROLL for (int i = 0; i < points_in(kind); i++) separations[i] = w_get(&lanes->points[i].separation);
  /* The biased pass reuses the separations that the relax pass found, unless bodies have been rewound since. */
  if (pass == PASS_RELAX || (pass == PASS_BIASED && workspace->has_rewound)) {
    BodyQuads substep_deltas = gather_pair(pass == PASS_RELAX ? workspace->substep_deltas : workspace->rewinds, bundle);
    UNROLL for (int i = 0; i < points_in(kind); i++) {
      separations[i] = w_add(separations[i], along(normal_row(lanes, i), &substep_deltas));
      if (pass == PASS_RELAX) w_put(&lanes->points[i].separation, separations[i]);
    }
  }
  BodyQuads pair = gather_pair(workspace->velocities, bundle);
  if (pass == PASS_WARM) warm(lanes, &pair, kind);
  if (pass == PASS_BIASED) push_apart(workspace, lanes, &pair, separations, kind);
  if (pass == PASS_RELAX) relax(workspace, lanes, &pair, separations, kind);
  w_scatter(workspace->velocities, sizeof(Quad), bundle->slots[0], pair.a);
  w_scatter(workspace->velocities, sizeof(Quad), bundle->slots[1], pair.b);
}

#define GATHER_ROWS(workspace, bundle, field) \
  w_gather(&rows_at((workspace)->world, 0)->field, sizeof(ContactData), (bundle)->members)
#define SCATTER_ROWS(workspace, bundle, field, ...) \
  w_scatter(&rows_at((workspace)->world, 0)->field, sizeof(ContactData), (bundle)->members, __VA_ARGS__)

ALWAYS_INLINE Wide row_mass(const ContactLanes *lanes, Wide inverse_masses, WideContactRow row) {
  Wide turning_a = w_mul(w_mul(w_get(&lanes->inverse_inertia_a), row.lever_a), row.lever_a);
  Wide turning_b = w_mul(w_mul(w_get(&lanes->inverse_inertia_b), row.lever_b), row.lever_b);
  return w_inverse_or_zero(w_add(inverse_masses, w_add(turning_a, turning_b)));
}

static void prepare_rich(const Workspace *workspace, const Bundle *bundle, ContactLanes *lanes) {
  const r2_world *world = workspace->world;
  for (int lane = 0; lane < LANES; lane++) {
    int contact = bundle->members[lane];
    lanes->surface_speed.lane[lane] = (float)contact_surface_speed(world, contact);
    lanes->rolling_lever.lane[lane] = (float)rolling_lever(world, contact);
    lanes->rolling_impulse.lane[lane] = link_at(world, contact)->rolling_torque * warm_start_time(workspace);
  }
  w_put(&lanes->rolling_mass,
        w_inverse_or_zero(w_add(w_get(&lanes->inverse_inertia_a), w_get(&lanes->inverse_inertia_b))));
}

/* The lanes with a point that may close faster than the bounce threshold, allowing for a step of gravity and for
   rounding. */
ALWAYS_INLINE unsigned approaching_lanes(const Workspace *workspace, const ContactLanes *lanes, const BodyQuads *pair,
                                         int kind) {
  const Settings *settings = &workspace->world->settings;
  double dt = workspace->solver->dt;
  unsigned bits = 0;
  UNROLL for (int i = 0; i < points_in(kind); i++) {
    Wide speed = w_sub(w_all((float)(vec_length(settings->gravity) * dt)), along(normal_row(lanes, i), pair));
    bits |=
        m_bits(m_and(w_greater(speed, w_all(workspace->solver->strain_scale.bounce_threshold)),
                     w_less(w_get(&lanes->points[i].separation), w_mul(speed, w_all((float)(IMPACT_HORIZON * dt))))));
  }
  return bits;
}

KERNEL_PART void prepare(const Workspace *workspace, Bundle *bundle, int kind) {
  ContactLanes *lanes = lanes_of(workspace, bundle);
  BodyQuads pair = gather_pair(workspace->velocities, bundle), traits = gather_pair(workspace->traits, bundle);
  Wide inverse_masses = w_add(pair.a.w, pair.b.w), substep = w_all(warm_start_time(workspace));
  w_put(&lanes->inverse_inertia_a, traits.a.x);
  w_put(&lanes->inverse_inertia_b, traits.b.x);
  Wide4 frame = GATHER_ROWS(workspace, bundle, normal_x), rest = GATHER_ROWS(workspace, bundle, friction_force);
  w_put(&lanes->normal_x, frame.x);
  w_put(&lanes->normal_y, frame.y);
  w_put(&lanes->tangent_lever_a, frame.z);
  w_put(&lanes->tangent_lever_b, frame.w);
  w_put(&lanes->tangent_mass, row_mass(lanes, inverse_masses, tangent_row(lanes)));
  w_put(&lanes->friction, rest.w);
  w_put(&lanes->friction_impulse, w_mul(rest.x, substep));
  w_put(&lanes->total_impulse, w_zero());
  Wide4 levers = GATHER_ROWS(workspace, bundle, normal_levers), state = GATHER_ROWS(workspace, bundle, separations);
  UNROLL for (int i = 0; i < points_in(kind); i++) {
    PointLanes *point = &lanes->points[i];
    w_put(&point->lever_a, i ? levers.z : levers.x);
    w_put(&point->lever_b, i ? levers.w : levers.y);
    w_put(&point->impulse, w_mul(i ? state.w : state.z, substep));
    /* A point that does not exist has no mass, and so does nothing. */
    Wide separation = i ? state.y : state.x, mass = row_mass(lanes, inverse_masses, normal_row(lanes, i));
    Mask exists = w_less(separation, w_all(NO_SEPARATION));
    w_put(&point->separation, i ? w_select(exists, separation, w_all(R2_MAX_SIZE)) : separation);
    w_put(&point->mass, i ? w_select(exists, mass, w_zero()) : mass);
  }
  if (kind == BUNDLE_RICH) prepare_rich(workspace, bundle, lanes);
  if (!workspace->group->has_bouncy) return;
  bundle->approaching = (uint8_t)(approaching_lanes(workspace, lanes, &pair, kind) & ((1U << bundle->count) - 1));
  for (int lane = 0; lane < bundle->count; lane++) rows_at(workspace->world, bundle->members[lane])->impulse = 0;
}

/* See storable.h. The sign of a zero would depend on the kind of bundle that a contact happens to be in. */
ALWAYS_INLINE Wide kept(Wide value) { return w_zero_unless_between(value, MIN_STORED, MAX_STORED); }

static void flag_lanes(const Workspace *workspace, const Bundle *bundle, unsigned lanes, unsigned flag) {
  for (; lanes; lanes &= lanes - 1) tag_at(workspace->world, bundle->members[lowest_bit(lanes)])->flags |= flag;
}

/* The lanes with a point whose load, and not only a passing overlap, sinks it by more than is tolerated. */
ALWAYS_INLINE unsigned strained_lanes(const Workspace *workspace, const ContactLanes *lanes, const BodyQuads *traits,
                                      int kind) {
  Wide limit =
      w_mul(w_max(traits->a.z, traits->b.z), w_all(CONTACT_TOLERANCE * workspace->world->settings.tolerances.slop));
  double omega = 2 * PI * workspace->contact_hertz;
  Wide impulse_per_mass = w_mul(limit, w_all((float)(omega * omega * workspace->substep)));
  unsigned bits = 0;
  UNROLL for (int i = 0; i < points_in(kind); i++) {
    const PointLanes *point = &lanes->points[i];
    bits |= m_bits(m_and(w_less(w_get(&point->separation), w_neg(limit)),
                         w_greater(w_get(&point->impulse), w_mul(w_get(&point->mass), impulse_per_mass))));
  }
  return bits;
}

KERNEL_PART void store(const Workspace *workspace, const Bundle *bundle, int kind) {
  ContactLanes *lanes = lanes_of(workspace, bundle);
  Wide rate = w_all(workspace->inverse_substep);
  Wide4 state = {kept(w_get(&lanes->points[0].separation)), w_all(NO_SEPARATION),
                 kept(w_mul(w_get(&lanes->points[0].impulse), rate)), w_zero()};
  if (points_in(kind) == 2) {
    state.y = w_select(w_positive(w_get(&lanes->points[1].mass)), kept(w_get(&lanes->points[1].separation)), state.y);
    state.w = kept(w_mul(w_get(&lanes->points[1].impulse), rate));
  }
  SCATTER_ROWS(workspace, bundle, separations, state);

  BodyQuads delta_positions = gather_pair(workspace->delta_positions, bundle),
            traits = gather_pair(workspace->traits, bundle);
  Wide delta = w_add(w_abs(w_sub(delta_positions.b.x, delta_positions.a.x)),
                     w_abs(w_sub(delta_positions.b.y, delta_positions.a.y)));
  Wide turning = w_add(w_mul(w_abs(delta_positions.a.z), traits.a.y), w_mul(w_abs(delta_positions.b.z), traits.b.y));
  Wide4 rest = GATHER_ROWS(workspace, bundle, friction_force);
  rest.x = kept(w_mul(w_get(&lanes->friction_impulse), rate));
  /* Impacts have left their impulses in the record. */
  rest.y = kept(w_add(w_get(&lanes->total_impulse), workspace->group->has_bouncy ? rest.y : w_zero()));
  Wide motion = w_add(delta, turning);
  if (points_in(kind) == 2) {
    Wide sliding = w_abs(along(tangent_row(lanes), &delta_positions));
    motion = w_select(w_less(state.y, w_all(NO_SEPARATION)),
                      w_max(sliding, w_mul(motion, w_all(TWO_POINT_MOTION_SHARE))), motion);
  }
  rest.z = w_max(w_sub(rest.z, motion), w_zero());
  SCATTER_ROWS(workspace, bundle, friction_force, rest);
  Mask has_parted = w_greater(w_min(state.x, state.y), w_all(workspace->world->settings.tolerances.margin));
  flag_lanes(workspace, bundle, m_bits(m_or(w_less_equal(rest.z, w_zero()), has_parted)), CONTACT_STALE);
  flag_lanes(workspace, bundle, strained_lanes(workspace, lanes, &traits, kind), CONTACT_STRAINED);
  if (kind != BUNDLE_RICH) return;
  w_put(&lanes->rolling_impulse, kept(w_mul(w_get(&lanes->rolling_impulse), rate)));
  for (int lane = 0; lane < bundle->count; lane++)
    link_at(workspace->world, bundle->members[lane])->rolling_torque = lanes->rolling_impulse.lane[lane];
}

ALWAYS_INLINE void prefetch_rows(const Workspace *workspace, const Bundle *bundle) {
  if (bundle->kind >= BUNDLE_JOINTS || !is_worth_prefetching(&workspace->world->proxies)) return;
  UNROLL for (int lane = 0; lane < LANES; lane++) PREFETCH(rows_at(workspace->world, bundle->members[lane]));
}

ALWAYS_INLINE Bundle *pass_over_kind(const Workspace *workspace, Pass pass, int kind, Bundle *bundle,
                                     const Bundle *end) {
  for (; bundle < end && bundle->kind == kind; bundle++) {
    if ((pass == PASS_PREPARE || pass == PASS_STORE) && end - bundle > BUNDLES_AHEAD)
      prefetch_rows(workspace, bundle + BUNDLES_AHEAD);
    if (pass == PASS_PREPARE)
      prepare(workspace, bundle, kind);
    else if (pass == PASS_STORE)
      store(workspace, bundle, kind);
    else if (pass != PASS_WARM || workspace->substep_index == 0)
      solve(workspace, bundle, pass, kind);
  }
  return bundle;
}

/* The constants make the compiler write a loop of its own for each pass and kind. */
ALWAYS_INLINE Bundle *pass_over_kinds(const Workspace *workspace, Pass pass, Bundle *bundle, const Bundle *end) {
  while (bundle < end && bundle->kind < BUNDLE_JOINTS) {
    bundle = pass_over_kind(workspace, pass, BUNDLE_RICH, bundle, end);
    bundle = pass_over_kind(workspace, pass, BUNDLE_TWO_POINTS, bundle, end);
    bundle = pass_over_kind(workspace, pass, BUNDLE_ONE_POINT, bundle, end);
  }
  return bundle;
}

Bundle *KERNEL(r2i_pass_over_contacts)(const Workspace *workspace, Pass pass, Bundle *first, const Bundle *end) {
  const Workspace own = *workspace; /* which no store can alias */
  switch (pass) {
  case PASS_PREPARE: return pass_over_kinds(&own, PASS_PREPARE, first, end);
  case PASS_WARM: return pass_over_kinds(&own, PASS_WARM, first, end);
  case PASS_BIASED: return pass_over_kinds(&own, PASS_BIASED, first, end);
  case PASS_RELAX: return pass_over_kinds(&own, PASS_RELAX, first, end);
  default: return pass_over_kinds(&own, PASS_STORE, first, end);
  }
}
