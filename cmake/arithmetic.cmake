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

set(arithmetic_options -fno-fast-math -ffp-contract=off -fno-math-errno)

if(x86 AND NOT APPLE)
  list(APPEND arithmetic_options -msse2 -mfpmath=sse)
  if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
    list(APPEND arithmetic_options -mstackrealign) # callers there align the stack to 4 bytes only
  endif()
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND arithmetic_options -fno-single-precision-constant)
  # gcc's vectoriser takes a rotation for a complex product, and fuses it in spite of -ffp-contract=off. On x86 it can
  # be denied the instructions. Arm's FCMLA has no such switch.
  if(x86)
    list(APPEND arithmetic_options -mno-fma -mno-fma4 -mno-avx512f)
  else()
    list(APPEND arithmetic_options -fno-tree-loop-vectorize -fno-tree-slp-vectorize)
  endif()
endif()
