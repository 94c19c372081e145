/* The impacts of kinematic bodies that slow down within a step. */
#pragma once

#include "events/contact_events.h"

/* Once the event candidates are listed. */
r2_status r2i_note_blows(r2_world *world, ContactEvents *work);
/* After the solver, and before contacts are reported. */
void r2i_make_up_blows(r2_world *world, ContactEvents *work);
/* After that: the contact's, or 0. */
float r2i_blow_speed(const ContactEvents *work, int contact);
