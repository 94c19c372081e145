/* Dropping a body through the one-ways that hold it. */
#include "contact/one_way.h"
#include "model/body.h"
#include "objects/handles.h"

static bool is_held_by_one_way(const r2_world *world, int edge) {
  return is_one_way(pair_collider(world, link_at(world, edge_owner(edge))->key, !edge_side(edge))) &&
         !(tag_at(world, edge_owner(edge))->flags & CONTACT_PASSING);
}

static int find_holding_contact(const r2_world *world, const Body *body) {
  FOR_EACH_CONTACT(world, body, edge) {
    if (is_held_by_one_way(world, edge)) return edge_owner(edge);
  }
  return NONE;
}

/* Each solid contact ends, with its event, and a passing one takes its place. */
r2_status r2_body_drop_through(r2_body body) {
  IN_STANDARD_MODE(r2_body_drop_through(body));
  WITH_BODY(record, body);
  r2_world *world = body.world;
  if (record->flags & BODY_CHARACTER) return r2_character_drop_through((r2_character){world, body.key});
  if (!is_dynamic(record)) return R2_OK;
  int count = 0;
  FOR_EACH_CONTACT(world, record, edge) { count += is_held_by_one_way(world, edge); }
  TRY(r2i_reserve_contacts(world, count));
  r2i_wake(world, body_slot(record));
  for (int contact; (contact = find_holding_contact(world, record)) != NONE;) {
    PairKey key = link_at(world, contact)->key;
    ContactRows rows = *rows_at(world, contact);
    rows.normal_forces[0] = rows.normal_forces[1] = rows.friction_force = rows.impulse = 0;
    r2i_end_contact(world, contact);
    r2i_add_contact(world, key, &rows, CONTACT_PASSING | CONTACT_STALE);
  }
  r2i_mark_contacts_stale(world, body_slot(record));
  return R2_OK;
}
