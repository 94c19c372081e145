# rigid2d::rigid2d, the C library.

find_package(Threads REQUIRED)
set(system_libraries Threads::Threads $<$<BOOL:${UNIX}>:m>)

file(GLOB_RECURSE files CONFIGURE_DEPENDS src/*.c)
rigid2d_split_kernels(core ${files})

add_library(rigid2d STATIC EXCLUDE_FROM_ALL ${core_sources} ${core_kernels})
add_library(rigid2d::rigid2d ALIAS rigid2d)
rigid2d_configure(rigid2d)
rigid2d_offer_header(rigid2d src/rigid2d.h)
target_link_libraries(rigid2d PUBLIC ${system_libraries})
