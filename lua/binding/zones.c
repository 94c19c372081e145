/* A collider's fluid and field, which are tables. */
#include "collider.h"

r2_fluid r2i_lua_read_fluid(lua_State *L, int index) {
  static const Option options[] = {{FIELD(r2_fluid, density, NUMBER), .needed_by = 1},
                                   {FIELD(r2_fluid, drag, NUMBER)},
                                   {FIELD(r2_fluid, flow, VEC)},
                                   {0}};
  r2_fluid fluid = {.drag = 1};
  read_options(L, index, &(Schema){"fluid", options, NULL, 1, "a fluid", 0}, &fluid);
  return fluid;
}

r2_field r2i_lua_read_field(lua_State *L, int index) {
  enum { ACCELERATION = 1, STRENGTH = 2 };
  static const Option options[] = {{FIELD(r2_field, acceleration, VEC)},
                                   {FIELD(r2_field, strength, NUMBER)},
                                   {FIELD(r2_field, falloff, INT)},
                                   {FIELD(r2_field, center, VEC)},
                                   {0}};
  r2_field field = {0};
  uint32_t given = read_options(L, index, &(Schema){.name = "field", .options = options}, &field);
  field.is_radial = given != ACCELERATION;
  if (field.is_radial && (given & (ACCELERATION | STRENGTH)) != STRENGTH)
    r2i_lua_fail(L, "field must have either an acceleration alone, or a strength with any falloff and center");
  return field;
}

static r2_fluid last_fluid(lua_State *L, int index, const char *name) {
  (void)name;
  no_more_arguments(L, index);
  return r2i_lua_read_fluid(L, index);
}

static r2_field last_field(lua_State *L, int index, const char *name) {
  (void)name;
  no_more_arguments(L, index);
  return r2i_lua_read_field(L, index);
}

static int push_fluid(lua_State *L, r2_fluid fluid) {
  lua_createtable(L, 0, 3);
  set_number_field(L, "density", fluid.density);
  set_number_field(L, "drag", fluid.drag);
  set_vec_field(L, "flow", fluid.flow);
  return 1;
}

static int push_field(lua_State *L, r2_field field) {
  lua_createtable(L, 0, 3);
  if (!field.is_radial) {
    set_vec_field(L, "acceleration", field.acceleration);
    return 1;
  }
  set_number_field(L, "strength", field.strength);
  lua_pushinteger(L, field.falloff);
  lua_setfield(L, -2, "falloff");
  set_vec_field(L, "center", field.center);
  return 1;
}

OPTIONAL_GETTER(collider, fluid, r2_fluid, push_fluid)
OPTIONAL_SETTER(collider, fluid, r2_fluid, last_fluid)

/* The macro would name this get_field, which is taken. */
static int get_gravity_field(lua_State *L) {
  const Handle *self = check_only_self(L);
  bool is_set = false;
  r2_field field;
  check_handle(L, self, r2_collider_field(as_collider(L, self), &is_set, &field));
  return is_set ? push_field(L, field) : push_nil(L);
}

OPTIONAL_SETTER(collider, field, r2_field, last_field)

void r2i_lua_add_zone_methods(lua_State *L, Type type) {
  r2i_lua_add_property(L, type, "fluid", get_fluid, set_fluid, 0);
  r2i_lua_add_property(L, type, "field", get_gravity_field, set_field, 0);
}
