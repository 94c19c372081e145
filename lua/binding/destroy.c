/* Destroying an object. Whatever goes with it gets a tombstone first, while the core can still be asked about it. */
#include "handle.h"

static bool is_new(const Handle *handle) { return handle->id >= handle->world->version.first_new_id; }

void r2i_lua_fill_colliders(lua_State *L, Buffer *buffer, void *context) {
  const r2_collider *colliders = NULL;
  int count = 0;
  check_handle(L, context, r2_body_colliders(as_body(L, context), &colliders, &count));
  APPEND_REFERENCES(buffer, TYPE_COLLIDER, colliders, count)
}

void r2i_lua_fill_joints(lua_State *L, Buffer *buffer, void *context) {
  const r2_joint *joints = NULL;
  int count = 0;
  check_handle(L, context, r2_body_joints(as_body(L, context), &joints, &count));
  APPEND_REFERENCES(buffer, TYPE_JOINT, joints, count)
}

/* Lists a body's colliders, an empty reference as a separator, and then its joints. A finalizer may have destroyed the
   body by now. */
static void fill_parts(lua_State *L, Buffer *buffer, void *context) {
  if (!r2i_lua_is_alive(context)) return;
  r2i_lua_fill_colliders(L, buffer, context);
  r2i_lua_append(buffer, &(Reference){0}, sizeof(Reference));
  r2i_lua_fill_joints(L, buffer, context);
}

static void remember_layer(lua_State *L, int handle_index) {
  r2i_lua_push_layer(L, handle_index);
  lua_pop(L, 1);
}

/* Pushes a batch with the parts of the body at `body_index`. */
static void push_parts(lua_State *L, int world_index, int body_index) {
  Handle *body = lua_touserdata(L, body_index);
  if (get_slot(L, body_index, BODY_CHARACTER) != LUA_TNIL) remember_layer(L, -1);
  Buffer *parts = r2i_lua_gather(L, world_index, fill_parts, body);
  r2i_lua_new_batch(L, (int)(parts->size / sizeof(Reference)));
  bool is_collider = true;
  for (const Reference *part; (part = r2i_lua_take(parts, sizeof *part));) {
    if (!part->id) {
      is_collider = false;
      continue;
    }
    r2i_lua_add_to_batch(L, part->id);
    if (!is_collider || is_new(body)) continue;
    r2i_lua_push_handle(L, world_index, TYPE_COLLIDER, *part);
    remember_layer(L, -1);
    lua_pop(L, 1);
  }
}

/* Pushes a batch with the object at index 1 and all that goes with it. */
static void push_doomed(lua_State *L, int world_index, const Handle *self) {
  if (self->type == TYPE_BODY) {
    push_parts(L, world_index, 1);
  } else if (self->type == TYPE_CHARACTER) {
    get_slot(L, 1, HANDLE_BODY);
    push_parts(L, world_index, lua_gettop(L));
  } else {
    r2i_lua_push_handle(L, world_index, self->type,
                        (Reference){self->key, self->id}); /* a restore may have dropped its record */
    if (self->type == TYPE_COLLIDER) remember_layer(L, 1);
    r2i_lua_new_batch(L, 1);
  }
  r2i_lua_add_to_batch(L, self->id);
}

static bool goes_with(const Handle *self, r2_joint joint) {
  if (self->type == TYPE_JOINT || !joint.key) return joint.key == self->key;
  r2_joint_def def;
  r2_joint_options(joint, &def);
  return r2i_lua_refer(joint.world, TYPE_BODY, def.a.key).id == self->id ||
         r2i_lua_refer(joint.world, TYPE_BODY, def.b.key).id == self->id;
}

/* The gears over a joint, or over a body's joints. They may hang from other bodies, so it looks at all joints. */
static void fill_gears(lua_State *L, Buffer *buffer, void *context) {
  const Handle *self = context;
  const r2_joint *joints = NULL;
  int count = 0;
  if (r2i_lua_is_alive(self)) check_world(L, self->world, r2_world_joints(self->world->core, &joints, &count));
  for (int i = 0; i < count; i++) {
    r2_joint_def def;
    r2_joint_options(joints[i], &def);
    if (goes_with(self, def.joint_a) || goes_with(self, def.joint_b))
      APPEND_REFERENCES(buffer, TYPE_JOINT, &joints[i], 1)
  }
}

static bool may_take_gears(const Handle *self) {
  if (!self->world->has_gears || self->type == TYPE_COLLIDER) return false;
  const r2_joint *joints = NULL;
  int count = 1;
  if (self->type == TYPE_BODY) r2_body_joints((r2_body){self->world->core, self->key}, &joints, &count);
  return count > 0;
}

/* To the batch on top. */
static void add_gears(lua_State *L, int world_index, Handle *self) {
  Buffer *gears = r2i_lua_gather(L, world_index, fill_gears, self);
  lua_pushvalue(L, -2);
  for (const Reference *gear; (gear = r2i_lua_take(gears, sizeof *gear));) r2i_lua_add_to_batch(L, gear->id);
}

static void destroy_in_core(lua_State *L, const Handle *self) {
  switch (self->type) {
  case TYPE_BODY: r2_body_destroy(as_body(L, self)); break;
  case TYPE_COLLIDER: r2_collider_destroy(as_collider(L, self)); break;
  case TYPE_JOINT: r2_joint_destroy(as_joint(L, self)); break;
  default: r2_character_destroy(as_character(L, self)); break;
  }
}

static void refuse_characters_collider(lua_State *L, const Handle *self) {
  r2_body body = {0};
  r2_character character = {0};
  r2_collider first = {0};
  r2_collider_body(as_collider(L, self), &body);
  r2_body_character(body, &character);
  r2_body_collider(body, &first);
  if (character.key && first.key == self->key)
    r2i_lua_fail(L, "the collider is a character's shape, and cannot go alone: destroy the character");
}

int r2i_lua_destroy(lua_State *L) {
  Handle *self = check_only_self(L);
  if (!r2i_lua_is_alive(self)) return 0;
  if (self->type == TYPE_COLLIDER) refuse_characters_collider(L, self);
  lua_settop(L, 1);
  int world_index = push_own_world(L);
  r2i_lua_note_steps(L, world_index, true);
  push_doomed(L, world_index, self);
  if (may_take_gears(self)) add_gears(L, world_index, self);
  r2i_lua_reserve_records(L, world_index);
  if (!r2i_lua_is_alive(self)) return 0;
  destroy_in_core(L, self);
  r2i_lua_add_tombstones(L, world_index, is_new(self) || self->type == TYPE_JOINT ? WORLD_EXPIRED : WORLD_DESTROYED);
  r2i_lua_forget_expired(L, world_index);
  return 0;
}
