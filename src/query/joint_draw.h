/* A joint's picture. */
#pragma once

#include "model/world.h"

/* Draws it if it is in `view`, which may be NULL, and both bodies are enabled. */
void r2i_draw_joint(r2_world *world, int joint, const r2_drawer *drawer, const r2_aabb *view);
