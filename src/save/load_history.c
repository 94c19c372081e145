/* Loading the solver's history. A wrong colour, island or order of a pair's sides would break the solver, so those are
   checked. Its forces and separations need only be in range. */
#include "model/colors.h"
#include "save/loader.h"
#include "save/tiles.h"

/* As a share of the numbers involved: far more than rounding can part a centre from its origin. */
#define CENTER_ROUNDING 1e-12

static r2_status load_body_history(Reader *reader, Body *body) {
  Vec expected = body->center;
  TRY(r2i_take_fields(reader, r2i_body_history, body));
  double allowed = CENTER_ROUNDING * (taxicab_length(expected) + taxicab_length(body->local_center)) + R2_MIN_SIZE;
  if (taxicab_length(vec_sub(body->center, expected)) > allowed)
    return REFUSE(reader, "its centre of mass is not where its pose puts it");
  return R2_OK;
}

static r2_status claim_color(const Reader *reader, const int bodies[2], int color) {
  for (int side = 0; side < 2 && color < COLOR_COUNT; side++) {
    uint32_t *colors = colors_of(reader->world, bodies[side]);
    if (!colors) continue;
    if (*colors >> color & 1) return REFUSE(reader, "its colour is taken by another constraint of the same body");
    *colors |= 1U << color;
  }
  return R2_OK;
}

static r2_status load_objects_history(Loader *loader) {
  Reader *reader = &loader->reader;
  r2_world *world = reader->world;
  loader->subject = "body";
  for (loader->number = 1; loader->number <= world->bodies.count; loader->number++) {
    TRY(load_body_history(reader, body_at(world, loader->number - 1)));
    body_at(world, loader->number - 1)->colors = 0;
  }
  loader->subject = "joint";
  for (loader->number = 1; loader->number <= world->joints.count; loader->number++) {
    Joint *joint = joint_at(world, loader->number - 1);
    TRY(r2i_take_fields(reader, r2i_joint_history, joint));
    if (is_over_joints(joint) && !joint->is_strained)
      return REFUSE(reader, "it is a gear over joints, but is not strained");
    TRY(claim_color(reader, joint->bodies, joint->color));
  }
  loader->subject = "character";
  for (loader->number = 1; loader->number <= world->characters.count; loader->number++)
    TRY(r2i_take_fields(reader, r2i_character_history, &world->characters.items[loader->number - 1]));
  loader->number = 0;
  return R2_OK;
}

static r2_status find_key(const Loader *loader, const SavedContact *saved, PairKey *key) {
  const Reader *reader = &loader->reader;
  *key = (PairKey){0};
  for (int side = 0; side < 2; side++) {
    const Collider *collider = collider_at(reader->world, saved->colliders[side]);
    int first = loader->first_proxies.items[saved->colliders[side]], piece = saved->pieces[side];
    if (first == NONE || (collider->flags & COLLIDER_SENSOR))
      return REFUSE(reader, "one of its colliders is not solid");
    TRY(check_range(&reader->world->error, "piece", piece, 0, collider->shape->piece_count - 1));
    bool is_whole = proxy_at(reader->world, first)->flags & PROXY_WHOLE;
    key->proxies[side] = is_whole ? first : first + piece;
    if (is_whole) key->piece = piece;
  }
  return R2_OK;
}

/* Where a saved piece number means nothing now, the contact takes the piece nearest to its first point, and a new
   manifold. Returns whether it did. */
static bool renumber_pieces(const Reader *reader, SavedContact *saved) {
  const r2_world *world = reader->world;
  const Collider *colliders[2] = {collider_at(world, saved->colliders[0]), collider_at(world, saved->colliders[1])};
  int dynamic = is_dynamic(body_at(world, colliders[1]->body));
  Vec point = vec_add(body_at(world, colliders[dynamic]->body)->center, contact_arm(&saved->rows, 0, dynamic));
  bool renumbered = false;
  for (int side = 0; side < 2; side++) {
    if (!r2i_was_renumbered(reader, colliders[side]->shape)) continue;
    Frame frame = body_frame(body_at(world, colliders[side]->body));
    saved->pieces[side] = r2i_nearest_piece(colliders[side]->shape, to_local(frame, point));
    saved->flags |= CONTACT_STALE;
    renumbered = true;
  }
  return renumbered;
}

static r2_status check_sides(const Reader *reader, PairKey key) {
  const r2_world *world = reader->world;
  const Collider *first = pair_collider(world, key, 0), *second = pair_collider(world, key, 1);
  const Body *a = body_at(world, first->body), *b = body_at(world, second->body);
  if (a == b || !(is_dynamic(a) || is_dynamic(b)))
    return REFUSE(reader, "it must join two bodies, one of them dynamic");
  if (is_dynamic(a) && is_dynamic(b) && is_awake(a) != is_awake(b))
    return REFUSE(reader, "one body is awake, and the other asleep");
  int more_corners = pair_piece(world, key, 0)->count - pair_piece(world, key, 1)->count;
  if (more_corners < 0 || (more_corners == 0 && first->identity.id > second->identity.id))
    return REFUSE(reader, "its sides are in the wrong order");
  return R2_OK;
}

/* Whether a loaded manifold may be reused. The broad phase assumes that a contact's boxes overlap; if a damaged save
   breaks that, it could find the pair again and make a second contact. Such a manifold is marked stale. */
static bool may_be_kept(const r2_world *world, PairKey key, const ContactRows *rows) {
  Box boxes[2];
  for (int side = 0; side < 2; side++) {
    const Proxy *proxy = proxy_at(world, key.proxies[side]);
    boxes[side] = proxy->box;
    if (!(proxy->flags & PROXY_WHOLE)) continue;
    r2_aabb bounds = piece_bounds(pair_piece(world, key, side), body_frame(body_at(world, proxy->body)));
    boxes[side] = box_around(aabb_grown(bounds, box_margin(world)));
  }
  return rows->slack <= 2 * box_margin(world) && boxes_overlap(boxes[0], boxes[1]);
}

static LoadedPair *find_pair(const Loader *loader, const BegunPair *wanted) {
  for (int low = 0, high = loader->contact_pairs.count; low < high;) {
    int middle = low + (high - low) / 2;
    LoadedPair *found = &loader->contact_pairs.items[middle];
    if (begun_precedes(NULL, &found->pair, wanted))
      low = middle + 1;
    else if (begun_precedes(NULL, wanted, &found->pair))
      high = middle;
    else
      return found;
  }
  return NULL;
}

static r2_status join_begun_pair(const Loader *loader, int contact) {
  const r2_world *world = loader->reader.world;
  PairKey key = link_at(world, contact)->key;
  uint64_t ids[2] = {pair_collider(world, key, 0)->identity.id, pair_collider(world, key, 1)->identity.id};
  int lower = ids[0] > ids[1];
  LoadedPair *found = find_pair(loader, &(BegunPair){.ids = {ids[lower], ids[!lower]}});
  if (!found) return REFUSE(&loader->reader, "it has begun, but its pair has not");
  found->has_contact = true;
  tag_at(world, contact)->layers[lower] = found->pair.layers[0];
  tag_at(world, contact)->layers[!lower] = found->pair.layers[1];
  return R2_OK;
}

static r2_status load_contact(Loader *loader) {
  Reader *reader = &loader->reader;
  r2_world *world = reader->world;
  SavedContact saved = {0};
  PairKey key;
  TRY(r2i_take_fields(reader, r2i_contact_history, &saved));
  bool renumbered = renumber_pieces(reader, &saved);
  TRY(find_key(loader, &saved, &key));
  TRY(check_sides(reader, key));
  int count = world->contacts.live, twin = renumbered ? r2i_find_contact(world, key) : NONE;
  if (twin != NONE) {
    tag_at(world, twin)->flags |= saved.flags & CONTACT_BEGUN;
    return saved.flags & CONTACT_BEGUN ? join_begun_pair(loader, twin) : R2_OK;
  }
  if (!renumbered && count > 0 && !r2i_pair_precedes(world, &link_at(world, count - 1)->key, &key))
    return REFUSE(reader, "it is out of order, or repeated");
  if ((saved.color == NO_COLOR) != ((saved.flags & CONTACT_PASSING) != 0))
    return REFUSE(reader, "it must have a colour if it is solid, and none if it is passing");
  if (!may_be_kept(world, key, &saved.rows)) saved.flags |= CONTACT_STALE;
  TRY(r2i_reserve_contacts(world, 1));
  int contact = r2i_add_contact(world, key, &saved.rows, saved.flags);
  link_at(world, contact)->rolling_torque = saved.rolling_torque;
  tag_at(world, contact)->color = saved.color;
  TRY(claim_color(reader, link_at(world, contact)->bodies, saved.color));
  return saved.flags & CONTACT_BEGUN ? join_begun_pair(loader, contact) : R2_OK;
}

static void rest_sleeping_contacts(r2_world *world) {
  for (int contact = world->contacts.awake - 1; contact >= 0; contact--) {
    const int *bodies = link_at(world, contact)->bodies;
    if (!is_awake(body_at(world, bodies[is_dynamic(body_at(world, bodies[1]))]))) r2i_rest_contact(world, contact);
  }
}

r2_status r2i_load_history(Loader *loader) {
  Reader *reader = &loader->reader;
  uint64_t signature;
  TRY(r2i_take_number(reader, 4, &signature));
  loader->has_history = signature == HISTORY_SIGNATURE;
  if (!loader->has_history) {
    reader->left = 0;
    return R2_OK;
  }
  TRY(r2i_take_fields(reader, r2i_world_history, reader->world));
  TRY(load_objects_history(loader));
  TRY(r2i_load_list(loader, "contact", load_contact));
  rest_sleeping_contacts(reader->world);
  return R2_OK;
}
