#include "model/colors.h"
#include "model/joint_geometry.h"

const Body r2i_world_frame = {.rotation = {1, 0}, .scale = 1, .flags = BODY_ENABLED, .type = R2_STATIC};

void r2i_link_joint(r2_world *world, int joint) {
  Joint *record = joint_at(world, joint);
  for (int side = 0; side < 2; side++) {
    record->previous[side] = record->next[side] = NONE;
    if (record->bodies[side] == NONE) continue;
    Body *body = body_at(world, record->bodies[side]);
    if (body->first_joint == NONE && body->type != R2_STATIC)
      FOR_EACH_PROXY(world, body, proxy) proxy_at(world, proxy)->flags |= PROXY_MAY_BE_JOINTED;
    int next = record->next[side] = body->first_joint;
    body->first_joint = 2 * joint + side;
    if (next != NONE) joint_at(world, edge_owner(next))->previous[edge_side(next)] = body->first_joint;
  }
  record->color = take_color(world, record->bodies);
  record->awake_index = NONE;
  world->has_had_breakable_joints |= is_breakable(record);
  world->has_had_winches |= is_winch(record);
  for (int side = 0; side < 2 && is_over_joints(record); side++)
    joint_at(world, record->geared[side])->may_have_gears = true;
  r2i_update_joint_rest(world, joint);
}

static void set_solved(r2_world *world, int joint, bool solved) {
  Joint *record = joint_at(world, joint);
  IntArray *awake = &world->awake_joints;
  if (solved == (record->awake_index != NONE)) return;
  world->graph_changed = true;
  if (solved) {
    record->awake_index = awake->count;
    array_push(*awake, joint);
    return;
  }
  int last = awake->items[record->awake_index] = awake->items[--awake->count];
  joint_at(world, last)->awake_index = record->awake_index;
  record->awake_index = NONE;
}

void r2i_remove_joint(r2_world *world, int joint) {
  Joint *record = joint_at(world, joint);
  set_solved(world, joint, false);
  give_back_color(world, record->bodies, &record->color);
  for (int side = 0; side < 2; side++) {
    int next = record->next[side], previous = record->previous[side];
    if (next != NONE) joint_at(world, edge_owner(next))->previous[edge_side(next)] = previous;
    if (previous != NONE)
      joint_at(world, edge_owner(previous))->next[edge_side(previous)] = next;
    else if (record->bodies[side] != NONE)
      body_at(world, record->bodies[side])->first_joint = next;
  }
  pool_give_back(world->joints, joint);
}

void r2i_update_joint_rest(r2_world *world, int joint) {
  bool enabled = !joint_at(world, joint)->is_disabled, driven = false;
  for (int side = 0; side < 2; side++) {
    int slot = joint_at(world, joint)->bodies[side];
    if (slot == NONE) continue;
    const Body *body = body_at(world, slot);
    enabled = enabled && (body->flags & BODY_ENABLED);
    driven = driven || (is_dynamic(body) && is_awake(body));
  }
  set_solved(world, joint, enabled && driven);
}

bool r2i_joint_forbids_contact(const r2_world *world, int body_a, int body_b) {
  /* Both lists hold any such joint, so walking them in step ends with the shorter. */
  int edges[2] = {body_at(world, body_a)->first_joint, body_at(world, body_b)->first_joint};
  while (edges[0] != NONE && edges[1] != NONE) {
    for (int i = 0; i < 2; i++) {
      const Joint *joint = joint_at(world, edge_owner(edges[i]));
      if (!joint->collide_connected && !joint->is_disabled && across_joint(world, edges[i]) == (i ? body_a : body_b))
        return true;
      edges[i] = joint->next[edge_side(edges[i])];
    }
  }
  return false;
}
