# rigid2d::lua, the static binding for hosts, and rigid2d_module, the library that require loads.

include(${CMAKE_CURRENT_LIST_DIR}/find_lua.cmake)
if(lua_problem)
  if(RIGID2D_MODULE)
    message(FATAL_ERROR "${lua_problem}. Install that Lua's headers, set RIGID2D_LUA or LUA_INCLUDE_DIR, or pass "
                        "-DRIGID2D_LUA=none to build the C library alone.")
  endif()
  message(STATUS "rigid2d: ${lua_problem}, so rigid2d::lua is left out")
  return()
endif()

# A module takes Lua from the program that loads it. Only Windows needs to be told which library that is.
function(rigid2d_add_lua_module target name)
  add_library(${target} MODULE ${ARGN})
  rigid2d_configure(${target})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} ARCHIVE_OUTPUT_NAME ${target}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
  rigid2d_keep_float_mode(${target})
  if(WIN32)
    target_link_libraries(${target} PRIVATE ${LUA_LIBRARY})
  elseif(APPLE)
    target_link_options(${target} PRIVATE LINKER:-undefined,dynamic_lookup)
  endif()
endfunction()

file(GLOB binding_sources CONFIGURE_DEPENDS lua/binding/*.c)

add_library(rigid2d_lua STATIC EXCLUDE_FROM_ALL ${binding_sources})
add_library(rigid2d::lua ALIAS rigid2d_lua)
rigid2d_configure(rigid2d_lua)
target_include_directories(rigid2d_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
rigid2d_offer_header(rigid2d_lua lua/binding/rigid2d_lua.h)
target_link_libraries(rigid2d_lua PUBLIC rigid2d)

if(NOT RIGID2D_MODULE)
  return()
endif()

set(lto OFF)
if(RIGID2D_LTO AND NOT RIGID2D_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  include(CheckIPOSupported)
  check_ipo_supported(RESULT lto)
endif()

# Link-time optimisation inlines the core's getters into their Lua wrappers. It gets objects of its own, because a
# static library of such objects would serve only this one compiler.
if(lto)
  rigid2d_add_lua_module(rigid2d_module rigid2d ${binding_sources} ${core_sources} ${core_kernels})
  set_target_properties(rigid2d_module PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
  target_link_libraries(rigid2d_module PRIVATE ${system_libraries})
  target_link_options(rigid2d_module PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:${arithmetic_options}>")
else()
  rigid2d_add_lua_module(rigid2d_module rigid2d ${binding_sources})
  target_link_libraries(rigid2d_module PRIVATE rigid2d)
endif()
