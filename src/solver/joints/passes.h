/* The passes over a bundle, which are the same for every type of joint. A joint's kernel file includes this last,
   having defined:

     JOINT_KERNEL                      the name that joints.h declares
     TYPE, LOCKS                       its r2_joint_type, and how many of Common.locks it uses
     DRIVE_PARTS                       the parts of the Drive that it has whatever its options are
     Rows                              with the members `common` and `drive`
     prepare_lane(rows, source)        fills one lane of what is its own
     aim(rows, pair, pose)             finds its rows for the current pose
     given(rows)                       its whole Push in this substep, along those rows
     solve(rows, context, pair)        one visit, biased or relaxing
     settle(rows, reach)               ends the step, and returns its error as a distance */
#pragma once

typedef struct Block {
  Rows rows;
  WideVec shortfall_a, shortfall_b; /* the linear parts */
  Wide total_angular;               /* on b, about its anchor */
  Wide total_motor;
} Block;

/* A bare hinge gives no torque, and its impulse does not turn with the bodies, so its Block ends at `drive`. */
ALWAYS_INLINE bool is_bare_hinge(const Block *block) { return TYPE == (int)R2_REVOLUTE && !block->rows.common.parts; }

/* A mouse joint pulls toward a point of the world, whatever its `a` is. */
enum { MOVES_A = TYPE != (int)R2_MOUSE };
enum { ACTS_AT_CENTERS = TYPE == (int)R2_MOTOR };

ALWAYS_INLINE Block *block_of(const Workspace *work, const Bundle *bundle) {
  return (Block *)(void *)(work->rows + bundle->rows);
}

KERNEL_PART StepContext step_context_of(const Workspace *work, bool biased) {
  Softness softness = work->joint_softness;
  return (StepContext){w_all(work->substep),
                       w_all(work->inverse_substep),
                       w_all(softness.bias_rate),
                       w_all(softness.mass_scale),
                       w_all(work->world->settings.tolerances.push_speed),
                       biased};
}

/* ---- The bodies ---- */

KERNEL_PART Wide4 gather_end(const Quad *quads, const Bundle *bundle, int side) {
  if (side == 0 && !MOVES_A) return (Wide4){w_zero(), w_zero(), w_zero(), w_zero()};
  return w_gather(quads, sizeof *quads, bundle->slots[side]);
}

KERNEL_PART Pair read_pair(const Workspace *work, const Bundle *bundle, const Common *common) {
  Wide4 a = gather_end(work->velocities, bundle, 0), b = gather_end(work->velocities, bundle, 1);
  return (Pair){{{a.x, a.y}, a.z, a.w, common->inverse_inertia_a}, {{b.x, b.y}, b.z, b.w, common->inverse_inertia_b}};
}

KERNEL_PART void write_side(const Workspace *work, const int *slots, const Side *side) {
  Wide4 values = {side->velocity.x, side->velocity.y, side->spin, side->inverse_mass};
  w_scatter(work->velocities, sizeof(Quad), slots, values);
}

KERNEL_PART void write_pair(const Workspace *work, const Bundle *bundle, const Pair *pair) {
  if (MOVES_A) write_side(work, bundle->slots[0], &pair->a);
  write_side(work, bundle->slots[1], &pair->b);
}

KERNEL_PART CurrentPose pose_at_start(const Common *common) {
  WideVec separation = wv_add(common->offset, wv_sub(common->arm_b, common->arm_a)), none = {w_zero(), w_zero()};
  return (CurrentPose){common->arm_a, common->arm_b, separation, none, none, {w_all(1), w_zero()}, w_zero(), w_zero()};
}

KERNEL_PART CurrentPose current_pose(const Workspace *work, const Bundle *bundle, const Block *block) {
  const Common *common = &block->rows.common;
  Wide4 a = gather_end(work->poses, bundle, 0), b = gather_end(work->poses, bundle, 1);
  WideVec arm_a = wv_rotate((WideVec){a.z, a.w}, common->arm_a), arm_b = wv_rotate((WideVec){b.z, b.w}, common->arm_b);
  WideVec offset = wv_add(common->offset, (WideVec){w_sub(b.x, a.x), w_sub(b.y, a.y)});
  CurrentPose pose = {arm_a,    arm_b,   wv_add(offset, wv_sub(arm_b, arm_a)), {a.x, a.y}, {b.x, b.y}, {a.z, a.w},
                      w_zero(), w_zero()};
  if (is_bare_hinge(block)) return pose;
  pose.turn_a = gather_end(work->delta_positions, bundle, 0).z;
  pose.turn_b = gather_end(work->delta_positions, bundle, 1).z;
  return pose;
}

/* ---- Prepare ---- */

/* A mouse joint's `a` is the world, with the target for its anchor. */
ALWAYS_INLINE End end_of(const Workspace *work, const Joint *joint, int side, int slot) {
  if (side == 0 && !MOVES_A) return (End){.base = joint->target};
  const InitialPose *initial_pose = &work->initial_poses[slot];
  if (initial_pose->is_static) {
    const Body *body = joint_end(work->world, joint, side);
    if (ACTS_AT_CENTERS) return (End){.base = body->center, .angle = body->angle};
    return (End){.base = to_world(body_frame(body), vec_scale(joint->anchors[side], body->scale)),
                 .angle = body->angle};
  }
  if (ACTS_AT_CENTERS) return (End){.base = initial_pose->center, .angle = initial_pose->angle};
  Vec arm = vec_add(initial_pose->to_origin, rotate(initial_pose->scaled_rotation, joint->anchors[side]));
  return (End){initial_pose->center, arm, initial_pose->angle};
}

ALWAYS_INLINE void prepare_common(Common *common, const Source *source) {
  set_lane_vec(&common->arm_a, source->lane, source->a.arm);
  set_lane_vec(&common->arm_b, source->lane, source->b.arm);
  set_lane_vec(&common->offset, source->lane, vec_sub(source->b.base, source->a.base));
  for (int i = 0; i < LOCKS; i++) prepare_impulse(&common->locks[i], source, source->joint->lock_forces[i]);
}

KERNEL_PART void prepare_lanes(const Workspace *work, const Bundle *bundle, Rows *rows) {
  const Joint *joints = work->world->joints.items;
  unsigned parts = DRIVE_PARTS;
  for (int lane = 0; lane < LANES; lane++) parts |= joints[bundle->members[lane]].parts & JOINT_DRIVES;
  rows->common.parts = parts;
  for (int lane = 0; lane < LANES; lane++) {
    const Joint *joint = &joints[bundle->members[lane]];
    End a = end_of(work, joint, 0, bundle->slots[0][lane]), b = end_of(work, joint, 1, bundle->slots[1][lane]);
    Source source = {work, joint, a, b, lane, parts};
    prepare_common(&rows->common, &source);
    prepare_lane(rows, &source);
  }
}

/* Records lie too far apart for the processor to see them coming. */
KERNEL_PART void prefetch_joints(const Workspace *work, const Bundle *bundle, const Bundle *end, const Block *like) {
  enum { AHEAD = 2 };
  if (end - bundle <= AHEAD) return;
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    const Joint *joint = joint_at(work->world, bundle[AHEAD].members[lane]);
    PREFETCH(joint->anchors);
    if (!is_bare_hinge(like)) PREFETCH(&joint->limits);
  }
}

KERNEL_PART void prepare(const Workspace *work, const Bundle *first, const Bundle *end) {
  for (const Bundle *bundle = first; bundle < end; bundle++) {
    Block *block = block_of(work, bundle);
    Common *common = &block->rows.common;
    prepare_lanes(work, bundle, &block->rows);
    prefetch_joints(work, bundle, end, block);
    Wide4 a = gather_end(work->traits, bundle, 0), b = gather_end(work->traits, bundle, 1);
    common->inverse_inertia_a = a.x;
    common->inverse_inertia_b = b.x;
    common->total = (WideVec){w_zero(), w_zero()};
    if (!is_bare_hinge(block)) {
      const Tolerances *tolerances = &work->world->settings.tolerances;
      block->total_angular = block->total_motor = w_zero();
      block->rows.drive.push_spin =
          w_div(w_all(tolerances->push_speed), w_max(w_max(a.y, b.y), w_all(tolerances->slop)));
    }
    Pair pair = read_pair(work, bundle, common);
    CurrentPose pose = pose_at_start(common);
    aim(&block->rows, &pair, &pose);
  }
}

/* ---- The substeps ---- */

KERNEL_PART void warm(const Workspace *work, const Bundle *first, const Bundle *end) {
  for (const Bundle *bundle = first; bundle < end; bundle++) {
    const Block *block = block_of(work, bundle);
    const Common *common = &block->rows.common;
    Pair pair = read_pair(work, bundle, common);
    if (work->substep_index == 0)
      apply(&pair, given(&block->rows));
    else if (is_bare_hinge(block))
      apply_angular(&pair, common->shortfall_a, common->shortfall_b);
    else
      apply(&pair, (Push){block->shortfall_a, block->shortfall_b, common->shortfall_a, common->shortfall_b});
    write_pair(work, bundle, &pair);
  }
}

KERNEL_PART void solve_biased(const Workspace *work, const Bundle *first, const Bundle *end) {
  StepContext context = step_context_of(work, true);
  for (const Bundle *bundle = first; bundle < end; bundle++) {
    Rows *rows = &block_of(work, bundle)->rows;
    Pair pair = read_pair(work, bundle, &rows->common);
    solve(rows, &context, &pair);
    write_pair(work, bundle, &pair);
  }
}

/* Whether a body turns so fast that its rows mean little a substep later, and keeping its impulses as they swing round
   would spin it faster still. */
KERNEL_PART Mask is_running_away(const StepContext *context, const Side *side, Wide shortfall) {
  Wide most = w_mul(w_all(0.1F), context->inverse_substep);
  return w_greater(w_min(w_abs(side->spin), w_abs(w_mul(shortfall, side->inverse_inertia))), most);
}

KERNEL_PART void clear_where(Mask lanes, Wide *value) { *value = w_select(lanes, w_zero(), *value); }

/* Takes back what those lanes gave in this substep, so that they start cold. */
KERNEL_PART void withdraw(Rows *rows, Pair *pair, Push gave, Mask lanes) {
  unsigned parts = rows->common.parts;
  for (int i = 0; i < LOCKS; i++) clear_where(lanes, &rows->common.locks[i]);
  if (parts & R2_JOINT_LIMITS) clear_where(lanes, &rows->drive.limit.impulse);
  if (parts & R2_JOINT_MOTOR) clear_where(lanes, &rows->drive.motor.impulse);
  if (parts & R2_JOINT_SPRING) clear_where(lanes, &rows->drive.spring.impulse);
  apply(pair, push_difference(push_unless(lanes, gave), gave));
}

/* The bodies have just moved. The rows found now also serve the next substep's warm and biased passes. */
KERNEL_PART void aim_anew(Block *block, const StepContext *context, Pair *pair, const CurrentPose *pose) {
  Push before = given(&block->rows);
  aim(&block->rows, pair, pose);
  Push shortfall = push_difference(given(&block->rows), before);
  Mask runaways = m_or(is_running_away(context, &pair->a, shortfall.angular_a),
                       is_running_away(context, &pair->b, shortfall.angular_b));
  if (m_bits(runaways)) {
    withdraw(&block->rows, pair, before, runaways);
    shortfall = push_unless(runaways, shortfall);
  }
  block->rows.common.shortfall_a = shortfall.angular_a;
  block->rows.common.shortfall_b = shortfall.angular_b;
  if (is_bare_hinge(block)) return;
  block->shortfall_a = shortfall.linear_a;
  block->shortfall_b = shortfall.linear_b;
}

KERNEL_PART void add_to_total(Block *block, const CurrentPose *pose) {
  Push push = given(&block->rows);
  block->rows.common.total = wv_add(block->rows.common.total, push.linear_b);
  if (is_bare_hinge(block)) return;
  if (block->rows.common.parts & R2_JOINT_MOTOR)
    block->total_motor = w_add(block->total_motor, block->rows.drive.motor.impulse);
  block->total_angular = w_add(block->total_angular, w_sub(push.angular_b, wv_cross(pose->arm_b, push.linear_b)));
}

KERNEL_PART void relax(const Workspace *work, const Bundle *first, const Bundle *end) {
  StepContext context = step_context_of(work, false);
  for (const Bundle *bundle = first; bundle < end; bundle++) {
    Block *block = block_of(work, bundle);
    CurrentPose pose = current_pose(work, bundle, block);
    Pair pair = read_pair(work, bundle, &block->rows.common);
    aim_anew(block, &context, &pair, &pose);
    solve(&block->rows, &context, &pair);
    write_pair(work, bundle, &pair);
    add_to_total(block, &pose);
  }
}

/* ---- Store ---- */

KERNEL_PART void store_field(Joint *const *joints, size_t offset, Wide values) {
  values = w_zero_unless_between(values, MIN_STORED, MAX_STORED);
  UNROLL for (int lane = 0; lane < LANES; lane++) * (float *)((char *)joints[lane] + offset) = get_lane(&values, lane);
}

/* Stores how far the joints have opened, and marks those where that is more than is tolerated. */
KERNEL_PART void store_strain(const Workspace *work, const Bundle *bundle, Joint *const *joints, Rows *rows) {
  Wide4 a = gather_end(work->traits, bundle, 0), b = gather_end(work->traits, bundle, 1);
  Wide strain =
      w_mul(settle(rows, w_max(a.y, b.y)), w_all(1 / (JOINT_TOLERANCE * work->world->settings.tolerances.slop)));
  store_field(joints, offsetof(Joint, strain), strain);
  unsigned lanes = m_bits(w_greater(strain, w_max(a.z, b.z)));
  if (lanes) atomic_store_explicit(&work->world->may_have_strained_joints, true, memory_order_relaxed);
  for (; lanes; lanes &= lanes - 1) joints[lowest_bit(lanes)]->is_strained = true;
}

KERNEL_PART void store_warm_starts(Joint *const *joints, const Rows *rows, Wide rate) {
  const Drive *drive = &rows->drive;
  unsigned parts = rows->common.parts;
  for (int i = 0; i < LOCKS; i++)
    store_field(joints, offsetof(Joint, lock_forces) + i * sizeof(float), w_mul(rows->common.locks[i], rate));
  if (parts & R2_JOINT_LIMITS) store_field(joints, offsetof(Joint, limit_force), w_mul(drive->limit.impulse, rate));
  if (parts & R2_JOINT_MOTOR) store_field(joints, offsetof(Joint, motor_force), w_mul(drive->motor.impulse, rate));
  if (parts & R2_JOINT_SPRING) store_field(joints, offsetof(Joint, spring_force), w_mul(drive->spring.impulse, rate));
}

KERNEL_PART void store(const Workspace *work, const Bundle *first, const Bundle *end) {
  StepContext context = step_context_of(work, false);
  Wide step_rate = w_all(work->inverse_substep / (float)work->group->substeps);
  for (const Bundle *bundle = first; bundle < end; bundle++) {
    Block *block = block_of(work, bundle);
    prefetch_joints(work, bundle, end, block);
    Joint *joints[LANES];
    for (int lane = 0; lane < LANES; lane++) joints[lane] = joint_at(work->world, bundle->members[lane]);
    store_strain(work, bundle, joints, &block->rows);
    store_warm_starts(joints, &block->rows, context.inverse_substep);
    if (block->rows.common.parts & R2_JOINT_MOTOR)
      store_field(joints, offsetof(Joint, motor_effort), w_mul(block->total_motor, step_rate));
    store_field(joints, offsetof(Joint, reaction_x), w_mul(block->rows.common.total.x, step_rate));
    store_field(joints, offsetof(Joint, reaction_y), w_mul(block->rows.common.total.y, step_rate));
    store_field(joints, offsetof(Joint, reaction_torque),
                is_bare_hinge(block) ? w_zero() : w_mul(block->total_angular, step_rate));
  }
}

static void run(const Workspace *shared, const Bundle *first, const Bundle *end, Pass pass) {
  const Workspace own = *shared, *work = &own; /* no store can alias a copy */
  switch (pass) {
  case PASS_PREPARE: prepare(work, first, end); break;
  case PASS_WARM: warm(work, first, end); break;
  case PASS_BIASED: solve_biased(work, first, end); break;
  case PASS_RELAX: relax(work, first, end); break;
  case PASS_STORE: store(work, first, end); break;
  }
}

JointKernel KERNEL(JOINT_KERNEL)(void) {
  size_t undriven = TYPE == (int)R2_REVOLUTE ? offsetof(Block, rows.drive) : sizeof(Block);
  return (JointKernel){(sizeof(Block) - 1) / sizeof(Lanes) + 1, (int)((undriven - 1) / sizeof(Lanes) + 1), run};
}
