# Finds the Lua that RIGID2D_LUA names. Sets lua_version (5.1 for LuaJIT), LUA_INCLUDE_DIR and, where there is one,
# LUA_LIBRARY. CMake's own FindLua knows neither LuaJIT nor 5.5, and insists on a library that the module does not need.

if(RIGID2D_LUA STREQUAL "jit")
  set(lua_version 5.1)
  set(lua_header luajit.h)
  set(lua_names luajit-2.1 luajit-2.0 luajit-5.1 luajit lua51)
elseif(RIGID2D_LUA MATCHES "^5\\.([1345])$")
  set(lua_version ${RIGID2D_LUA})
  set(lua_header lua.h)
  set(lua_names lua${lua_version} lua5${CMAKE_MATCH_1} lua-${lua_version} lua)
else()
  message(FATAL_ERROR "RIGID2D_LUA is '${RIGID2D_LUA}'; it must be 5.1, jit, 5.3, 5.4, 5.5 or none.")
endif()

if(DEFINED RIGID2D_LUA_SEARCHED AND NOT RIGID2D_LUA_SEARCHED STREQUAL RIGID2D_LUA)
  unset(LUA_INCLUDE_DIR CACHE)
  unset(LUA_LIBRARY CACHE)
endif()
set(RIGID2D_LUA_SEARCHED ${RIGID2D_LUA} CACHE INTERNAL "")

find_path(LUA_INCLUDE_DIR ${lua_header} PATH_SUFFIXES ${lua_names} DOC "The folder that holds lua.h")
find_library(LUA_LIBRARY NAMES ${lua_names} DOC "The Lua library, which only Windows modules and hosts link")

if(EXISTS "${LUA_INCLUDE_DIR}/lua.h")
  string(REPLACE "5." "" lua_minor ${lua_version})
  file(STRINGS ${LUA_INCLUDE_DIR}/lua.h version_line
       REGEX "define[ \t]+LUA_VERSION_(NUM[ \t]+50|MINOR_N[ \t]+)${lua_minor}")
  if(NOT version_line)
    message(FATAL_ERROR "${LUA_INCLUDE_DIR}/lua.h is not Lua ${lua_version}. Set RIGID2D_LUA or LUA_INCLUDE_DIR.")
  endif()
endif()
