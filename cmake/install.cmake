# What cmake --install puts where. Every installed file finds the others by relative path, so a prefix can be moved.

set(RIGID2D_MODULE_DIR "" CACHE STRING "Where to install the module, if not in lib/lua/VERSION")
set(RIGID2D_SCRIPT_DIR "" CACHE STRING "Where to install the Lua files, if not in share/lua/VERSION")

if(TARGET rigid2d_module)
  if(NOT RIGID2D_MODULE_DIR)
    set(RIGID2D_MODULE_DIR lib/lua/${lua_version})
  endif()
  if(NOT RIGID2D_SCRIPT_DIR)
    set(RIGID2D_SCRIPT_DIR share/lua/${lua_version})
  endif()
  install(TARGETS rigid2d_module LIBRARY DESTINATION ${RIGID2D_MODULE_DIR})
  install(DIRECTORY lua/rigid2d DESTINATION ${RIGID2D_SCRIPT_DIR})
  install(DIRECTORY lua/types DESTINATION ${CMAKE_INSTALL_DATADIR}/rigid2d OPTIONAL)
endif()

if(NOT RIGID2D_INSTALL)
  return()
endif()

set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(rigid2d_install_library target header package)
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(TARGETS ${target} EXPORT rigid2d INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES ${header} TYPE INCLUDE)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

rigid2d_install_library(rigid2d src/rigid2d.h rigid2d)
install(DIRECTORY src/rigid2d TYPE INCLUDE)
if(TARGET rigid2d_shared)
  install(TARGETS rigid2d_shared EXPORT rigid2d INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()
if(TARGET rigid2d_lua)
  set_target_properties(rigid2d_lua PROPERTIES EXPORT_NAME lua)
  rigid2d_install_library(rigid2d_lua lua/binding/rigid2d_lua.h rigid2d-lua)
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rigid2d)
write_basic_package_version_file(rigid2d-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT rigid2d NAMESPACE rigid2d:: FILE rigid2d-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/rigid2d-config.cmake ${PROJECT_BINARY_DIR}/rigid2d-config-version.cmake
        DESTINATION ${package_folder})
