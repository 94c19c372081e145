/* What a body or a collider touches. */
#include "base/sort.h"
#include "objects/handles.h"
#include "query/filter.h"

/* The cosine within which two contacts with one collider are on the same surface, split only by a seam. */
#define SAME_SURFACE 0.9999

typedef struct ListedContact {
  r2_contact contact;
  uint64_t other_id, own_id;
  PairKey key; /* of a contact; a pair of colliders has either those, or one overlap */
} ListedContact;

typedef struct ContactListing {
  r2_world *world;
  Filter filter;
  bool lacks_memory;
} ContactListing;

static void list_row(ContactListing *listing, const Collider *own, const Collider *other, ListedContact row) {
  row.contact.other = (r2_collider){listing->world, other->identity.key};
  row.other_id = other->identity.id;
  row.own_id = own->identity.id;
  listing->lacks_memory |= !r2i_append_result(listing->world, &row, sizeof row);
}

static void list_contact(ContactListing *listing, int edge, const Collider *only) {
  const r2_world *world = listing->world;
  int contact = edge_owner(edge), side = edge_side(edge);
  PairKey key = link_at(world, contact)->key;
  const Collider *own = pair_collider(world, key, side), *other = pair_collider(world, key, !side);
  if ((tag_at(world, contact)->flags & (CONTACT_BEGUN | CONTACT_PASSING)) != CONTACT_BEGUN || (only && own != only) ||
      !filter_admits(world, &listing->filter, other))
    return;
  const ContactRows *rows = rows_at(world, contact);
  r2_contact row = {.point = r2i_contact_point(world, contact, false),
                    .normal = side == 0 ? contact_normal(rows) : vec_sub(vec(0, 0), contact_normal(rows)),
                    .impulse = rows->impulse};
  list_row(listing, own, other, (ListedContact){row, .key = key});
}

static void list_overlaps(ContactListing *listing, const Collider *own) {
  const r2_world *world = listing->world;
  FOR_EACH_OVERLAP(world, own, edge) {
    const Collider *other = collider_at(world, across_overlap(world, edge));
    Separation separation;
    if (((other->flags & COLLIDER_SENSOR) && !admits_sensors(&listing->filter)) ||
        !filter_admits(world, &listing->filter, other) ||
        !r2i_shapes_separation(collider_solid(world, own), collider_solid(world, other), DBL_MAX, &separation))
      continue;
    list_row(listing, own, other,
             (ListedContact){.contact = {.point = vec_lerp(separation.point_a, separation.point_b, 0.5),
                                         .normal = separation.normal}});
  }
}

static int row_precedes(const void *world, const void *a, const void *b) {
  const ListedContact *first = a, *second = b;
  if (first->other_id != second->other_id) return first->other_id < second->other_id;
  if (first->own_id != second->own_id) return first->own_id < second->own_id;
  return r2i_pair_precedes(world, &first->key, &second->key);
}

static bool is_same_pair(const ListedContact *a, const ListedContact *b) {
  return a->other_id == b->other_id && a->own_id == b->own_id;
}

/* Merges into the first row those of the same two colliders that lie on its surface, and marks them as merged by
   clearing their `other`. */
static r2_contact merge_surface(ListedContact *first, const ListedContact *end, double tolerance) {
  r2_contact merged = first->contact;
  int count = 1;
  for (ListedContact *row = first + 1; row < end && is_same_pair(first, row); row++) {
    r2_contact *next = &row->contact;
    if (!next->other.key || vec_dot(next->normal, merged.normal) < SAME_SURFACE ||
        fabs(vec_dot(vec_sub(next->point, merged.point), merged.normal)) > tolerance)
      continue;
    merged.point = vec_lerp(merged.point, next->point, 1.0 / ++count);
    merged.impulse += next->impulse;
    next->other.key = 0;
  }
  return merged;
}

static r2_status list_contacts(r2_world *world, const Body *body, const Collider *only, const r2_filter *filter,
                               const r2_contact **contacts, int *count) {
  ContactListing listing = {.world = world};
  TRY(read_filter(world, filter, &listing.filter));
  world->results.count = 0;
  FOR_EACH_CONTACT(world, body, edge) { list_contact(&listing, edge, only); }
  if (only)
    list_overlaps(&listing, only);
  else
    FOR_EACH_COLLIDER(world, body, slot) { list_overlaps(&listing, collider_at(world, slot)); }
  if (listing.lacks_memory) return out_of_memory(&world->error);
  ListedContact *rows = (ListedContact *)(void *)world->results.items;
  int listed = world->results.count / (int)sizeof *rows;
  r2i_sort(rows, listed, sizeof *rows, row_precedes, world);
  r2_contact *list = r2i_list_room(world, only ? LIST_COLLIDER_CONTACTS : LIST_BODY_CONTACTS, listed, sizeof *list);
  if (!list) return R2_NO_MEMORY;
  *contacts = list;
  *count = 0;
  for (int i = 0; i < listed; i++) {
    if (rows[i].contact.other.key)
      list[(*count)++] = merge_surface(&rows[i], rows + listed, world->settings.tolerances.margin);
  }
  return R2_OK;
}

r2_status r2_body_contacts(r2_body body, const r2_filter *filter, const r2_contact **contacts, int *count) {
  IN_STANDARD_MODE(r2_body_contacts(body, filter, contacts, count));
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, contacts);
  REQUIRE(&body.world->error, count);
  return list_contacts(body.world, record, NULL, filter, contacts, count);
}

r2_status r2_collider_contacts(r2_collider collider, const r2_filter *filter, const r2_contact **contacts, int *count) {
  IN_STANDARD_MODE(r2_collider_contacts(collider, filter, contacts, count));
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, contacts);
  REQUIRE(&collider.world->error, count);
  return list_contacts(collider.world, body_at(collider.world, record->body), record, filter, contacts, count);
}
