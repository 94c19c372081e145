#include "handle.h"

#include <math.h>
#include <stdio.h>

#define LAYER_RULE "a layer's name"
#define MAX_ID 9007199254740991.0

/* ---- Life ---- */

World *r2i_lua_new_world(lua_State *L) {
  World *world = r2i_lua_new_owner(L, TYPE_WORLD, sizeof(World), WORLD_SLOTS);
  world->heap = r2i_lua_heap(L);
  world->version.first_new_id = NO_ID;
  return world;
}

/* The names last while what it pushes is on the stack. */
static void read_layers(lua_State *L, int list, r2_world_def *def, const char **names) {
  def->layer_count = r2i_lua_read_length(L, list, named("layers"), "a list of names");
  if (def->layer_count > R2_MAX_LAYERS)
    r2i_lua_fail(L, "layers has %d names, but must have at most %d besides \"default\"", def->layer_count,
                 R2_MAX_LAYERS - 1);
  luaL_checkstack(L, def->layer_count + LUA_MINSTACK, "rigid2d");
  for (int i = 0; i < def->layer_count; i++) {
    lua_rawgeti(L, list, i + 1);
    names[i] = r2i_lua_read_word(L, -1, item_of(named("layers"), i + 1), LAYER_RULE);
  }
  def->layers = names;
}

int r2i_lua_world(lua_State *L) {
  static const Option options[] = {
      {FIELD(r2_world_def, gravity, VEC)},
      {FIELD(r2_world_def, units_per_meter, NUMBER)},
      {FIELD(r2_world_def, substeps, INT)},
      {FIELD(r2_world_def, can_sleep, FLAG)},
      {OPTIONAL_FIELD(r2_world_def, bounce_threshold, NUMBER)},
      {OPTIONAL_FIELD(r2_world_def, max_speed, NUMBER)},
      {OPTIONAL_FIELD(r2_world_def, sleep_speed, NUMBER)},
      {OPTIONAL_FIELD(r2_world_def, push_speed, NUMBER)},
      {OPTIONAL_FIELD(r2_world_def, max_angular_speed, NUMBER)},
      {FIELD(r2_world_def, sweep_depth, NUMBER)},
      {FIELD(r2_world_def, whole_step_flight, FLAG)},
      {FIELD(r2_world_def, fixed_dt, NUMBER)},
      {FIELD(r2_world_def, threads, INT)},
      {.name = "layers"},
      {.name = "data"},
      {0},
  };
  r2_world_def def = r2_default_world_def();
  const char *layers[R2_MAX_LAYERS];
  fix_arguments(L, 1);
  if (!lua_isnil(L, 1)) {
    read_options(L, 1, &(Schema){.options = options}, &def);
    if (get_field(L, 1, "layers") != LUA_TNIL) read_layers(L, 2, &def, layers);
    lua_getfield(L, 1, "data");
  }
  World *world = r2i_lua_new_world(L);
  lua_pushvalue(L, -2);
  set_slot(L, -2, WORLD_DATA);
  def.allocator = r2i_lua_allocator(world->heap);
  r2_error error;
  check_error(L, r2_world_create(&def, &world->core, &error), &error);
  r2i_lua_own(L, -1, TYPE_WORLD);
  return 1;
}

static int destroy(lua_State *L) {
  World *self = check_self(L);
  r2i_lua_free_core(L, TYPE_WORLD);
  for (int slot = WORLD_SPARE_NODES; slot <= WORLD_SLOTS; slot++) {
    lua_pushnil(L);
    set_slot(L, 1, slot);
  }
  self->spare_nodes = 0;
  return 0;
}

/* The metamethods share `destroy`, and __close is given an error too. */
static int destroy_method(lua_State *L) {
  check_only_self(L);
  return destroy(L);
}

static int valid(lua_State *L) { return push_flag(L, ((const World *)check_only_self(L))->core != NULL); }

static int get_data(lua_State *L) {
  check_only_self(L);
  get_slot(L, 1, WORLD_DATA);
  return 1;
}

static int set_data(lua_State *L) {
  live_world(L, check_self(L));
  fix_arguments(L, 2);
  set_slot(L, 1, WORLD_DATA);
  return 0;
}

static int to_string(lua_State *L) {
  const World *self = check_self(L);
  lua_pushfstring(L, "world%s: %p", self->core ? "" : " (destroyed)", (const void *)self);
  return 1;
}

/* ---- Options ---- */

#define WORLD_GETTER(name, kind) \
  static int get_##name(lua_State *L) { return push_##kind(L, r2_world_##name(live_world(L, check_only_self(L)))); }

#define WORLD_PROPERTY(name, Value, kind) \
  WORLD_GETTER(name, kind) \
  static int set_##name(lua_State *L) { \
    const World *self = check_self(L); \
    Value value = last_##kind(L, 2, #name); \
    check_world(L, self, r2_world_set_##name(live_world(L, self), value)); \
    return 0; \
  }

WORLD_GETTER(units_per_meter, number)
WORLD_PROPERTY(gravity, r2_vec, vec)
WORLD_PROPERTY(substeps, int, int)
WORLD_PROPERTY(can_sleep, bool, flag)
WORLD_PROPERTY(bounce_threshold, double, number)
WORLD_PROPERTY(max_speed, double, number)
WORLD_PROPERTY(sleep_speed, double, number)
WORLD_PROPERTY(push_speed, double, number)
WORLD_PROPERTY(max_angular_speed, double, number)
WORLD_PROPERTY(sweep_depth, double, number)
WORLD_PROPERTY(whole_step_flight, bool, flag)
WORLD_PROPERTY(fixed_dt, double, number)
WORLD_PROPERTY(threads, int, int)

/* ---- Layers ---- */

int r2i_lua_read_layer(lua_State *L, int index, Name name, const World *world) {
  const char *word = r2i_lua_read_word(L, index, name, LAYER_RULE);
  r2_world *core = live_world(L, world);
  int layer = 0;
  if (r2_world_find_layer(core, word, &layer) == R2_OK) return layer;
  Suggestion suggestion = {.word = word};
  for (layer = 0; layer < r2_world_layer_count(core); layer++)
    r2i_lua_offer(&suggestion, r2_world_layer_name(core, layer));
  r2i_lua_fail(
      L,
      "%s is %s, but must be a declared layer (the nearest is \"%s\"); declare it in the world's layers, or with "
      "add_layer",
      r2i_lua_spell(name).text, r2i_lua_describe(L, index).text, suggestion.nearest);
}

static int get_layers(lua_State *L) {
  const World *self = check_only_self(L);
  lua_newtable(L);
  for (int layer = 1; layer < r2_world_layer_count(live_world(L, self)); layer++) {
    char name[R2_MAX_LAYER_NAME + 1];
    (void)snprintf(name, sizeof name, "%s", r2_world_layer_name(self->core, layer));
    lua_pushstring(L, name);
    lua_rawseti(L, -2, layer);
  }
  return 1;
}

static int add_layer(lua_State *L) {
  const World *self = check_self(L);
  const char *name = r2i_lua_read_word(L, 2, named("name"), LAYER_RULE);
  no_more_arguments(L, 2);
  int layer = 0;
  check_world(L, self, r2_world_add_layer(live_world(L, self), name, &layer));
  return 0;
}

static int get_collides(lua_State *L) {
  const World *self = check_self(L);
  int a = r2i_lua_read_layer(L, 2, named("layer_a"), self), b = r2i_lua_read_layer(L, 3, named("layer_b"), self);
  no_more_arguments(L, 3);
  bool collides = false;
  check_world(L, self, r2_world_collides(self->core, a, b, &collides));
  return push_flag(L, collides);
}

static int set_collides(lua_State *L) {
  const World *self = check_self(L);
  int a = r2i_lua_read_layer(L, 2, named("layer_a"), self), b = r2i_lua_read_layer(L, 3, named("layer_b"), self);
  check_world(L, self, r2_world_set_collides(self->core, a, b, last_flag(L, 4, "flag")));
  return 0;
}

/* ---- Objects ---- */

#define WORLD_LIST(name, Item, type) \
  void r2i_lua_fill_world_##name(lua_State *L, Buffer *buffer, void *world) { \
    const Item *items = NULL; \
    int count = 0; \
    check_world(L, world, r2_world_##name(live_world(L, world), &items, &count)); \
    APPEND_REFERENCES(buffer, type, items, count) \
  } \
  static int name(lua_State *L) { \
    return r2i_lua_push_handles(L, 1, type, r2i_lua_gather(L, 1, r2i_lua_fill_world_##name, check_only_self(L))); \
  }

WORLD_LIST(bodies, r2_body, TYPE_BODY)
WORLD_LIST(joints, r2_joint, TYPE_JOINT)
WORLD_LIST(characters, r2_character, TYPE_CHARACTER)

static int find_by_id(lua_State *L) {
  const World *self = check_self(L);
  Type type = (Type)lua_tointeger(L, OWN_VARIANT);
  double id = last_number(L, 2, "id");
  if (!isfinite(id) || id != floor(id)) r2i_lua_fail_value(L, 2, named("id"), "a whole number");
  r2_world *core = live_world(L, self);
  uint64_t key = id >= 1 && id <= MAX_ID ? r2i_lua_key_of_id(core, type, (uint64_t)id) : 0;
  return key ? r2i_lua_push_handle(L, 1, type, (Reference){key, (uint64_t)id}) : push_nil(L);
}

static void set_count_field(lua_State *L, const char *key, int64_t count) {
  push_int64(L, count);
  lua_setfield(L, -2, key);
}

static int stats(lua_State *L) {
  r2_stats result = r2_world_stats(live_world(L, check_only_self(L)));
  lua_createtable(L, 0, 8);
  set_number_field(L, "shared_ms", result.shared_ms);
  set_count_field(L, "bodies", result.bodies);
  set_count_field(L, "awake", result.awake);
  set_count_field(L, "colliders", result.colliders);
  set_count_field(L, "contacts", result.contacts);
  set_count_field(L, "joints", result.joints);
  set_count_field(L, "bytes", (int64_t)result.bytes);
  lua_createtable(L, 0, result.phase_count);
  for (int i = 0; i < result.phase_count; i++) set_number_field(L, result.phase_names[i], result.phase_ms[i]);
  lua_setfield(L, -2, "ms");
  return 1;
}

static int hash(lua_State *L) {
  const World *self = check_only_self(L);
  uint64_t value = 0;
  check_world(L, self, r2_world_hash(live_world(L, self), &value));
  char digits[16];
  for (int i = 15; i >= 0; i--, value >>= 4) digits[i] = "0123456789abcdef"[value & 15];
  lua_pushlstring(L, digits, sizeof digits);
  return 1;
}

void r2i_lua_define_world(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      {"destroy", destroy_method},
      METHOD(valid),
      GET_AND_SET(data),
      GET(units_per_meter),
      GET_AND_SET(gravity),
      GET_AND_SET(substeps),
      GET_AND_SET(can_sleep),
      GET_AND_SET(bounce_threshold),
      GET_AND_SET(max_speed),
      GET_AND_SET(sleep_speed),
      GET_AND_SET(push_speed),
      GET_AND_SET(max_angular_speed),
      GET_AND_SET(sweep_depth),
      GET_AND_SET(whole_step_flight),
      GET_AND_SET(fixed_dt),
      GET_AND_SET(threads),
      GET(layers),
      METHOD(add_layer),
      GET_AND_SET(collides),
      {"material", r2i_lua_material},
      {"set_material", r2i_lua_set_material},
      {"explode", r2i_lua_explode},
      {"pending", r2i_lua_pending},
      METHOD(bodies),
      METHOD(joints),
      METHOD(characters),
      METHOD(stats),
      METHOD(hash),
      {"add_body", r2i_lua_add_body},
      {"add_joint", r2i_lua_add_joint},
      {"add_character", r2i_lua_add_character},
      {"step", r2i_lua_step},
      {"update", r2i_lua_update},
      {"events", r2i_lua_events},
      {"draw", r2i_lua_draw_world},
      {"checkpoint", r2i_lua_checkpoint},
      {"restore", r2i_lua_restore},
      {"save", r2i_lua_save},
      {"__tostring", to_string},
      {"__close", destroy},
      {"__gc", destroy},
      {0},
  };
  r2i_lua_add_methods(L, type, methods);
  for (Type found = TYPE_BODY; found <= TYPE_CHARACTER; found++)
    r2i_lua_add_method(L, type, r2i_lua_type_name(found), find_by_id, (int)found);
  r2i_lua_add_queries(L);
}
