# Which back ends to build. CMAKE_SYSTEM_PROCESSOR will not do: with -m32, a universal macOS build, Visual Studio's -A, or
# a 32-bit system on a 64-bit kernel, it names the machine that builds. So the compiler is asked.

# Sets `result` if the macro of src/base/target.h is defined for any of the architectures that are built.
function(rigid2d_target_defines macro result)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  string(MD5 setting "${CMAKE_C_FLAGS} ${CMAKE_OSX_ARCHITECTURES}")
  set(lacks RIGID2D_LACKS_${macro}_${setting})
  if(NOT DEFINED ${lacks})
    set(folder ${PROJECT_BINARY_DIR}/CMakeFiles/${macro})
    file(WRITE ${folder}/probe.c "#include \"${PROJECT_SOURCE_DIR}/src/base/target.h\"\n"
                                 "#ifdef ${macro}\n#error\n#endif\nextern int probe;\n")
    try_compile(${lacks} ${folder} ${folder}/probe.c)
  endif()
  if(${lacks})
    set(${result} OFF PARENT_SCOPE)
  else()
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

rigid2d_target_defines(TARGET_X86 x86)
rigid2d_target_defines(SIMD128_NAME simd128)

set(backends scalar)
set(backend_definitions "")
if(simd128 OR EMSCRIPTEN)
  list(APPEND backends simd128)
  list(APPEND backend_definitions R2_BUILT_SIMD128)
endif()
if(x86)
  list(APPEND backends avx2)
  list(APPEND backend_definitions R2_BUILT_AVX2)
endif()
