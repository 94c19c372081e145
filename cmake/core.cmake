# rigid2d::rigid2d, the C library, and rigid2d::shared, the same as a shared library.

find_package(Threads REQUIRED)
set(system_libraries Threads::Threads $<$<BOOL:${UNIX}>:m>)

file(GLOB_RECURSE files CONFIGURE_DEPENDS src/*.c)
rigid2d_split_kernels(core ${files})

add_library(rigid2d STATIC EXCLUDE_FROM_ALL ${core_sources} ${core_kernels})
add_library(rigid2d::rigid2d ALIAS rigid2d)
rigid2d_configure(rigid2d)
rigid2d_offer_header(rigid2d src/rigid2d.h)
target_link_libraries(rigid2d PUBLIC ${system_libraries})

if(RIGID2D_SHARED)
  add_library(rigid2d_shared SHARED ${core_sources} ${core_kernels})
  add_library(rigid2d::shared ALIAS rigid2d_shared)
  rigid2d_configure(rigid2d_shared)
  rigid2d_offer_header(rigid2d_shared src/rigid2d.h)
  rigid2d_keep_float_mode(rigid2d_shared)
  target_compile_definitions(rigid2d_shared PRIVATE R2_BUILDING_SHARED INTERFACE R2_SHARED)
  target_link_libraries(rigid2d_shared PRIVATE ${system_libraries})
  # No release keeps another's binary interface, so each has its own soname. The prefix keeps Windows' files apart from
  # the module's and the static library's.
  set_target_properties(rigid2d_shared PROPERTIES OUTPUT_NAME rigid2d PREFIX lib IMPORT_PREFIX lib EXPORT_NAME shared
                        SOVERSION ${PROJECT_VERSION})
endif()
