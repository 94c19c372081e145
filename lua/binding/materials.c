/* world:material and world:set_material. */
#include "world.h"

int r2i_lua_material(lua_State *L) {
  const World *self = check_self(L);
  int a = r2i_lua_read_layer(L, 2, named("layer_a"), self), b = r2i_lua_read_layer(L, 3, named("layer_b"), self);
  no_more_arguments(L, 3);
  r2_material material;
  check_world(L, self, r2_world_material(self->core, a, b, &material));
  if (!material.has_friction && !material.has_restitution) return push_nil(L);
  lua_createtable(L, 0, 2);
  if (material.has_friction) set_number_field(L, "friction", material.friction);
  if (material.has_restitution) set_number_field(L, "restitution", material.restitution);
  return 1;
}

int r2i_lua_set_material(lua_State *L) {
  static const Option options[] = {
      {OPTIONAL_FIELD(r2_material, friction, NUMBER)}, {OPTIONAL_FIELD(r2_material, restitution, NUMBER)}, {0}};
  const World *self = check_self(L);
  fix_arguments(L, 4);
  r2_material material = {0};
  if (!lua_isnil(L, 4)) read_options(L, 4, &(Schema){.name = "material", .options = options}, &material);
  int a = r2i_lua_read_layer(L, 2, named("layer_a"), self), b = r2i_lua_read_layer(L, 3, named("layer_b"), self);
  check_world(L, self, r2_world_set_material(self->core, a, b, &material));
  return 0;
}
