# A game that keeps rigid2d in its own tree. .ci/install builds it, with examples/embed copied beside it.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

find_package(Lua 5.4 EXACT REQUIRED)
add_subdirectory(${RIGID2D_SOURCE} rigid2d)

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE rigid2d::rigid2d)

add_executable(host ../embed/host.c)
target_include_directories(host PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(host PRIVATE rigid2d::lua ${LUA_LIBRARIES})
