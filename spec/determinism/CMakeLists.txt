# The program behind .ci/determinism. It needs nothing but the core, so it builds wherever that does.

file(GLOB scenario CONFIGURE_DEPENDS ../core/scenario*.c)
add_executable(determinism determinism.c ${scenario})
rigid2d_configure(determinism)
target_include_directories(determinism PRIVATE ../core)
target_link_libraries(determinism PRIVATE rigid2d)
if(EMSCRIPTEN)
  target_link_options(determinism PRIVATE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB -sEXIT_RUNTIME
                      -sWASM_ASYNC_COMPILATION=0)
endif()
