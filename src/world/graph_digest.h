/* For the assertion that whatever changes the constraint graph sets world->graph_changed. */
#pragma once

#include "model/world.h"

/* A hash of what the solver's plan is made from: the awake bodies, contacts and joints in their present order, and what
   decides their bundles. */
uint64_t r2i_graph_digest(const r2_world *world);
/* Likewise for what the groups depend on, besides the constraints. */
uint64_t r2i_bodies_digest(const r2_world *world);
