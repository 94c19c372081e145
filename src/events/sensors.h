/* Keeps the overlaps up to date, and reports their begins and ends. After a step, two colliders that filters allow, one
   of them a sensor, have an Overlap exactly if their shapes overlap. */
#pragma once

#include "model/world.h"

enum { SPARE_TOUCHES = 16 };

/* Before the solver. In a world with characters, this leaves room for SPARE_TOUCHES calls of r2i_begin_touch. */
r2_status r2i_prepare_sensors(r2_world *world);
/* After the sweeps, before anything sleeps: follows the step's paths, and adds their events and those that waited. What
   it finds no room for, the next step reports. */
void r2i_sense_step(r2_world *world);

/* For a body about to be moved between steps, without turning: its origin goes straight from each of `count` stops to
   the next, and there are at least two. The next step reports what it met and left. This leaves room for `touches`
   calls of r2i_begin_touch; on failure nothing has changed. */
r2_status r2i_sense_move(r2_world *world, int body, const Vec *stops, int count, int touches);
/* Notes that two solid colliders on bodies that are not dynamic touch, unless that is known. The normal points from a
   to b. It takes reserved room. The touch ends by itself, once they are farther apart than the contact margin. */
void r2i_begin_touch(r2_world *world, int collider_a, int collider_b, Vec point, Vec normal, double speed);
