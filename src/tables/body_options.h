/* A body's plain options: those that are only checked, stored and read back. A row here gives an option its member or
   flag in Body, its default, check, getter and setter in C and in Lua, its place in the hash and the save, and its turn
   in the random tests. The public header declares it by hand, as a member of r2_body_def and two functions.

   The order of rows is part of the save format, so add at the end. `version` is the first format to have the option. */
#pragma once

#include "rigid2d.h"

/* ROW(name, version, default, lowest, highest). A change wakes the body. */
#define FOR_EACH_BODY_NUMBER(ROW) \
  ROW(linear_damping, 1, 0, 0, R2_MAX_MAGNITUDE) \
  ROW(angular_damping, 1, 0, 0, R2_MAX_MAGNITUDE) \
  ROW(gravity_scale, 1, 1, -R2_MAX_MAGNITUDE, R2_MAX_MAGNITUDE)

/* ROW(name, version, default, its BodyFlag). What a change entails is in objects/body_options.c, `after_switch`. */
#define FOR_EACH_BODY_SWITCH(ROW) \
  ROW(can_sleep, 1, true, BODY_CAN_SLEEP) \
  ROW(fixed_rotation, 1, false, BODY_FIXED_ROTATION) \
  ROW(bullet, 1, false, BODY_BULLET)
