# macOS from another system, with zig as the compiler. Set CMAKE_SYSTEM_PROCESSOR to aarch64 or x86_64.
set(CMAKE_SYSTEM_NAME Darwin)
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER zig cc -target ${CMAKE_SYSTEM_PROCESSOR}-macos.11.0)
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSTEM_PROCESSOR)

# CMake asks for Apple's tools. A module needs only an archiver that knows Apple's objects.
set(CMAKE_INSTALL_NAME_TOOL true)
set(CMAKE_C_ARCHIVE_CREATE "zig ar qcs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_APPEND "zig ar qs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_FINISH "")

# zig cannot link a bundle, and Lua loads a shared library as well. CMake reads this file again after its own rules.
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_FILE})
set(CMAKE_SHARED_MODULE_CREATE_C_FLAGS -shared)
