/* Contacts under review. The narrow phase of the next step has not run when a script looks, so its answers are worked
   out ahead, from the same manifolds and filters, and nothing is kept. Only edits and steps make Review records. */
#pragma once

#include "model/world.h"

/* Returns whether to go on. `rows` has only the geometry, with the sides of `key`. */
typedef bool MeetingVisitor(void *context, PairKey key, const ContactRows *rows);

/* Visits the pairs of pieces of two proxies that the next step would solve. Returns false if stopped. These two need
   the static tree up to date. */
bool r2i_visit_proxy_meetings(r2_world *world, int proxy_a, int proxy_b, MeetingVisitor *visit, void *context);
/* Likewise for two colliders, if filters let them collide. */
bool r2i_visit_meetings(r2_world *world, const Collider *a, const Collider *b, MeetingVisitor *visit, void *context);
bool r2i_are_in_contact(r2_world *world, const Collider *a, const Collider *b);

/* After the narrow phase. */
r2_status r2i_reserve_reviews(r2_world *world);
/* Once the step can no longer fail: gives every reviewed contact a record, and marks it as solved. */
void r2i_open_reviews(r2_world *world);
/* When the bodies have their final poses: drops the records of pairs that have parted. */
void r2i_close_reviews(r2_world *world);
