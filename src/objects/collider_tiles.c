/* The cells of a collider that is a tile map. */
#include "collision/distance.h"
#include "objects/colliders.h"
#include "objects/handles.h"
#include "shape/tiles.h"

/* In contact margins: how far from an edited cell a body may notice it. A kept manifold can drift to two. */
#define EDIT_REACH 2
/* The share of the way to its middle that takes a point on a piece's surface clearly inside it. */
#define INWARD 1e-6

static r2_status check_is_tiles(r2_world *world, const Collider *collider) {
  if (collider->shape->def.type == R2_TILES) return R2_OK;
  return FAIL(&world->error, R2_INVALID, "the collider's shape has no cells, but must be tiles");
}

static r2_status check_cell(r2_world *world, const Collider *collider, int row, int column) {
  TRY(check_is_tiles(world, collider));
  TRY(check_range(&world->error, "row", row, 0, collider->shape->def.rows - 1));
  return check_range(&world->error, "column", column, 0, collider->shape->def.columns - 1);
}

static Placement placement_of(const r2_shape *map) {
  Placement placement;
  (void)r2i_placement(NULL, &map->def.transform, &placement);
  return placement;
}

r2_status r2_collider_tile(r2_collider collider, int row, int column, double *value) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, value);
  TRY(check_cell(collider.world, record, row, column));
  *value = cell_value(record->shape, row, column);
  return R2_OK;
}

r2_status r2_collider_cell_at(r2_collider collider, r2_vec point, bool *found, int *row, int *column) {
  IN_STANDARD_MODE(r2_collider_cell_at(collider, point, found, row, column));
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, found);
  REQUIRE(&collider.world->error, row);
  REQUIRE(&collider.world->error, column);
  TRY(check_is_tiles(collider.world, record));
  TRY(check_point(&collider.world->error, "point", point));
  const r2_shape_def *def = &record->shape->def;
  Placement placement = placement_of(record->shape);
  Vec local = to_local(placement.frame, to_local(body_frame(body_at(collider.world, record->body)), point));
  double down = floor(local.y / placement.scale / def->height), across = floor(local.x / placement.scale / def->width);
  *found = down >= 0 && down < def->rows && across >= 0 && across < def->columns;
  *row = *found ? (int)down : 0;
  *column = *found ? (int)across : 0;
  return R2_OK;
}

/* ---- Editing a static map in place ----

   An edit renumbers the map's pieces, and merges the cells of a block anew. Ending all its contacts, as set_shape does,
   would wake all that lies on it. So each contact moves to the new piece that holds the spot where it touches. */

/* A contact that the edit disturbs, by its key before the edit. */
typedef struct MovedContact {
  PairKey key;
  int visitor; /* the proxy that touches the map */
  int piece;   /* in the new map, or NONE if the contact ends */
  bool has_begun;
  bool is_same; /* the new piece has the corners of the old */
  bool is_near; /* to the edited cell */
} MovedContact;

typedef struct TileEdit {
  r2_world *world;
  Collider *collider;
  const r2_shape *map; /* the new one, at the body's scale */
  Frame frame;
  r2_aabb surroundings; /* of the cell, in the world */
  ARRAY(MovedContact) contacts;
} TileEdit;

typedef struct SuccessorSearch {
  const r2_shape *map;
  const Piece *old;
  Vec spot;
  MovedContact *contact;
} SuccessorSearch;

static bool have_same_corners(const Piece *a, const Piece *b) {
  for (int i = 0; i < a->count; i++)
    if (!vec_equal(a->corners[i], b->corners[i])) return false;
  return true;
}

/* The same piece is best, and then the lowest number. Its count of corners decides the order of a contact's sides, and
   so must stay. */
static bool try_successor(void *context, int number) {
  const SuccessorSearch *search = context;
  MovedContact *contact = search->contact;
  const Piece *piece = shape_piece(search->map, number);
  if (piece->count != search->old->count) return true;
  bool is_same = have_same_corners(piece, search->old);
  if (!is_same && !r2i_piece_contains(piece, search->spot)) return true;
  if (contact->piece == NONE || (is_same != contact->is_same ? is_same : number < contact->piece)) {
    contact->piece = number;
    contact->is_same = is_same;
  }
  return true;
}

static MovedContact move_of(const TileEdit *edit, int edge) {
  const r2_world *world = edit->world;
  PairKey key = link_at(world, edge_owner(edge))->key;
  MovedContact contact = {key, key.proxies[!edge_side(edge)],
                          .has_begun = tag_at(world, edge_owner(edge))->flags & CONTACT_BEGUN};
  const Proxy *visitor = proxy_at(world, contact.visitor);
  const Piece *old = pair_piece(world, key, edge_side(edge));
  Frame frame = body_frame(body_at(world, visitor->body));
  contact.is_near = aabbs_overlap(edit->surroundings, piece_bounds(visitor->piece, frame));
  contact.piece = r2i_shared_piece_number(edit->map, old);
  contact.is_same = contact.piece != NONE;
  if (contact.is_same) return contact;
  Vec nearest = to_local(edit->frame, piece_separation(old, edit->frame, visitor->piece, frame).point_a);
  SuccessorSearch search = {edit->map, old, vec_lerp(nearest, old->origin, INWARD), &contact};
  r2i_shape_visit_pieces(edit->map, IDENTITY_FRAME, (r2_aabb){search.spot, search.spot}, try_successor, &search);
  return contact;
}

/* Of contacts that would become one, the first stays. */
static int moves_first(const void *context, const void *first, const void *second) {
  (void)context;
  const MovedContact *a = first, *b = second;
  if (a->visitor != b->visitor) return a->visitor < b->visitor;
  if (a->piece != b->piece) return a->piece < b->piece;
  return a->has_begun != b->has_begun ? a->has_begun : a->key.piece < b->key.piece;
}

static bool is_on_map(const TileEdit *edit, int edge) {
  return pair_collider(edit->world, link_at(edit->world, edge_owner(edge))->key, edge_side(edge)) == edit->collider;
}

/* Wakes the bodies that may notice the edit, and ends the contacts that have no piece to move to. */
static void end_lost_contacts(TileEdit *edit) {
  r2_world *world = edit->world;
  FOR_EACH_CONTACT(world, body_at(world, edit->collider->body), edge) {
    if (!is_on_map(edit, edge)) continue;
    MovedContact contact = move_of(edit, edge);
    if (contact.is_near || r2i_shared_piece_number(edit->map, pair_piece(world, contact.key, edge_side(edge))) == NONE)
      array_push(edit->contacts, contact);
  }
  MovedContact *contacts = edit->contacts.items;
  r2i_sort(contacts, edit->contacts.count, sizeof *contacts, moves_first, NULL);
  for (int i = 0; i < edit->contacts.count; i++) {
    MovedContact contact = contacts[i];
    if (contact.is_near || contact.piece == NONE) {
      r2i_wake(world, proxy_at(world, contact.visitor)->body);
      /* What was a seam in the ground under it may now be an edge. */
      r2i_mark_contacts_stale(world, proxy_at(world, contact.visitor)->body);
    }
    if (contact.piece == NONE ||
        (i > 0 && contact.visitor == contacts[i - 1].visitor && contact.piece == contacts[i - 1].piece))
      r2i_end_contact(world, r2i_find_contact(world, contact.key));
  }
}

static void renumber_contacts(const TileEdit *edit) {
  const r2_world *world = edit->world;
  FOR_EACH_CONTACT(world, body_at(world, edit->collider->body), edge) {
    if (!is_on_map(edit, edge)) continue;
    MovedContact contact = move_of(edit, edge);
    link_at(world, edge_owner(edge))->key.piece = contact.piece;
    if (!contact.is_same) tag_at(world, edge_owner(edge))->flags |= CONTACT_STALE;
  }
}

static r2_aabb surroundings_of(const TileEdit *edit, int row, int column, double value) {
  const r2_shape *old = edit->collider->shape;
  r2_aabb cell = aabb_union(r2i_cell_bounds(old, row, column, cell_value(old, row, column)),
                            r2i_cell_bounds(old, row, column, value));
  Vec corners[] = {cell.min, {cell.max.x, cell.min.y}, cell.max, {cell.min.x, cell.max.y}};
  Placement placement = placement_of(old);
  for (int i = 0; i < COUNT_OF(corners); i++) corners[i] = placed(placement, corners[i]);
  return aabb_grown(piece_bounds(&(Piece){.corners = corners, .count = COUNT_OF(corners)}, edit->frame),
                    EDIT_REACH * (double)edit->world->settings.tolerances.margin);
}

static r2_status edit_in_place(r2_world *world, Collider *collider, int proxy, int row, int column, double value,
                               r2_shape *given) {
  const Body *body = body_at(world, collider->body);
  r2_shape *scaled = NULL;
  if (body->scale == 1)
    scaled = r2_shape_retain(given);
  else
    TRY(r2i_edit_tiles(collider->shape, row, column, value, world->memory.allocator, &scaled, &world->error));
  TileEdit edit = {world, collider, scaled, .frame = body_frame(body)};
  if (!array_reserve(&world->memory, edit.contacts, body->contact_count)) {
    r2_shape_release(scaled);
    return out_of_memory(&world->error);
  }
  edit.surroundings = surroundings_of(&edit, row, column, value);
  end_lost_contacts(&edit);
  renumber_contacts(&edit);
  array_free(&world->memory, edit.contacts);
  r2_shape_release(collider->shape);
  r2_shape_release(collider->given_shape);
  collider->shape = scaled;
  collider->given_shape = r2_shape_retain(given);
  r2i_reshape_proxy(world, proxy);
  r2i_update_trees(world, 1 << TREE_ASLEEP);
  r2i_wake_within(world, collider, edit.surroundings);
  return R2_OK;
}

/* The one proxy of a solid collider on a static body, or NONE. */
static int static_proxy_of(const r2_world *world, const Collider *collider) {
  FOR_EACH_PROXY(world, body_at(world, collider->body), index) {
    const Proxy *proxy = proxy_at(world, index);
    if (proxy->collider == collider_slot(collider)) return proxy->tree == TREE_STATIC ? index : NONE;
  }
  return NONE;
}

r2_status r2_collider_set_tile(r2_collider collider, int row, int column, double value) {
  IN_STANDARD_MODE(r2_collider_set_tile(collider, row, column, value));
  EDIT_COLLIDER(record, collider);
  r2_world *world = collider.world;
  TRY(check_cell(world, record, row, column));
  if (!isfinite(value)) return check_number(&world->error, "value", value);
  const r2_shape *map = record->given_shape;
  value = admitted_value(&map->def, map->legend, value);
  if (value == cell_value(map, row, column)) return R2_OK;
  r2_shape *edited;
  TRY(r2i_edit_tiles(map, row, column, value, world->memory.allocator, &edited, &world->error));
  int proxy = edited->piece_count > 0 ? static_proxy_of(world, record) : NONE;
  r2_status status = proxy == NONE ? r2_collider_set_shape(collider, edited)
                                   : edit_in_place(world, record, proxy, row, column, value, edited);
  r2_shape_release(edited);
  return status;
}
