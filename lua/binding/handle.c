/* An object's one handle: finding it, making it when it is first asked for, and the methods that all handles have. */
#include "handle.h"

#include <stdio.h>
#include <string.h>

bool r2i_lua_exists(const World *world, Type type, uint64_t key) {
  if (!world->core || !key) return false;
  switch (type) {
  case TYPE_BODY: return r2_body_valid((r2_body){world->core, key});
  case TYPE_COLLIDER: return r2_collider_valid((r2_collider){world->core, key});
  case TYPE_JOINT: return r2_joint_valid((r2_joint){world->core, key});
  default: return r2_character_valid((r2_character){world->core, key});
  }
}

static r2_body body_of_character(r2_world *core, uint64_t key) {
  r2_body body = {core, 0};
  r2_character_body((r2_character){core, key}, &body);
  return body;
}

Reference r2i_lua_refer(r2_world *core, Type type, uint64_t key) {
  Reference object = {key, 0};
  if (!key) return object;
  switch (type) {
  case TYPE_BODY: r2_body_id((r2_body){core, key}, &object.id); break;
  case TYPE_COLLIDER: r2_collider_id((r2_collider){core, key}, &object.id); break;
  case TYPE_JOINT: r2_joint_id((r2_joint){core, key}, &object.id); break;
  default: r2_body_id(body_of_character(core, key), &object.id); break;
  }
  return object;
}

uint64_t r2i_lua_key_of_id(r2_world *core, Type type, uint64_t id) {
  switch (type) {
  case TYPE_BODY: return r2_world_body(core, id).key;
  case TYPE_COLLIDER: return r2_world_collider(core, id).key;
  case TYPE_JOINT: return r2_world_joint(core, id).key;
  default: return r2_world_character(core, id).key;
  }
}

/* "body 12". */
static Text title(const Handle *handle) {
  Text title;
  (void)snprintf(title.text, sizeof title.text, "%s %.0f", r2i_lua_type_name(handle->type), (double)handle->id);
  return title;
}

void r2i_lua_fail_handle(lua_State *L, const Handle *handle) {
  if (!handle->world->core) r2i_lua_fail(L, "%s has been destroyed with its world", title(handle).text);
  if (!r2i_lua_is_alive(handle)) r2i_lua_fail(L, "%s has been destroyed", title(handle).text);
  r2i_lua_fail(L, "%s", r2_world_error(handle->world->core));
}

r2_body r2i_lua_read_body(lua_State *L, int index, Name name, const World *world) {
  const Handle *handle = r2i_lua_test(L, index, TYPE_BODY);
  if (!handle) handle = r2i_lua_test(L, index, TYPE_CHARACTER);
  if (!handle) r2i_lua_fail_value(L, index, name, "a body");
  r2_world *core = live_world(L, world);
  if (!r2i_lua_is_alive(handle))
    r2i_lua_fail(L, "%s is %s, which has been destroyed", r2i_lua_spell(name).text, title(handle).text);
  if (handle->world != world)
    r2i_lua_fail(L, "%s is %s of another world, but must be of this one", r2i_lua_spell(name).text, title(handle).text);
  return handle->type == TYPE_BODY ? (r2_body){core, handle->key} : body_of_character(core, handle->key);
}

/* ---- Making handles ---- */

Handle *r2i_lua_new_handle(lua_State *L, int world_index, Type type) {
  Handle *handle = r2i_lua_new(L, type, sizeof(Handle), HANDLE_SLOTS);
  handle->world = lua_touserdata(L, world_index);
  handle->type = type;
  handle->world->has_joints |= type == TYPE_JOINT;
  lua_pushvalue(L, world_index);
  set_slot(L, -2, HANDLE_WORLD);
  return handle;
}

void r2i_lua_store_data(lua_State *L, int world_index) {
  const Handle *handle = lua_touserdata(L, -2);
  lua_pushvalue(L, -2);
  lua_pushvalue(L, -2);
  r2i_lua_set_record(L, world_index, handle->id);
  set_slot(L, -2, HANDLE_DATA);
}

void r2i_lua_adopt(lua_State *L, int world_index, uint64_t key, int data_index) {
  Handle *handle = lua_touserdata(L, -1);
  Version *version = &handle->world->version;
  handle->key = key;
  handle->id = r2i_lua_refer(handle->world->core, handle->type, key).id;
  if (handle->id < version->first_new_id) version->first_new_id = handle->id;
  lua_pushvalue(L, data_index);
  r2i_lua_store_data(L, world_index);
}

/* NULL unless the object lives. */
static const char *layer_name(const Handle *handle) {
  if (!r2i_lua_is_alive(handle)) return NULL;
  r2_world *core = handle->world->core;
  r2_character_def options = {0};
  if (handle->type == TYPE_COLLIDER)
    r2_collider_layer((r2_collider){core, handle->key}, &options.layer);
  else
    r2_character_options((r2_character){core, handle->key}, &options);
  return r2_world_layer_name(core, options.layer);
}

int r2i_lua_push_layer(lua_State *L, int handle_index) {
  handle_index = lua_absindex(L, handle_index);
  const char *name = layer_name(lua_touserdata(L, handle_index));
  bool known = get_slot(L, handle_index, HANDLE_LAYER) == LUA_TSTRING;
  if (!name || (known && strcmp(name, lua_tostring(L, -1)) == 0)) return 1;
  char copy[R2_MAX_LAYER_NAME + 1];
  (void)snprintf(copy, sizeof copy, "%s", name);
  lua_pop(L, 1);
  lua_pushstring(L, copy);
  lua_pushvalue(L, -1);
  set_slot(L, handle_index, HANDLE_LAYER);
  return 1;
}

/* Keeps the value on top if it is this object's handle, and pops it if not. */
static bool keep_if_handle_of(lua_State *L, Type type, Reference object) {
  const Handle *handle = lua_touserdata(L, -1);
  if (handle && handle->type == type && handle->id == object.id &&
      (handle->key == object.key || (!handle->key && !r2i_lua_exists(handle->world, type, object.key))))
    return true;
  lua_pop(L, 1);
  return false;
}

static bool push_recorded(lua_State *L, int world_index, Type type, Reference object) {
  r2i_lua_get_record(L, world_index, object.id, RECORD_HANDLE);
  return keep_if_handle_of(L, type, object);
}

static Handle *push_unrecorded(lua_State *L, int world_index, Type type, Reference object) {
  Handle *handle = r2i_lua_new_handle(L, world_index, type);
  handle->key = object.key;
  handle->id = object.id;
  return handle;
}

/* Gives the handle on top its record. A finalizer may have got there first, or destroyed the object. */
static void record(lua_State *L, int world_index, Handle *handle) {
  r2i_lua_reserve_records(L, world_index);
  if (push_recorded(L, world_index, handle->type, (Reference){handle->key, handle->id})) {
    lua_replace(L, -2);
  } else if (r2i_lua_is_alive(handle)) {
    lua_pushnil(L);
    r2i_lua_store_data(L, world_index);
  }
}

static void push_body(lua_State *L, int world_index, Reference body) {
  if (!body.id)
    lua_pushnil(L);
  else if (!push_recorded(L, world_index, TYPE_BODY, body))
    record(L, world_index, push_unrecorded(L, world_index, TYPE_BODY, body));
}

static void make_joint(lua_State *L, int world_index, r2_world *core, Reference joint) {
  r2_joint_def options = {0};
  r2_joint_options((r2_joint){core, joint.key}, &options);
  Reference a = r2i_lua_refer(core, TYPE_BODY, options.a.key), b = r2i_lua_refer(core, TYPE_BODY, options.b.key);
  Handle *handle = push_unrecorded(L, world_index, TYPE_JOINT, joint);
  handle->world->has_gears |= options.joint_a.key != 0;
  push_body(L, world_index, a);
  set_slot(L, -2, JOINT_A);
  push_body(L, world_index, b);
  set_slot(L, -2, JOINT_B);
  record(L, world_index, handle);
}

/* Replaces the body on top with the handle of its collider or character. The body keeps it in `slot`, unless 0. */
static void replace_with_part(lua_State *L, int world_index, Type type, Reference part, int slot) {
  int body = lua_gettop(L);
  if (slot) get_slot(L, body, slot);
  if (!slot || !keep_if_handle_of(L, type, part)) {
    push_unrecorded(L, world_index, type, part);
    lua_pushvalue(L, body);
    set_slot(L, -2, HANDLE_BODY);
    r2i_lua_push_layer(L, -1);
    lua_pop(L, 1);
    if (slot && get_slot(L, body, slot) == LUA_TNIL) {
      lua_pop(L, 1);
      lua_pushvalue(L, -1);
      set_slot(L, body, slot);
    } else if (slot) {
      keep_if_handle_of(L, type, part); /* a finalizer may have made one meanwhile */
    }
  }
  lua_replace(L, body);
  lua_settop(L, body);
}

static void make_collider(lua_State *L, int world_index, r2_world *core, Reference collider) {
  r2_body body = {0};
  r2_collider first = {0};
  r2_collider_body((r2_collider){core, collider.key}, &body);
  r2_body_collider(body, &first);
  push_body(L, world_index, r2i_lua_refer(core, TYPE_BODY, body.key));
  replace_with_part(L, world_index, TYPE_COLLIDER, collider, first.key == collider.key ? BODY_FIRST_COLLIDER : 0);
  record(L, world_index, lua_touserdata(L, -1));
}

static void make_character(lua_State *L, int world_index, r2_world *core, Reference character) {
  push_body(L, world_index, (Reference){body_of_character(core, character.key).key, character.id});
  replace_with_part(L, world_index, TYPE_CHARACTER, character, BODY_CHARACTER);
}

int r2i_lua_push_handle(lua_State *L, int world_index, Type type, Reference object) {
  if (!object.id) return push_nil(L);
  if (push_recorded(L, world_index, type, object)) return 1;
  luaL_checkstack(L, LUA_MINSTACK, "rigid2d");
  const World *world = lua_touserdata(L, world_index);
  if (!r2i_lua_exists(world, type, object.key))
    push_unrecorded(L, world_index, type, (Reference){0, object.id});
  else if (type == TYPE_BODY)
    push_body(L, world_index, object);
  else if (type == TYPE_COLLIDER)
    make_collider(L, world_index, world->core, object);
  else if (type == TYPE_JOINT)
    make_joint(L, world_index, world->core, object);
  else
    make_character(L, world_index, world->core, object);
  return 1;
}

int r2i_lua_push_handles(lua_State *L, int world_index, Type type, Buffer *buffer) {
  lua_createtable(L, (int)(buffer->size / sizeof(Reference)), 0);
  int count = 0;
  for (const Reference *object; (object = r2i_lua_take(buffer, sizeof *object));) {
    r2i_lua_push_handle(L, world_index, type, *object);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

/* ---- Methods ---- */

static int valid(lua_State *L) { return push_flag(L, r2i_lua_is_alive(check_only_self(L))); }

static int get_id(lua_State *L) {
  const Handle *self = check_only_self(L);
  push_int64(L, (int64_t)self->id);
  return 1;
}

static int get_world(lua_State *L) {
  check_alive(L, check_only_self(L));
  push_own_world(L);
  return 1;
}

int r2i_lua_get_link(lua_State *L) {
  check_only_self(L);
  get_slot(L, 1, (int)lua_tointeger(L, OWN_VARIANT));
  return 1;
}

int r2i_lua_get_layer(lua_State *L) {
  check_only_self(L);
  return r2i_lua_push_layer(L, 1);
}

static int push_own_data(lua_State *L, int world_index, int index) {
  const Handle *handle = lua_touserdata(L, index);
  r2i_lua_get_record(L, world_index, handle->id, RECORD_HANDLE);
  if (lua_touserdata(L, -1) == handle) return r2i_lua_get_record(L, world_index, handle->id, RECORD_DATA);
  if (r2i_lua_is_alive(handle)) return lua_pushnil(L), LUA_TNIL;
  return get_slot(L, index, HANDLE_DATA);
}

static int get_data(lua_State *L) {
  const Handle *self = check_only_self(L);
  int world_index = push_own_world(L);
  if (self->type != TYPE_CHARACTER && push_own_data(L, world_index, 1) != LUA_TNIL) return 1;
  if (self->type == TYPE_BODY || self->type == TYPE_JOINT) return 1;
  if (get_slot(L, 1, HANDLE_BODY) != LUA_TNIL) push_own_data(L, world_index, lua_gettop(L));
  return 1;
}

static int set_data(lua_State *L) {
  const Handle *self = check_self(L);
  fix_arguments(L, 2);
  int world_index = push_own_world(L);
  r2i_lua_reserve_records(L, world_index);
  check_alive(L, self);
  if (self->type == TYPE_CHARACTER)
    get_slot(L, 1, HANDLE_BODY);
  else
    lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  r2i_lua_store_data(L, world_index);
  return 0;
}

static int to_string(lua_State *L) {
  const Handle *self = check_self(L);
  lua_pushfstring(L, "%s%s", title(self).text, r2i_lua_is_alive(self) ? "" : " (destroyed)");
  return 1;
}

void r2i_lua_add_handle_methods(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      METHOD(valid), GET(id), GET(world), GET_AND_SET(data), {"destroy", r2i_lua_destroy}, {"__tostring", to_string},
      {0},
  };
  r2i_lua_add_methods(L, type, methods);
}
