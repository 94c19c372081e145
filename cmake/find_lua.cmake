# Finds the Lua that RIGID2D_LUA names. Sets lua_version (5.1 for LuaJIT), LUA_INCLUDE_DIR and, where there is one,
# LUA_LIBRARY; or lua_problem. CMake's own FindLua knows neither LuaJIT nor 5.5, and insists on a library that the module
# does not need.

set(lua_problem "")
set(lua_header lua.h)
if(RIGID2D_LUA STREQUAL "jit")
  set(lua_header luajit.h)
  set(lua_names luajit-2.1 luajit-2.0 luajit-5.1 luajit lua51)
elseif(RIGID2D_LUA MATCHES "^5\\.([1-5])$")
  set(lua_names lua${RIGID2D_LUA} lua5${CMAKE_MATCH_1} lua-${RIGID2D_LUA} lua)
elseif(RIGID2D_LUA STREQUAL "auto")
  set(lua_names lua)
else()
  message(FATAL_ERROR "RIGID2D_LUA is '${RIGID2D_LUA}'; it must be 5.1, jit, 5.2, 5.3, 5.4, 5.5, auto or none.")
endif()

# A new choice of Lua drops what was found for the old one, but not a path given along with the choice.
foreach(variable LUA_INCLUDE_DIR LUA_LIBRARY)
  if(NOT "${RIGID2D_LUA}" STREQUAL "${RIGID2D_LAST_LUA}" AND "${${variable}}" STREQUAL "${RIGID2D_LAST_${variable}}")
    unset(${variable} CACHE)
  endif()
endforeach()

find_path(LUA_INCLUDE_DIR ${lua_header} PATH_SUFFIXES ${lua_names} DOC "The folder that holds lua.h")
find_library(LUA_LIBRARY NAMES ${lua_names} DOC "The Lua library, which only Windows modules and hosts link")
set(RIGID2D_LAST_LUA ${RIGID2D_LUA} CACHE INTERNAL "")
set(RIGID2D_LAST_LUA_INCLUDE_DIR ${LUA_INCLUDE_DIR} CACHE INTERNAL "")
set(RIGID2D_LAST_LUA_LIBRARY ${LUA_LIBRARY} CACHE INTERNAL "")

if(EXISTS "${LUA_INCLUDE_DIR}/lua.h")
  set(version_pattern ".*define[ \t]+LUA_VERSION_(NUM[ \t]+50|MINOR_N[ \t]+)([0-9]).*")
  file(STRINGS ${LUA_INCLUDE_DIR}/lua.h version_line REGEX ${version_pattern})
  string(REGEX REPLACE ${version_pattern} "5.\\2" lua_version "${version_line}")
  if(RIGID2D_LUA MATCHES "^5" AND NOT lua_version STREQUAL RIGID2D_LUA)
    set(lua_problem "${LUA_INCLUDE_DIR}/lua.h is Lua ${lua_version}, not ${RIGID2D_LUA}")
  endif()
else()
  set(lua_problem "No headers were found for Lua ${RIGID2D_LUA}")
endif()
