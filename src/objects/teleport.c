/* Moving a body at once, with all that is jointed to it. */
#include "base/trig.h"
#include "model/joint_geometry.h"
#include "objects/colliders.h"
#include "objects/handles.h"

/* Lists the body, and then the dynamic bodies that enabled joints lead to. They bear the last visit stamp. */
static int list_assembly(r2_world *world, int root, int *bodies) {
  int count = 1;
  r2i_start_traversals(world);
  bodies[0] = root;
  body_at(world, root)->visit_stamp = ++world->last_visit_stamp;
  for (int i = 0; i < count; i++) {
    FOR_EACH_JOINT(world, body_at(world, bodies[i]), edge) {
      int slot = across_joint(world, edge);
      if (slot == NONE || joint_at(world, edge_owner(edge))->is_disabled) continue;
      Body *other = body_at(world, slot);
      if (!is_dynamic(other) || other->visit_stamp == world->last_visit_stamp) continue;
      other->visit_stamp = world->last_visit_stamp;
      bodies[count++] = slot;
    }
  }
  return count;
}

/* A gear between two of them must not take their common turn for slipping, and forces that were found before the turn
   point the wrong way. */
static void turn_joints(r2_world *world, const Body *body, double turn) {
  FOR_EACH_JOINT(world, body, edge) {
    Joint *joint = joint_at(world, edge_owner(edge));
    if (edge_side(edge) == 0 || joint->bodies[0] == NONE ||
        joint_end(world, joint, 0)->visit_stamp != world->last_visit_stamp)
      continue;
    if (joint->type == R2_GEAR && !is_over_joints(joint)) joint->gear_offset += (1 - joint->ratio) * turn;
    memset(joint->lock_forces, 0, sizeof joint->lock_forces);
  }
}

r2_status r2_body_teleport(r2_body body, r2_vec position, const double *angle) {
  IN_STANDARD_MODE(r2_body_teleport(body, position, angle));
  EDIT_BODY(root, body);
  r2_world *world = body.world;
  TRY(check_point(&world->error, "position", position));
  if (angle) TRY(check_angle(&world->error, "angle", *angle));
  int *bodies = r2i_result_list(world, world->movable_count + 1, sizeof *bodies);
  if (!bodies) return R2_NO_MEMORY;
  int count = list_assembly(world, body_slot(root), bodies);
  double turn = angle ? *angle - root->angle : 0;
  Rotation rotation = rotation_of(turn);
  Vec origin = root->origin, velocity = linear_velocity(root);
  for (int i = 0; turn != 0 && i < count; i++) turn_joints(world, body_at(world, bodies[i]), turn);
  for (int i = 0; i < count; i++) {
    Body *member = body_at(world, bodies[i]);
    r2_pose pose = {vec_add(position, rotate(rotation, vec_sub(member->origin, origin))),
                    i == 0 && angle ? *angle : member->angle + (member->flags & BODY_CHARACTER ? 0 : turn)};
    pose = (r2_pose){within_world(pose.position), clamp_d(pose.angle, -R2_MAX_COORDINATE, R2_MAX_COORDINATE)};
    r2i_reset_character(world, member);
    r2i_jump_to(world, member, pose);
    /* Their motion about the first turns with them. */
    Vec relative = vec_sub(linear_velocity(member), velocity);
    if (i > 0 && turn != 0)
      r2i_set_velocity(world, member, vec_add(velocity, rotate(rotation, relative)), member->velocity.angular);
  }
  return R2_OK;
}
