# How every target of the project is compiled.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(backends scalar sse2 avx2)
  set(backend_definition R2_HAVE_AVX2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  set(backends scalar neon)
  set(backend_definition R2_HAVE_NEON)
else()
  set(backends scalar)
  set(backend_definition "")
endif()

# The same bits everywhere: no fused multiply-add, and no fast-math whatever the host's flags say.
if(MSVC)
  set(compile_options /W3 /fp:precise $<$<BOOL:${RIGID2D_WERROR}>:/WX>)
  set(avx2_options /arch:AVX2)
else()
  set(compile_options -Wall -Wextra $<$<BOOL:${RIGID2D_WERROR}>:-Werror>
      -fno-fast-math -ffp-contract=off -fno-math-errno)
  set(avx2_options -mavx2)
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
if(NOT MSVC AND (backend_definition OR RIGID2D_SANITIZE))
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
  set(sse2_options -fno-sanitize=all) # the fuzzers run the AVX2 and the scalar kernels
endif()

if(RIGID2D_ASSERTS OR RIGID2D_SANITIZE OR RIGID2D_FUZZ)
  set(assert_definition R2_ASSERTS)
else()
  set(assert_definition $<$<CONFIG:Debug>:R2_ASSERTS>)
endif()

function(rigid2d_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE ${backend_definition} ${assert_definition})
  target_compile_options(${target} PRIVATE ${compile_options})
  target_link_options(${target} PUBLIC ${link_options})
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
      set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
      target_compile_definitions(${target} PRIVATE R2_BACKEND=${backend} R2_BACKEND_${capitals})
      target_compile_options(${target} PRIVATE ${${backend}_options})
      list(APPEND objects $<TARGET_OBJECTS:${target}>)
    endforeach()
  endif()
  set(${name}_sources ${sources} PARENT_SCOPE)
  set(${name}_kernels ${objects} PARENT_SCOPE)
endfunction()
