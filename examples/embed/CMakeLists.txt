# With rigid2d installed in PREFIX:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/host game.lua
cmake_minimum_required(VERSION 3.21)
project(host C)

find_package(Lua 5.4 EXACT REQUIRED)
find_package(rigid2d REQUIRED)

add_executable(host host.c)
target_include_directories(host PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(host PRIVATE rigid2d::lua ${LUA_LIBRARIES})
