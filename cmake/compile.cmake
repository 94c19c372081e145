# How every target of the project is compiled.

include(${CMAKE_CURRENT_LIST_DIR}/target.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/arithmetic.cmake)

if(MSVC)
  set(compile_options /W3 /utf-8 -D_CRT_SECURE_NO_WARNINGS $<$<BOOL:${RIGID2D_WERROR}>:/WX>)
  set(avx2_options /arch:AVX2)
  if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    list(APPEND compile_options /experimental:c11atomics) # Visual Studio 2022 17.5 or later
  endif()
else()
  set(compile_options -Wall -Wextra $<$<BOOL:${RIGID2D_WERROR}>:-Werror>)
  set(avx2_options -mavx2)
endif()
list(APPEND compile_options ${arithmetic_options})

if(APPLE AND CMAKE_OSX_ARCHITECTURES MATCHES ";")
  set(avx2_options "SHELL:-Xarch_x86_64 -mavx2" -Wno-unused-command-line-argument)
endif()
if(EMSCRIPTEN)
  list(APPEND compile_options -msimd128)
endif()

# gcc does not align the Win64 stack to 32 bytes, yet spills AVX registers as if it did (gcc bug 54412).
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND avx2_options -Wa,-muse-unaligned-vector-move)
endif()

# A call into Lua then takes one jump rather than two.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  list(APPEND compile_options -fno-plt)
endif()

# Beside a SIMD back end the scalar one is only a reference, and inlining its eight lanes would be a third of the build.
if(NOT MSVC AND (backend_definitions OR RIGID2D_SANITIZE))
  set(scalar_options -fno-inline)
endif()

set(link_options "")
if(RIGID2D_SANITIZE)
  list(APPEND compile_options -fsanitize=${RIGID2D_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1
       -DR2_SANITIZED)
  list(APPEND link_options -fsanitize=${RIGID2D_SANITIZE})
endif()
if(RIGID2D_FUZZ)
  list(APPEND compile_options -fsanitize=fuzzer-no-link)
  list(APPEND link_options -fsanitize=fuzzer-no-link)
  set(simd128_options $<$<BOOL:${x86}>:-fno-sanitize=all>) # the fuzzers run the best back end, and the scalar one
endif()

if(RIGID2D_ASSERTS OR RIGID2D_SANITIZE OR RIGID2D_FUZZ)
  set(assert_definition R2_ASSERTS)
else()
  set(assert_definition $<$<CONFIG:Debug>:R2_ASSERTS>)
endif()

# A target stays out of link-time optimisation unless it sets INTERPROCEDURAL_OPTIMIZATION afterwards. Inlined into a
# host's functions, the engine's arithmetic would be compiled with the host's flags.
set(without_lto $<$<NOT:$<BOOL:$<TARGET_PROPERTY:INTERPROCEDURAL_OPTIMIZATION>>>:$<IF:$<C_COMPILER_ID:MSVC>,/GL-,-fno-lto>>)

function(rigid2d_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_EXTENSIONS ON C_VISIBILITY_PRESET hidden
                        POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER ${configuration} capitals)
    set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION_${capitals})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE ${backend_definitions} ${assert_definition})
  target_compile_options(${target} PRIVATE ${compile_options} ${without_lto})
  target_link_options(${target} PUBLIC ${link_options})
endfunction()

# For a program of the project's own. Under Emscripten, node runs it with the machine's files.
function(rigid2d_add_program target)
  add_executable(${target} ${ARGN})
  rigid2d_configure(${target})
  target_link_libraries(${target} PRIVATE rigid2d)
  if(EMSCRIPTEN)
    target_link_options(${target} PRIVATE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB -sEXIT_RUNTIME
                        -sWASM_ASYNC_COMPILATION=0)
  endif()
endfunction()

# A shared object that is linked with a fast-math flag makes the whole process flush subnormals when it is loaded.
function(rigid2d_keep_float_mode target)
  if(NOT MSVC)
    target_link_options(${target} PRIVATE -fno-fast-math -fno-unsafe-math-optimizations)
  endif()
endfunction()

# Lets what links `target` include `header`, and nothing else of the folder that it is in: a game may have a world.h or
# a base/ of its own.
function(rigid2d_offer_header target header)
  cmake_path(GET header FILENAME name)
  set(folder ${PROJECT_BINARY_DIR}/include/${target})
  file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "#include \"${PROJECT_SOURCE_DIR}/${header}\"\n" @ONLY)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${folder}>)
endfunction()

# Sets NAME_sources to the plain C files among the arguments, and NAME_kernels to the objects of the *_kernel.c files,
# compiled once per back end. Kernels stay out of link-time optimisation, so AVX2 code cannot spread beyond them.
function(rigid2d_split_kernels name)
  set(sources ${ARGN})
  set(kernels ${ARGN})
  set(objects "")
  list(FILTER sources EXCLUDE REGEX "_kernel\\.c$")
  list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
  if(kernels)
    foreach(backend ${backends})
      set(target rigid2d_${name}_${backend})
      string(TOUPPER ${backend} capitals)
      add_library(${target} OBJECT EXCLUDE_FROM_ALL ${kernels})
      rigid2d_configure(${target})
      target_compile_definitions(${target} PRIVATE R2_BACKEND=${backend} R2_BACKEND_${capitals})
      target_compile_options(${target} PRIVATE ${${backend}_options})
      list(APPEND objects $<TARGET_OBJECTS:${target}>)
    endforeach()
  endif()
  set(${name}_sources ${sources} PARENT_SCOPE)
  set(${name}_kernels ${objects} PARENT_SCOPE)
endfunction()
