/* Joints as rows of the direct solver: locks, limits, motors and springs along their axes, as the table of
   kinds says. */
#include "base/trig.h"
#include "solver/direct/joint_axes.h"
#include "solver/motors.h"
#include "solver/springs.h"

/* ---- Preparing ---- */

/* One joint on its way into rows. */
typedef struct RowMaker {
  const Workspace *workspace;
  Cluster *cluster;
  Member *member;
  JointFrame *frame;
  Axis axes[MAX_AXES];
  double extent; /* see joint_extent; 0 until a row needs it */
} RowMaker;

/* Its position is sign * (the axis's - zero). `force` is the last one along the axis. */
static DirectRow *add_row(RowMaker *maker, RowKind kind, int role, int axis, int sign, double zero, double force) {
  int place = maker->member->row_count++;
  maker->frame->axes[place] = (uint8_t)axis;
  maker->frame->roles[place] = (uint8_t)role;
  maker->frame->signs[place] = (int8_t)sign;
  if (axis == ANGLE && maker->extent == 0) maker->extent = joint_extent(maker->workspace->world, maker->frame->joint);
  const Twist *jacobian = maker->axes[axis].jacobian;
  double inverse_mass = inverse_mass_between(maker->cluster, maker->member->nodes, jacobian, jacobian);
  double load = sign * force * maker->workspace->substep;
  DirectRow *row = &maker->cluster->rows[maker->cluster->row_count++];
  *row = (DirectRow){.nodes = {maker->member->nodes[0], maker->member->nodes[1]},
                     .block = maker->member->block,
                     .kind = (uint8_t)kind,
                     .load_state = kind != ROW_STOP || load > 0 ? ROW_ACTIVE : ROW_AT_LOW,
                     .origin = -sign * zero,
                     .unit = axis == ANGLE ? maker->extent : 1,
                     .mass = inverse_mass > 0 ? 1 / inverse_mass : 0,
                     .load = kind == ROW_STOP ? max_d(load, 0) : load};
  return row;
}

/* What moves along an axis while the joint's locks hold: each lock is taken out of it in turn (Gram and Schmidt). */
static double free_mass(const RowMaker *maker, const JointKind *kind, int lock_count, int axis) {
  Twist basis[MAX_AXES + 1][2];
  double inverse_masses[MAX_AXES + 1];
  for (int i = 0; i <= lock_count; i++) {
    for (int side = 0; side < 2; side++)
      basis[i][side] = maker->axes[i < lock_count ? kind->locks[i] : axis].jacobian[side];
    for (int j = 0; j < i; j++) {
      double share = inverse_mass_between(maker->cluster, maker->member->nodes, basis[i], basis[j]) / inverse_masses[j];
      for (int side = 0; side < 2; side++) basis[i][side] = twist_add_scaled(basis[i][side], basis[j][side], -share);
    }
    inverse_masses[i] =
        max_d(inverse_mass_between(maker->cluster, maker->member->nodes, basis[i], basis[i]), 1 / UNYIELDING);
  }
  return 1 / inverse_masses[lock_count];
}

/* The same spring as spring_impulse in joints/drive.h, which explains it. */
static void add_spring(RowMaker *maker, const JointKind *kind, int lock_count, double rest) {
  const Joint *joint = maker->frame->joint;
  const r2_world *world = maker->workspace->world;
  const Body *a = joint_end(world, joint, 0), *b = joint_end(world, joint, 1);
  double substep = maker->workspace->substep, mass = free_mass(maker, kind, lock_count, kind->free_axis);
  double inverse_mass = kind->free_axis == ANGLE ? (double)a->inverse_inertia + b->inverse_inertia
                                                 : (double)a->inverse_mass + b->inverse_mass;
  SpringRates rates = spring_rates(&joint->spring, inverse_mass, substep);
  double stiffest = PI * PI / 4 * mass / substep, implicit = substep * min_d(rates.stiffness, 8 * stiffest);
  DirectRow *row = add_row(maker, ROW_SPRING, ROLE_SPRING, kind->free_axis, 1,
                           joint->spring.has_target ? joint->spring.target : rest, joint->spring_force);
  row->stiffness = min_d(rates.stiffness, stiffest);
  row->weight = max_d(rates.damping, 4 * implicit / (mass + 4 * implicit) * implicit);
}

/* A mouse joint's spring, or a motor joint's drive. Their bounds and speeds are set in each substep. */
static void add_pull(RowMaker *maker) {
  const Workspace *workspace = maker->workspace;
  const Joint *joint = maker->frame->joint;
  bool is_mouse = joint->type == R2_MOUSE;
  maker->frame->max_impulse = (is_mouse ? mouse_force(workspace->world, joint) : joint->max_force) * workspace->substep;
  for (int axis = 0; axis < 2; axis++) {
    DirectRow *row = add_row(maker, ROW_MOTOR, ROLE_LOCK + axis, axis, 1, 0, joint->lock_forces[axis]);
    if (!is_mouse) continue;
    r2_spring spring = joint->parts & R2_JOINT_SPRING ? joint->spring : rigid_spring(workspace->contact_hertz);
    SpringRates rates = spring_rates(&spring, joint_end(workspace->world, joint, 1)->inverse_mass, workspace->substep);
    row->stiffness = rates.stiffness;
    row->weight = max_d(rates.damping + workspace->substep * rates.stiffness, 1e-24);
  }
}

static void add_motor(RowMaker *maker, int axis) {
  const Joint *joint = maker->frame->joint;
  DirectRow *row = add_row(maker, ROW_MOTOR, ROLE_MOTOR, axis, 1, 0, joint->motor_force);
  row->wanted_speed = motor_speed(maker->workspace->world, joint, maker->workspace->solver->dt);
  row->only_pulls = !motor_pushes(joint);
  row->max_impulse = joint->motor.max_effort * maker->workspace->substep;
  if (fabs(row->load) >= 0.99 * row->max_impulse) row->load_state = row->load > 0 ? ROW_AT_HIGH : ROW_AT_LOW;
}

static void add_gear_over_joints(RowMaker *maker, int joint) {
  const r2_world *world = maker->workspace->world;
  Cluster *cluster = maker->cluster;
  const Joint *gear = maker->frame->joint;
  if (!gear_is_meshed(world, gear)) return;
  JointFrame *geared = &cluster->frames[cluster->frame_count];
  cluster->frame_count += 2;
  for (int side = 0; side < 2; side++)
    geared[side] = r2i_joint_frame(world, joint_at(world, gear->geared[side]), maker->workspace->solver->dt);
  maker->frame->geared = geared;
  r2i_find_axes(cluster, joint, 0, (EndPose[2]){0}, maker->axes);
  DirectRow *row = add_row(maker, ROW_LOCK, ROLE_LOCK, ANGLE, 1, 0, gear->lock_forces[0]);
  DirectRow *rest = add_row(maker, ROW_SPRING, ROLE_DAMPER, CARRIERS, 1, 0, 0);
  row->continues = true;
  if (geared[1].joint->type == R2_PRISMATIC) row->unit = 1;
  rest->block = NONE;
  for (int side = 0; side < 2; side++) rest->nodes[side] = maker->member->carriers[side];
  const Twist *own = maker->axes[ANGLE].jacobian, *carried = maker->axes[CARRIERS].jacobian;
  double inverse_mass = inverse_mass_between(cluster, row->nodes, own, own) +
                        inverse_mass_between(cluster, rest->nodes, carried, carried);
  row->mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
}

void r2i_prepare_joint_rows(const Workspace *workspace, Cluster *cluster, int joint) {
  const r2_world *world = workspace->world;
  const Joint *record = joint_at(world, cluster->joints[joint].index);
  const JointKind *kind = &r2i_joint_kinds[record->type];
  RowMaker maker = {workspace, cluster, &cluster->joints[joint], &cluster->frames[joint], .extent = 0};
  *maker.frame = r2i_joint_frame(world, record, workspace->solver->dt);
  if (is_over_joints(record)) {
    add_gear_over_joints(&maker, joint);
    return;
  }
  EndPose ends[2];
  r2i_find_axes(cluster, joint, 0, ends, maker.axes);
  double rest = kind->traits & HAS_LENGTH ? record->length : 0;
  bool is_freed = (kind->traits & FREED_BY_DRIVE) && (record->parts & JOINT_DRIVES);
  int lock_count = kind->lock_count - is_freed;
  for (int i = 0; i < lock_count; i++)
    add_row(&maker, ROW_LOCK, ROLE_LOCK + i, kind->locks[i], 1, rest, record->lock_forces[i]);
  if (kind->traits & PULLS)
    add_pull(&maker);
  else if (record->parts & R2_JOINT_SPRING)
    add_spring(&maker, kind, lock_count, rest);
  if ((record->parts & R2_JOINT_MOTOR) || record->type == R2_MOTOR) add_motor(&maker, kind->motor_axis);
  if (record->parts & R2_JOINT_LIMITS) {
    add_row(&maker, ROW_STOP, ROLE_LIMIT, kind->free_axis, 1, record->limits.low, record->limit_force);
    add_row(&maker, ROW_STOP, ROLE_LIMIT, kind->free_axis, -1, record->limits.high, record->limit_force);
  }
  if ((kind->traits & GOES_SLACK) && !is_winch(record))
    add_row(&maker, ROW_STOP, ROLE_LIMIT, 0, -1, rest, record->limit_force);
  if (kind->traits & SWINGS) add_row(&maker, ROW_SPRING, ROLE_DAMPER, 1, 1, 0, 0);
}

/* ---- The substeps ---- */

/* The pull is bounded by a circle. Each row gets what the circle leaves it beside the other's likely impulse. */
static void aim_pull(const Cluster *cluster, const JointFrame *frame, Rotation turned, DirectRow rows[2]) {
  double likely[2];
  Vec velocity = frame->joint->type == R2_MOTOR ? rotate(turned, frame->direction) : vec(0, 0);
  for (int i = 0; i < 2; i++) {
    DirectRow *row = &rows[i];
    row->wanted_speed = i ? velocity.y : velocity.x;
    double drawing = row->stiffness > 0 ? row->stiffness * row->position / row->weight : 0;
    likely[i] =
        row->load + row->mass * (row->wanted_speed - drawing - row_along(row, cluster->velocities) - row->offset);
  }
  double size = max_d(vec_length(vec(likely[0], likely[1])), frame->max_impulse);
  for (int i = 0; i < 2; i++) {
    double share = size > 0 ? likely[!i] / size : 0;
    rows[i].max_impulse = frame->max_impulse * sqrt(max_d(1 - share * share, 0));
  }
}

/* The speed that a gear's carriers give its row, where they are not dynamic. */
static double carriers_offset(const Cluster *cluster, const JointFrame *frame, const DirectRow *rest) {
  double offset = 0;
  for (int side = 0; side < 2; side++) {
    const JointFrame *geared = &frame->geared[side];
    int carrier = geared->joint->bodies[0] == frame->joint->bodies[side];
    if (rest->nodes[side] == cluster->node_count)
      offset += twist_dot(rest->jacobian[side], geared->velocities[carrier]);
  }
  return offset;
}

void r2i_update_joint_rows(const Workspace *workspace, Cluster *cluster) {
  double elapsed = (double)workspace->substep * workspace->substep_index;
  for (int joint = 0; joint < cluster->joint_count; joint++) {
    JointFrame *frame = &cluster->frames[joint];
    const Member *member = &cluster->joints[joint];
    DirectRow *rows = cluster->rows + member->first_row;
    EndPose ends[2];
    Axis axes[MAX_AXES];
    r2i_find_axes(cluster, joint, elapsed, ends, axes);
    for (int i = 0; i < member->row_count; i++) {
      const Axis *axis = &axes[frame->axes[i]];
      double sign = frame->signs[i];
      frame->positions[frame->axes[i]] = axis->position;
      rows[i].position = rows[i].origin + sign * axis->position;
      rows[i].offset = 0;
      for (int side = 0; side < 2; side++) {
        rows[i].jacobian[side] = twist_scale(axis->jacobian[side], sign);
        rows[i].offset +=
            vec_dot(vec(rows[i].jacobian[side].x, rows[i].jacobian[side].y), frame->anchor_velocities[side]);
        if (member->nodes[side] == cluster->node_count)
          rows[i].offset += twist_dot(rows[i].jacobian[side], frame->velocities[side]);
      }
    }
    if (frame->geared) {
      rows[0].offset += carriers_offset(cluster, frame, &rows[1]);
      rows[1].offset = 0;
    }
    const JointKind *kind = &r2i_joint_kinds[frame->joint->type];
    if (workspace->substep_index == 0) {
      frame->bending_arms[0] =
          vec_length(kind->traits & SLIDES ? vec_sub(anchor_of(&ends[1]), ends[0].center) : ends[0].arm);
      frame->bending_arms[1] = vec_length(ends[1].arm);
    }
    if (kind->traits & PULLS) aim_pull(cluster, frame, ends[0].turned, rows);
  }
}

/* On b, at its anchor. */
static Vec linear_load(const Cluster *cluster, const Member *joint, bool of_last_solve) {
  Vec sum = vec(0, 0);
  for (const DirectRow *row = cluster->rows + joint->first_row;
       row < cluster->rows + joint->first_row + joint->row_count; row++)
    sum = vec_add_scaled(sum, vec(row->jacobian[1].x, row->jacobian[1].y),
                         (of_last_solve ? row->impulse : row->load) + row->impacts);
  return sum;
}

/* Tension resists a link's turning, with a stiffness K of the force times the arm, and a span's swinging, with the
   force over the length. Left explicit, that shakes a taut, light chain apart once h^2 K passes about its inertia. The
   part past that is made implicit, which is a damping (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time
   Constrained Multibody Dynamics", 2017). A half is the edge of stability. */
#define IMPLICIT_SHARE 0.75

/* Returns whether the damping that it needs would more than double what resists, and sets that if asked to. */
static bool needs_double(double *damping, double stiffness, double inertia, bool sets) {
  double before = *damping, needed = IMPLICIT_SHARE * max_d(stiffness - inertia, 0);
  if (sets) *damping = needed;
  return inertia + needed > 2 * (inertia + before);
}

static bool find_dampings(const Workspace *workspace, Cluster *cluster, bool for_last_solve, bool sets) {
  bool doubles = false;
  for (int i = 0; i <= cluster->node_count; i++) cluster->nodes[i].tension = 0;
  for (int joint = 0; joint < cluster->joint_count; joint++) {
    const Member *member = &cluster->joints[joint];
    const JointFrame *frame = &cluster->frames[joint];
    double pull = workspace->substep * vec_length(linear_load(cluster, member, for_last_solve));
    for (int side = 0; side < 2; side++)
      cluster->nodes[member->nodes[side]].tension += pull * frame->bending_arms[side];
    if (!(r2i_joint_kinds[frame->joint->type].traits & SWINGS)) continue;
    DirectRow *damper = &cluster->rows[member->first_row + member->row_count - 1];
    double length = max_d(frame->positions[0], workspace->world->settings.tolerances.slop);
    doubles |= needs_double(&damper->weight, pull / length, damper->mass, sets);
  }
  for (Node *node = cluster->nodes; node < cluster->nodes + cluster->node_count; node++)
    doubles |= needs_double(&node->stiffening, node->tension, node->inertia, sets);
  cluster->has_factor &= !sets;
  return doubles;
}

void r2i_stiffen_joints(const Workspace *workspace, Cluster *cluster) {
  find_dampings(workspace, cluster, false, true);
}

bool r2i_stiffen_joints_further(const Workspace *workspace, Cluster *cluster) {
  return cluster->joint_count > 0 && find_dampings(workspace, cluster, true, false) &&
         find_dampings(workspace, cluster, true, true);
}

void r2i_find_joint_curls(const Workspace *workspace, Cluster *cluster) {
  double substep = workspace->substep, rate = 1 / substep, elapsed = substep * (workspace->substep_index + 1);
  for (int i = 0; i < cluster->node_count; i++) {
    Node *node = &cluster->nodes[i];
    node->moved =
        twist_add_scaled(twist_add_scaled(node->moved, cluster->velocities[i], substep), cluster->changes[i], substep);
    node->turned = slight_rotation_of(node->moved.angular);
  }
  for (int joint = 0; joint < cluster->joint_count; joint++) {
    const JointFrame *frame = &cluster->frames[joint];
    const Member *member = &cluster->joints[joint];
    EndPose ends[2];
    Axis axes[MAX_AXES];
    r2i_find_axes(cluster, joint, elapsed, ends, axes);
    for (int i = 0; i < member->row_count; i++) {
      DirectRow *row = &cluster->rows[member->first_row + i];
      if (row->kind > ROW_STOP || frame->axes[i] == ANGLE) continue;
      double gained = frame->signs[i] * (axes[frame->axes[i]].position - frame->positions[frame->axes[i]]);
      row->curl = gained * rate - (row->speed + row_along(row, cluster->changes));
    }
  }
}

void r2i_sum_joint_impulses(Cluster *cluster) {
  for (int joint = 0; joint < cluster->joint_count; joint++) {
    JointFrame *frame = &cluster->frames[joint];
    frame->total_impulse = vec_add(frame->total_impulse, linear_load(cluster, &cluster->joints[joint], false));
  }
}

void r2i_store_joint_rows(const Workspace *workspace, const Cluster *cluster, int joint) {
  const Member *member = &cluster->joints[joint];
  const JointFrame *frame = &cluster->frames[joint];
  Joint *record = joint_at(workspace->world, member->index);
  double loads[ROLE_DAMPER + 1] = {0}, twist = 0, effort = 0, step_rate = 1 / workspace->solver->dt, strain = 0;
  double per_speed = JOINT_STRAIN_SHARE * workspace->solver->strain_scale.per_acceleration * workspace->inverse_substep;
  double per_error = 1 / (JOINT_TOLERANCE * workspace->world->settings.tolerances.slop);
  for (int i = 0; i < member->row_count; i++) {
    const DirectRow *row = &cluster->rows[member->first_row + i];
    loads[frame->roles[i]] += frame->signs[i] * row->load * workspace->inverse_substep;
    if (frame->axes[i] == ANGLE && (!frame->geared || frame->geared[1].joint->type == R2_REVOLUTE))
      twist += row->jacobian[1].angular * row->total;
    if (frame->roles[i] == ROLE_MOTOR) effort = row->total;
    if (row->kind <= ROW_STOP && row->mass > 0 && row->mass < UNYIELDING / 4)
      strain = max_d(strain, row->unit * max_d(fabs(row->load) / row->mass * per_speed, row_error(row) * per_error));
  }
  for (int i = 0; i < COUNT_OF(record->lock_forces); i++) record->lock_forces[i] = storable(loads[ROLE_LOCK + i]);
  record->limit_force = storable(loads[ROLE_LIMIT]);
  record->motor_force = storable(loads[ROLE_MOTOR]);
  record->motor_effort = storable(effort * step_rate);
  record->spring_force = storable(loads[ROLE_SPRING]);
  record->reaction_x = storable(frame->total_impulse.x * step_rate);
  record->reaction_y = storable(frame->total_impulse.y * step_rate);
  record->reaction_torque = storable(twist * step_rate);
  record->strain = storable(min_d(strain, 1e24));
  record->is_strained = record->was_direct = true;
}
