/* The upkeep of a character's record. */
#include "model/body.h"

#include <string.h>

int r2i_character_place(const r2_world *world, uint64_t id) {
  int low = 0;
  for (int high = world->characters.count; low < high;) {
    int middle = low + (high - low) / 2;
    if (world->characters.items[middle].id < id)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

Character *r2i_character_of(const r2_world *world, const Body *body) {
  return &world->characters.items[r2i_character_place(world, body->identity.id)];
}

void r2i_forget_character(r2_world *world, const Body *body) {
  if (!(body->flags & BODY_CHARACTER)) return;
  Character *record = r2i_character_of(world, body), *last = &world->characters.items[--world->characters.count];
  memmove(record, record + 1, (size_t)(last - record) * sizeof *record);
}

void r2i_reset_character(r2_world *world, const Body *body) {
  if (!(body->flags & BODY_CHARACTER)) return;
  Character *record = r2i_character_of(world, body);
  memset(record->surfaces, 0, sizeof record->surfaces);
  record->crusher = (Surface){0};
  record->dropped = 0;
  record->dropped_piece = 0;
  record->retraced_speed = 0;
  record->intent = record->ploughed = record->moved = record->walked = record->lag = vec(0, 0);
  record->unretraced = record->pace = record->held = record->recoil = vec(0, 0);
}

void r2i_skip_retrace(r2_world *world, const Body *body) {
  if (body->flags & BODY_CHARACTER) r2i_character_of(world, body)->unretraced = vec(0, 0);
}

void r2i_wake_touching_characters(r2_world *world, const Collider *collider) {
  FOR_EACH_OVERLAP(world, collider, edge) {
    int body = collider_at(world, across_overlap(world, edge))->body;
    if (body_at(world, body)->flags & BODY_CHARACTER) r2i_wake(world, body);
  }
}

double r2i_character_skin(const r2_world *world, const Body *body) {
  const double share_of_slop = 0.2, max_share_of_size = 0.01;
  r2_aabb bounds = collider_at(world, body->first_collider)->shape->bounds;
  Vec size = vec_sub(bounds.max, bounds.min);
  return min_d(share_of_slop * world->settings.tolerances.slop, max_share_of_size * min_d(size.x, size.y));
}

/* Between two dynamic bodies, the solver lets a weight sink in a little. */
double r2i_character_sink(const r2_world *world, const Body *body, const Body *other) {
  return is_dynamic(body) && is_dynamic(other) ? world->settings.tolerances.margin
                                               : LIP_IN_SKINS * r2i_character_skin(world, body);
}
