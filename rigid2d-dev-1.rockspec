rockspec_format = "3.0"
package = "rigid2d"
version = "dev-1"

-- `luarocks make` builds the clone that it is run in. For `luarocks build` or `pack`, give a clone's whole URL here.
source = { url = "git+file://." }

description = {
  summary = "A 2D rigid-body physics engine",
  detailed = "Shapes, joints, characters, queries, rollback and saves, on a deterministic SIMD core in C.",
  license = "MIT",
}

-- rigid2d.tiled loads dkjson, luaexpat or lua-zlib only for a map that needs one, and names it if it is missing.
dependencies = { "lua >= 5.1, < 5.6" }

build = {
  type = "cmake",
  variables = {
    CMAKE_BUILD_TYPE = "Release",
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    RIGID2D_INSTALL = "OFF",
    RIGID2D_LUA = "auto",
    RIGID2D_MODULE_DIR = "$(LIBDIR)",
    RIGID2D_SCRIPT_DIR = "$(LUADIR)",
  },
  platforms = { windows = { variables = { LUA_LIBRARY = "$(LUA_LIBDIR)/$(LUALIB)" } } },
}
