/* Handles: checking them, listing them, and finding them by id. */
#include "objects/handles.h"

#include <string.h>

void r2i_report_destroyed(r2_world *world, const char *what, uint64_t key) {
  if (world) r2i_report(&world->error, key ? "the %s has been destroyed" : "the handle refers to no %s", what);
}

r2_status r2i_check_body(r2_world *world, const char *name, r2_body body) {
  if (!body.world || !body.key) return FAIL(&world->error, R2_INVALID, "%s is missing, but must be a body", name);
  if (body.world != world) return FAIL(&world->error, R2_INVALID, "%s is a body of another world", name);
  if (!r2_body_valid(body)) return FAIL(&world->error, R2_DESTROYED, "%s is a body that has been destroyed", name);
  return R2_OK;
}

void *r2i_result_list(r2_world *world, int64_t count, size_t item_size) {
  world->results.count = 0;
  if (array_reserve(&world->memory, world->results, count * (int64_t)item_size + 1)) return world->results.items;
  out_of_memory(&world->error);
  return NULL;
}

void *r2i_list_room(r2_world *world, ListKind kind, int64_t count, size_t item_size) {
  if (array_reserve(&world->memory, world->lists[kind], count * (int64_t)item_size + 1))
    return world->lists[kind].items;
  out_of_memory(&world->error);
  return NULL;
}

const void *r2i_list_results(r2_world *world, ListKind kind, int count, size_t item_size) {
  void *list = r2i_list_room(world, kind, count, item_size);
  return list && count > 0 ? memcpy(list, world->results.items, (size_t)count * item_size) : list;
}

bool r2_body_valid(r2_body body) { return body.world && pool_holds(body.world->bodies, body.key); }

bool r2_collider_valid(r2_collider collider) {
  return collider.world && pool_holds(collider.world->colliders, collider.key);
}

bool r2_joint_valid(r2_joint joint) { return joint.world && pool_holds(joint.world->joints, joint.key); }

r2_body r2_world_body(r2_world *world, uint64_t id) {
  if (!world) return (r2_body){0};
  return body_handle(world, r2i_find_slot(world, OBJECT_BODY, id));
}

r2_joint r2_world_joint(r2_world *world, uint64_t id) {
  if (!world) return (r2_joint){0};
  return joint_handle(world, r2i_find_slot(world, OBJECT_JOINT, id));
}

r2_collider r2_world_collider(r2_world *world, uint64_t id) {
  if (!world) return (r2_collider){0};
  return collider_handle(world, r2i_find_slot(world, OBJECT_COLLIDER, id));
}

r2_status r2_world_bodies(r2_world *world, const r2_body **bodies, int *count) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, bodies);
  REQUIRE(&world->error, count);
  const Directory *directory = r2i_list_in_id_order(world, OBJECT_BODY);
  r2_body *list = r2i_list_room(world, LIST_BODIES, world->bodies.live, sizeof *list);
  if (!directory || !list) return out_of_memory(&world->error);
  for (int i = 0; i < world->bodies.live; i++) list[i] = body_handle(world, directory->entries.items[i].slot);
  *bodies = list;
  *count = world->bodies.live;
  return R2_OK;
}

r2_status r2_world_joints(r2_world *world, const r2_joint **joints, int *count) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, joints);
  REQUIRE(&world->error, count);
  const Directory *directory = r2i_list_in_id_order(world, OBJECT_JOINT);
  r2_joint *list = r2i_list_room(world, LIST_JOINTS, world->joints.live, sizeof *list);
  if (!directory || !list) return out_of_memory(&world->error);
  for (int i = 0; i < world->joints.live; i++) list[i] = joint_handle(world, directory->entries.items[i].slot);
  *joints = list;
  *count = world->joints.live;
  return R2_OK;
}

r2_status r2_body_collider(r2_body body, r2_collider *first) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, first);
  *first = collider_handle(body.world, record->first_collider);
  return R2_OK;
}

r2_status r2_body_colliders(r2_body body, const r2_collider **colliders, int *count) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, colliders);
  REQUIRE(&body.world->error, count);
  int total = count_colliders(body.world, record);
  r2_collider *list = r2i_list_room(body.world, LIST_BODY_COLLIDERS, total, sizeof *list);
  if (!list) return R2_NO_MEMORY;
  *colliders = list;
  *count = total;
  FOR_EACH_COLLIDER(body.world, record, slot) { *list++ = collider_handle(body.world, slot); }
  return R2_OK;
}

r2_status r2_body_joints(r2_body body, const r2_joint **joints, int *count) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, joints);
  REQUIRE(&body.world->error, count);
  int total = 0;
  FOR_EACH_JOINT(body.world, record, edge) { total++; }
  r2_joint *list = r2i_list_room(body.world, LIST_BODY_JOINTS, total, sizeof *list);
  if (!list) return R2_NO_MEMORY;
  *joints = list;
  *count = total;
  /* The body's list has the newest first. */
  FOR_EACH_JOINT(body.world, record, edge) { list[--total] = joint_handle(body.world, edge_owner(edge)); }
  return R2_OK;
}
