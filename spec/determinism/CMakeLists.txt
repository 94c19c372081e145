# The program behind .ci/determinism. It needs nothing but the core, so it builds wherever that does.
cmake_minimum_required(VERSION 3.21)
project(rigid2d_determinism LANGUAGES C)

set(RIGID2D_LUA none CACHE STRING "")
add_subdirectory(../.. rigid2d)

file(GLOB scenario CONFIGURE_DEPENDS ../core/scenario*.c)
add_executable(determinism determinism.c ${scenario})
target_include_directories(determinism PRIVATE ../core)
target_compile_options(determinism PRIVATE $<IF:$<BOOL:${MSVC}>,/fp:precise,-ffp-contract=off>)
target_link_libraries(determinism PRIVATE rigid2d::rigid2d)
