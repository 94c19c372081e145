# find_package(rigid2d) gives rigid2d::rigid2d and, if it was built, rigid2d::lua. The host supplies Lua itself.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/rigid2d-targets.cmake")
