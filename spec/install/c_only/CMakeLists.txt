# A game that uses only the C library, and has another Lua and headers with common names. .ci/install builds it.
cmake_minimum_required(VERSION 3.21)
project(c_only C)

file(WRITE ${PROJECT_BINARY_DIR}/lua/lua.h "#define LUA_VERSION_NUM 502\n")
set(LUA_INCLUDE_DIR ${PROJECT_BINARY_DIR}/lua CACHE PATH "")
set(RIGID2D_SHARED ON)
add_subdirectory(${RIGID2D_SOURCE} rigid2d)

file(WRITE ${PROJECT_BINARY_DIR}/hidden.c "#if __has_include(<base/vec.h>)\n#error rigid2d shows its own headers\n#endif\n")
add_executable(consumer ../consumer.c ${PROJECT_BINARY_DIR}/hidden.c)
target_link_libraries(consumer PRIVATE rigid2d::shared)
