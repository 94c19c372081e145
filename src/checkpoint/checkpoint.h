/* What a world's own life needs of checkpoints. */
#pragma once

#include "model/world.h"

/* For a world about to be destroyed. Its checkpoints live on. */
void r2i_leave_checkpoints(r2_world *world);
