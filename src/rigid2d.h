/* rigid2d: a 2D rigid-body physics engine. Include this header for the whole public C API, which rigid2d/
   holds by topic.

   Units are the caller's own. Angles are radians, positive from +x toward +y, and do not wrap. Defaults given in metres
   are multiplied by the world's units_per_meter.

   A call that can fail returns a status. On failure it has changed nothing (but see r2_world_step), and its message is
   in the r2_error that it was given (which may be NULL) or, for a call on a world or a handle, in r2_world_error().

   A pointer may be NULL only where its function says so. Any other NULL gives R2_INVALID, and a handle of all zeros
   gives R2_DESTROYED. A function that has no status does nothing with either, and gives zeros.

   Start every *_def from its default function, so that fields added later get their defaults.

   A list result (`const T **items, int *count`) belongs to the world, and lasts until the same function is next called
   on that world. So a loop over a list may call anything else, and may change the world: the list stays as it was, and
   a handle in it whose object is destroyed meanwhile gives R2_DESTROYED.

   One thread at a time may use a world, queries included. Worlds are independent, and shapes are shared freely. */
#ifndef RIGID2D_H
#define RIGID2D_H

#include "rigid2d/base.h"
#include "rigid2d/body.h"
#include "rigid2d/character.h"
#include "rigid2d/collider.h"
#include "rigid2d/draw.h"
#include "rigid2d/event.h"
#include "rigid2d/explosion.h"
#include "rigid2d/joint.h"
#include "rigid2d/query.h"
#include "rigid2d/replay.h"
#include "rigid2d/review.h"
#include "rigid2d/shape.h"
#include "rigid2d/world.h"

#endif
