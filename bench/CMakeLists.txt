# rigid2d_bench: everything that bench/run.lua loads.

rigid2d_add_lua_module(bench_clock bench_clock clock.c)
add_custom_target(rigid2d_bench DEPENDS rigid2d_module bench_clock)

find_package(box2d 3.2 CONFIG QUIET)
if(box2d_FOUND)
  rigid2d_add_lua_module(bench_box2d bench_box2d box2d_adapter.c)
  target_link_libraries(bench_box2d PRIVATE box2d::box2d Threads::Threads)
  add_dependencies(rigid2d_bench bench_box2d)
endif()
