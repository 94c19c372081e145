# Sets arithmetic_options, which give the same bits everywhere. They follow the flags of the environment and of a parent
# project on the command line, and undo any of those that would change a result. src/base/arithmetic.h checks them.

if(MSVC)
  set(arithmetic_options /fp:precise /FIbase/arithmetic.h)
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    # clang-cl fuses multiply-adds under /fp:precise.
    list(APPEND arithmetic_options /clang:-fno-fast-math /clang:-ffp-contract=off)
  endif()
  return()
endif()

# clang warns if -fno-fast-math overrides an inherited -ffp-contract=fast, and may turn contraction on again.
set(arithmetic_options "SHELL:-ffp-contract=off -fno-fast-math -ffp-contract=off" -fno-math-errno)

if(x86 AND NOT APPLE)
  list(APPEND arithmetic_options -msse2 -mfpmath=sse)
  if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
    list(APPEND arithmetic_options -mstackrealign) # callers there align the stack to 4 bytes only
  endif()
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # gcc's vectoriser changes results. It takes a rotation for a complex product, and fuses it in spite of
  # -ffp-contract=off; and gcc 12 drops the rounding of two doubles to floats and back. The kernels are vectors already.
  list(APPEND arithmetic_options -fno-single-precision-constant -fno-tree-loop-vectorize -fno-tree-slp-vectorize)
  # This one file needs it, has no floats, and on x86 can be denied the fused instructions.
  if(x86)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/src/simd/rotations_kernel.c PROPERTIES
                                COMPILE_OPTIONS "-ftree-loop-vectorize;-mno-fma;-mno-fma4;-mno-avx512f")
  endif()
endif()
