/* The public calls that review contacts. See contact/reviews.h. */
#include "collision/manifold.h"
#include "contact/reviews.h"
#include "objects/colliders.h"
#include "objects/handles.h"
#include "query/filter.h"
#include "solver/strain.h"

/* ---- Listing ---- */

typedef struct FoundPair {
  uint64_t ids[2];
  int colliders[2];
} FoundPair;

typedef struct PendingSearch {
  r2_world *world;
  int own;         /* the proxy that is looking */
  bool from_awake; /* every awake proxy looks; otherwise every reviewed one */
  bool lacks_memory;
} PendingSearch;

static bool is_reviewed(const r2_world *world, const Proxy *proxy) {
  return collider_at(world, proxy->collider)->flags & COLLIDER_REVIEW;
}

static bool list_meeting(void *context, PairKey key, const ContactRows *rows) {
  (void)rows;
  PendingSearch *search = context;
  Review pair =
      r2i_new_review(search->world, pair_collider(search->world, key, 0), pair_collider(search->world, key, 1));
  FoundPair found = {{pair.ids[0], pair.ids[1]}, {pair.colliders[0], pair.colliders[1]}};
  search->lacks_memory |= !r2i_append_result(search->world, &found, sizeof found);
  return false;
}

static bool try_other(void *context, int index) {
  PendingSearch *search = context;
  r2_world *world = search->world;
  const Proxy *own = proxy_at(world, search->own), *other = proxy_at(world, index);
  bool other_looks_too = search->from_awake ? proxy_is_awake(other) : is_reviewed(world, other);
  if ((other_looks_too && index <= search->own) || !(is_reviewed(world, own) || is_reviewed(world, other))) return true;
  if ((is_dynamic(body_at(world, own->body)) || is_dynamic(body_at(world, other->body))) &&
      may_collide(world, collider_at(world, own->collider), collider_at(world, other->collider)))
    r2i_visit_proxy_meetings(world, search->own, index, list_meeting, search);
  return true;
}

static void look_from(PendingSearch *search, int index) {
  const Proxy *proxy = proxy_at(search->world, search->own = index);
  if (proxy->tree == TREE_SENSORS) return;
  r2i_proxies_in_box(search->world, proxy_is_awake(proxy) ? SOLID_TREES : SOLID_TREES & ~RESTING_TREES, proxy->box,
                     try_other, search);
}

/* The search starts from the awake bodies or from those with a reviewed collider, whichever are fewer. */
static bool find_pairs(r2_world *world) {
  const IntArray *reviewed = &world->rules.reviewed;
  PendingSearch search = {.world = world, .from_awake = world->awake.count <= reviewed->count};
  r2i_update_trees(world, SOLID_TREES);
  r2i_start_traversals(world);
  world->last_visit_stamp++;
  for (int i = 0; i < (search.from_awake ? world->awake.count : reviewed->count); i++) {
    Body *body =
        body_at(world, search.from_awake ? world->awake.items[i] : collider_at(world, reviewed->items[i])->body);
    if (body->visit_stamp == world->last_visit_stamp) continue;
    body->visit_stamp = world->last_visit_stamp;
    FOR_EACH_PROXY(world, body, index) {
      if (search.from_awake || is_reviewed(world, proxy_at(world, index))) look_from(&search, index);
    }
  }
  return !search.lacks_memory;
}

static uint64_t since_of(const r2_world *world, const Review *review) {
  return review ? review->since : world->step_count;
}

r2_status r2_world_pending(r2_world *world, const r2_pending **contacts, int *count) {
  IN_STANDARD_MODE(r2_world_pending(world, contacts, count));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, contacts);
  REQUIRE(&world->error, count);
  world->results.count = 0;
  if (world->rules.reviewed.count > 0 && !find_pairs(world)) return out_of_memory(&world->error);
  FoundPair *found = (FoundPair *)(void *)world->results.items;
  int listed = world->results.count / (int)sizeof *found, kept = 0;
  r2i_sort(found, listed, sizeof *found, r2i_ids_precede, NULL);
  r2_pending *list = r2i_list_room(world, LIST_PENDING, listed, sizeof *list);
  if (!list) return R2_NO_MEMORY;
  for (int i = 0; i < listed; i++) {
    if (i > 0 && !r2i_ids_precede(NULL, &found[i - 1], &found[i])) continue;
    const int *slots = found[i].colliders;
    const Review *review = r2i_find_review(world, collider_at(world, slots[0]), collider_at(world, slots[1]));
    list[kept++] =
        (r2_pending){collider_handle(world, slots[0]), collider_handle(world, slots[1]), since_of(world, review)};
  }
  *contacts = list;
  *count = kept;
  return R2_OK;
}

/* ---- One contact ---- */

typedef struct OpenContact {
  r2_world *world;
  const Collider *a, *b;
  Review *review; /* or NULL */
} OpenContact;

/* All but whether the two are near enough. */
static bool may_be_valid(r2_pending contact, OpenContact *open) {
  r2_world *world = contact.a.world;
  if (world != contact.b.world || !r2_collider_valid(contact.a) || !r2_collider_valid(contact.b)) return false;
  const Collider *a = collider_at(world, slot_of_key(contact.a.key)),
                 *b = collider_at(world, slot_of_key(contact.b.key));
  *open = (OpenContact){world, a, b, r2i_find_review(world, a, b)};
  r2i_update_trees(world, 1U << TREE_STATIC);
  return ((a->flags | b->flags) & COLLIDER_REVIEW) && contact.since == since_of(world, open->review);
}

static r2_status has_ended(r2_pending contact) {
  return FAIL(contact.a.world ? &contact.a.world->error : NULL, R2_DESTROYED,
              "the contact has ended: its colliders have parted, or one has been destroyed");
}

static r2_status open_contact(r2_pending contact, OpenContact *open) {
  return may_be_valid(contact, open) && r2i_are_in_contact(open->world, open->a, open->b) ? R2_OK : has_ended(contact);
}

bool r2_pending_valid(r2_pending contact) {
  IN_STANDARD_MODE(r2_pending_valid(contact));
  OpenContact open;
  return may_be_valid(contact, &open) && r2i_are_in_contact(open.world, open.a, open.b);
}

typedef struct Deepest {
  const r2_world *world;
  bool is_found;
  PairKey key;
  ContactRows rows;
} Deepest;

static bool keep_deepest(void *context, PairKey key, const ContactRows *rows) {
  Deepest *deepest = context;
  float own = contact_separation(rows), best = contact_separation(&deepest->rows);
  if (!deepest->is_found || own < best || (own == best && r2i_pair_precedes(deepest->world, &key, &deepest->key)))
    *deepest = (Deepest){deepest->world, true, key, *rows};
  return true;
}

/* The totals of all the pair's contacts go to the listed points, as the deepest contact's forces are shared. The solver
   sums only normal impulses, so friction is taken to have kept its last ratio to them. */
static void share_impulses(const OpenContact *open, PairKey key, r2_pending_state *state) {
  const r2_world *world = open->world;
  double normal = 0, tangent = 0, first_share = 1.0 / state->point_count;
  FOR_EACH_CONTACT(world, less_touched_of(world, open->a->body, open->b->body), edge) {
    if (!is_between(world, edge_owner(edge), open->a, open->b)) continue;
    const ContactRows *rows = rows_at(world, edge_owner(edge));
    float load = rows->normal_forces[0] + rows->normal_forces[1];
    normal += rows->impulse;
    if (load > 0) tangent += clamp_f(rows->friction_force / load, -rows->friction, rows->friction) * rows->impulse;
  }
  int contact = r2i_find_contact(world, key);
  if (contact != NONE && state->point_count == 2 && !(tag_at(world, contact)->flags & CONTACT_STALE)) {
    const float *forces = rows_at(world, contact)->normal_forces;
    if (forces[0] + forces[1] > 0) first_share = forces[0] / (forces[0] + forces[1]);
  }
  for (int point = 0; point < state->point_count; point++) {
    state->normal_impulses[point] = normal * (point ? 1 - first_share : first_share);
    state->tangent_impulses[point] = tangent * (point ? 1 - first_share : first_share);
  }
}

r2_status r2_pending_describe(r2_pending contact, r2_pending_state *state) {
  IN_STANDARD_MODE(r2_pending_describe(contact, state));
  OpenContact open;
  Deepest deepest = {.world = contact.a.world};
  if (may_be_valid(contact, &open)) r2i_visit_meetings(open.world, open.a, open.b, keep_deepest, &deepest);
  if (!deepest.is_found) return has_ended(contact);
  const r2_world *world = open.world;
  REQUIRE(&open.world->error, state);
  const ContactRows *rows = &deepest.rows;
  const Body *bodies[2] = {body_at(world, pair_collider(world, deepest.key, 0)->body),
                           body_at(world, pair_collider(world, deepest.key, 1)->body)};
  bool is_swapped = pair_collider(world, deepest.key, 0) != open.a;
  *state = (r2_pending_state){.is_new = !open.review || !open.review->is_solved,
                              .normal = is_swapped ? vec_sub(vec(0, 0), contact_normal(rows)) : contact_normal(rows),
                              .separation = contact_separation(rows),
                              .speed = -DBL_MAX,
                              .point_count = rows->separations[1] == NO_SEPARATION ? 1 : 2};
  int side = is_dynamic(bodies[1]); /* a level's centre may be too far away for a float */
  for (int point = 0; point < state->point_count; point++) {
    state->points[point] = vec_add(bodies[side]->center, contact_arm(rows, point, side));
    state->speed = max_d(state->speed, closing_at(rows, point, bodies[0]->velocity, bodies[1]->velocity).speed);
  }
  share_impulses(&open, deepest.key, state);
  return R2_OK;
}

/* ---- Edits ---- */

static r2_status read_mix(r2_pending contact, const char *name, const void *result, Mix *mix) {
  OpenContact open;
  TRY(open_contact(contact, &open));
  *mix = mix_of(open.world, open.a, open.b);
  return check_given(&open.world->error, name, result);
}

/* Gives the pair a record, if it has none. */
static r2_status start_edit(OpenContact *open) {
  r2_world *world = open->world;
  if (open->review) return R2_OK;
  if (!array_reserve_more(&world->memory, world->rules.reviews, 1)) return out_of_memory(&world->error);
  Review review = r2i_new_review(world, open->a, open->b);
  int place = place_in(world->rules.reviews, review.ids[0], review.ids[1]);
  array_insert(world->rules.reviews, place, review);
  open->review = &world->rules.reviews.items[place];
  return R2_OK;
}

static r2_status finish_edit(const OpenContact *open) {
  for (int side = 0; side < 2; side++) {
    int body = (side ? open->b : open->a)->body;
    if (is_dynamic(body_at(open->world, body))) r2i_wake(open->world, body);
  }
  r2i_remix_pair(open->world, open->a, open->b);
  return R2_OK;
}

/* An edit that changes nothing wakes nothing, so a script may repeat it before every step. */
static r2_status edit_number(const OpenContact *open, bool *is_given, double *given, double value) {
  if (*is_given && *given == value) return R2_OK;
  *is_given = true;
  *given = value;
  return finish_edit(open);
}

r2_status r2_pending_enabled(r2_pending contact, bool *enabled) {
  IN_STANDARD_MODE(r2_pending_enabled(contact, enabled));
  Mix mix;
  TRY(read_mix(contact, "enabled", enabled, &mix));
  *enabled = !mix.is_disabled;
  return R2_OK;
}

r2_status r2_pending_set_enabled(r2_pending contact, bool enabled) {
  IN_STANDARD_MODE(r2_pending_set_enabled(contact, enabled));
  OpenContact open;
  TRY(open_contact(contact, &open));
  if (enabled == !(open.review && open.review->is_disabled)) return R2_OK;
  TRY(start_edit(&open));
  open.review->is_disabled = !enabled;
  return finish_edit(&open);
}

r2_status r2_pending_friction(r2_pending contact, double *friction) {
  IN_STANDARD_MODE(r2_pending_friction(contact, friction));
  Mix mix;
  TRY(read_mix(contact, "friction", friction, &mix));
  *friction = mix.friction;
  return R2_OK;
}

r2_status r2_pending_set_friction(r2_pending contact, double friction) {
  IN_STANDARD_MODE(r2_pending_set_friction(contact, friction));
  OpenContact open;
  TRY(open_contact(contact, &open));
  TRY(r2i_check_coefficient(open.world, "friction", friction));
  TRY(start_edit(&open));
  return edit_number(&open, &open.review->given.has_friction, &open.review->given.friction, friction);
}

r2_status r2_pending_restitution(r2_pending contact, double *restitution) {
  IN_STANDARD_MODE(r2_pending_restitution(contact, restitution));
  Mix mix;
  TRY(read_mix(contact, "restitution", restitution, &mix));
  *restitution = mix.restitution;
  return R2_OK;
}

r2_status r2_pending_set_restitution(r2_pending contact, double restitution) {
  IN_STANDARD_MODE(r2_pending_set_restitution(contact, restitution));
  OpenContact open;
  TRY(open_contact(contact, &open));
  TRY(check_restitution(open.world, restitution));
  TRY(start_edit(&open));
  return edit_number(&open, &open.review->given.has_restitution, &open.review->given.restitution, restitution);
}

r2_status r2_pending_surface_speed(r2_pending contact, double *speed) {
  IN_STANDARD_MODE(r2_pending_surface_speed(contact, speed));
  Mix mix;
  TRY(read_mix(contact, "speed", speed, &mix));
  *speed = mix.surface_speed;
  return R2_OK;
}

r2_status r2_pending_set_surface_speed(r2_pending contact, double speed) {
  IN_STANDARD_MODE(r2_pending_set_surface_speed(contact, speed));
  OpenContact open;
  TRY(open_contact(contact, &open));
  TRY(check_number(&open.world->error, "surface_speed", speed));
  TRY(start_edit(&open));
  return edit_number(&open, &open.review->has_surface_speed, &open.review->surface_speed, speed);
}
