# The program behind .ci/determinism. It needs nothing but the core, so it builds wherever that does.

file(GLOB scenario CONFIGURE_DEPENDS ../core/scenario*.c)
rigid2d_add_program(determinism determinism.c ${scenario})
target_include_directories(determinism PRIVATE ../core)
