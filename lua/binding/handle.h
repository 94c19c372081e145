/* Bodies, colliders, joints and characters. A handle owns no C memory: it is a key, and a strong link to its world. */
#pragma once

#include "world.h"

typedef struct Handle {
  World *world;
  uint64_t key, id; /* a key of 0 marks one that was destroyed before it had a handle */
  Type type;
} Handle;

/* The slots (Lua user values) of a handle. They let it answer data(), body() and the like after its object is gone.
   Types that do not need a slot for one thing use it under another name. */
enum {
  HANDLE_WORLD = 1,
  HANDLE_DATA, /* the last known; the record's comes first */
  HANDLE_BODY, /* of a collider or a character */
  HANDLE_LAYER,
  HANDLE_SLOTS = HANDLE_LAYER,
  JOINT_A = HANDLE_BODY,
  JOINT_B = HANDLE_LAYER,
  /* A body's first collider and its character get handles only when first asked for, perhaps after a checkpoint. The
     body keeps those, so that a restore does not lose them. */
  BODY_FIRST_COLLIDER = HANDLE_BODY,
  BODY_CHARACTER = HANDLE_LAYER
};

/* An object in a result. The id finds its handle even if it is destroyed before the result is read. */
typedef struct Reference {
  uint64_t key, id;
} Reference;

/* The key may be 0, or that of a destroyed object. */
Reference r2i_lua_refer(r2_world *core, Type type, uint64_t key);
/* 0 if there is none. */
uint64_t r2i_lua_key_of_id(r2_world *core, Type type, uint64_t id);
bool r2i_lua_exists(const World *world, Type type, uint64_t key);
static inline bool r2i_lua_is_alive(const Handle *handle) {
  return r2i_lua_exists(handle->world, handle->type, handle->key);
}

/* ---- Checks ---- */

/* Only the metatable proves a type. A tag within the handle would be quicker to check, but it would stay in the freed
   memory, for another library's next userdata to inherit. */
static inline const Handle *self_body(lua_State *L) { return check_self(L); }
static inline const Handle *self_collider(lua_State *L) { return check_self(L); }
static inline const Handle *self_joint(lua_State *L) { return check_self(L); }
static inline const Handle *self_character(lua_State *L) { return check_self(L); }

/* Says that the object has been destroyed if it has, and otherwise gives the core's message. */
RAISES void r2i_lua_fail_handle(lua_State *L, const Handle *handle);

static inline r2_world *world_of(lua_State *L, const Handle *handle) {
  if (!handle->world->core) r2i_lua_fail_handle(L, handle);
  return handle->world->core;
}

static inline void check_handle(lua_State *L, const Handle *handle, r2_status status) {
  if (status != R2_OK) r2i_lua_fail_handle(L, handle);
}

static inline void check_alive(lua_State *L, const Handle *handle) {
  if (!r2i_lua_is_alive(handle)) r2i_lua_fail_handle(L, handle);
}

static inline r2_body as_body(lua_State *L, const Handle *h) { return (r2_body){world_of(L, h), h->key}; }
static inline r2_collider as_collider(lua_State *L, const Handle *h) { return (r2_collider){world_of(L, h), h->key}; }
static inline r2_joint as_joint(lua_State *L, const Handle *h) { return (r2_joint){world_of(L, h), h->key}; }
static inline r2_character as_character(lua_State *L, const Handle *h) {
  return (r2_character){world_of(L, h), h->key};
}

/* A living body of this world, or a character that stands for its body. */
r2_body r2i_lua_read_body(lua_State *L, int index, Name name, const World *world);

/* ---- Making and finding handles ---- */

/* Pushes the world of the handle at index 1, and gives its index. */
static inline int push_own_world(lua_State *L) {
  get_slot(L, 1, HANDLE_WORLD);
  return lua_gettop(L);
}

/* Pushes a handle of nothing yet. To add an object: make this, reserve records, call the core, then r2i_lua_adopt. */
Handle *r2i_lua_new_handle(lua_State *L, int world_index, Type type);
/* Binds the handle on top to a new object, with the data at `data_index`. It does not allocate. */
void r2i_lua_adopt(lua_State *L, int world_index, uint64_t key, int data_index);
/* Pops data for the handle below it, after r2i_lua_reserve_records. */
void r2i_lua_store_data(lua_State *L, int world_index);
/* Pushes an object's one handle, or nil for an id of 0. */
int r2i_lua_push_handle(lua_State *L, int world_index, Type type, Reference object);
/* Pushes a list of the references that are left in the buffer. */
int r2i_lua_push_handles(lua_State *L, int world_index, Type type, Buffer *buffer);
/* Pushes the layer's name from HANDLE_LAYER, which it first brings up to date if the object lives. */
int r2i_lua_push_layer(lua_State *L, int handle_index);

/* Appends a reference to each of an array of r2_body, r2_collider, r2_joint or r2_character. */
#define APPEND_REFERENCES(buffer, type, items, count) \
  for (int item = 0; item < (count); item++) { \
    Reference reference = r2i_lua_refer((items)[item].world, type, (items)[item].key); \
    r2i_lua_append(buffer, &reference, sizeof reference); \
  }

/* ---- Methods ---- */

void r2i_lua_add_handle_methods(lua_State *L, Type type);
/* A getter for the slot that is its variant. */
int r2i_lua_get_link(lua_State *L);
int r2i_lua_get_layer(lua_State *L);
int r2i_lua_destroy(lua_State *L);
/* For bodies and colliders alike. */
int r2i_lua_contacts(lua_State *L);
int r2i_lua_touching(lua_State *L);
/* Fills with the colliders or the joints of the body whose Handle is the context. */
Fill r2i_lua_fill_colliders, r2i_lua_fill_joints;
/* The context is the World. */
Fill r2i_lua_fill_world_bodies, r2i_lua_fill_world_joints, r2i_lua_fill_world_characters;

/* get_NAME and set_NAME, over r2_TYPE_NAME and r2_TYPE_set_NAME. */
#define GETTER(type, name, Value, push) \
  static int get_##name(lua_State *L) { \
    const Handle *self = self_##type(L); \
    no_more_arguments(L, 1); \
    Value value; \
    check_handle(L, self, r2_##type##_##name(as_##type(L, self), &value)); \
    return push(L, value); \
  }

#define COMMAND(function, type, name, Value, kind, argument) \
  static int function(lua_State *L) { \
    const Handle *self = self_##type(L); \
    Value value = last_##kind(L, 2, argument); \
    check_handle(L, self, r2_##type##_##name(as_##type(L, self), value)); \
    return 0; \
  }

#define SETTER(type, name, Value, kind) COMMAND(set_##name, type, set_##name, Value, kind, #name)

/* These two: for an option that nil turns off. */
#define OPTIONAL_GETTER(type, name, Value, push) \
  static int get_##name(lua_State *L) { \
    const Handle *self = check_only_self(L); \
    bool is_set = false; \
    Value value; \
    check_handle(L, self, r2_##type##_##name(as_##type(L, self), &is_set, &value)); \
    return is_set ? push(L, value) : push_nil(L); \
  }

#define OPTIONAL_SETTER(type, name, Value, read) \
  static int set_##name(lua_State *L) { \
    const Handle *self = self_##type(L); \
    bool given = !lua_isnoneornil(L, 2); \
    Value value = {0}; \
    if (given) \
      value = read(L, 2, #name); \
    else \
      no_more_arguments(L, 2); \
    check_handle(L, self, r2_##type##_set_##name(as_##type(L, self), given ? &value : NULL)); \
    return 0; \
  }

#define PROPERTY(type, name, Value, kind) GETTER(type, name, Value, push_##kind) SETTER(type, name, Value, kind)

// clang-format off
#define GET(name) {#name, get_##name}
#define GET_AND_SET(name) GET(name), {"set_" #name, set_##name}
#define METHOD(name) {#name, name}
// clang-format on
