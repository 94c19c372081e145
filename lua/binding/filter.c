#include "filter.h"

static uint64_t layer_bit(lua_State *L, int index, Name name, const World *world) {
  return (uint64_t)1 << r2i_lua_read_layer(L, index, name, world);
}

static uint64_t read_layers(lua_State *L, int index, const World *world) {
  Name name = {"filter", "layers", 0};
  if (lua_type(L, index) == LUA_TSTRING) return layer_bit(L, index, name, world);
  uint64_t layers = 0;
  int count = r2i_lua_read_length(L, index, name, "a layer's name or a list of them");
  for (int i = 1; i <= count; i++) {
    lua_rawgeti(L, index, i);
    layers |= layer_bit(L, -1, item_of(name, i), world);
    lua_pop(L, 1);
  }
  return layers;
}

static void read_ignored(lua_State *L, int index, const World *world, Filter *filter) {
  Name name = {"filter", "ignore", 0};
  bool is_list = lua_type(L, index) != LUA_TUSERDATA;
  int count = is_list ? r2i_lua_read_length(L, index, name, "a body or a list of them") : 1;
  r2_body *bodies = filter->ignored;
  if (count > IGNORED_WITHOUT_GARBAGE) bodies = new_userdata(L, (size_t)count * sizeof *bodies, 0);
  if (!is_list) bodies[0] = r2i_lua_read_body(L, index, name, world);
  for (int i = 0; is_list && i < count; i++) {
    lua_rawgeti(L, index, i + 1);
    bodies[i] = r2i_lua_read_body(L, -1, item_of(name, i + 1), world);
    lua_pop(L, 1);
  }
  filter->core.ignore = bodies;
  filter->core.ignore_count = count;
}

static void read_table(lua_State *L, int index, const World *world, Filter *filter) {
  static const Option options[] = {
      {.name = "layers"}, {.name = "ignore"}, {FIELD(r2_filter, sensors, FLAG)}, {FIELD(r2_filter, inside, FLAG)}, {0},
  };
  static const Schema schema = {.name = "filter", .options = options};
  r2i_lua_check_keys(L, index, &schema);
  if (get_field(L, index, "layers") != LUA_TNIL) {
    filter->core.layers = read_layers(L, lua_gettop(L), world);
    filter->core.sensors = true;
  }
  lua_pop(L, 1);
  r2i_lua_read_fields(L, index, &schema, &filter->core);
  if (get_field(L, index, "ignore") != LUA_TNIL) read_ignored(L, lua_gettop(L), world, filter);
}

void r2i_lua_read_filter(lua_State *L, int index, const World *world, Filter *filter) {
  filter->core = r2_default_filter();
  no_more_arguments(L, index);
  switch (lua_type(L, index)) {
  case LUA_TNONE:
  case LUA_TNIL: break;
  case LUA_TSTRING:
    filter->core.layers = layer_bit(L, index, named("filter"), world);
    filter->core.sensors = true;
    break;
  case LUA_TTABLE: read_table(L, index, world, filter); break;
  default: r2i_lua_fail_value(L, index, named("filter"), "a layer's name or a table");
  }
}
