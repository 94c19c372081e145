/* What a swept body does about the things in its way. */
#pragma once

#include "continuous/sweep_search.h"

/* The whole of the body's path in this step. */
PathSegment r2i_first_segment(const Sweep *sweep, const Body *body, bool meets_dynamic);
/* Puts the body back where its path was at `time`, and takes back the speed that forces gave it after that. */
void r2i_stop_body(const Sweep *sweep, int body, double time);
/* Follows its path from hit to hit, and puts it where that ends. Returns whether it hit anything. */
bool r2i_steer_body(const Sweep *sweep, int body);

/* ---- jointed_stops.c ---- */

/* Once every body has been steered. */
void r2i_hold_back_jointed_bodies(const Sweep *sweep);
