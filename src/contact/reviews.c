#include "contact/reviews.h"

#include "contact/narrow_phase.h"

typedef struct MeetingSearch {
  r2_world *world;
  MeetingVisitor *visit;
  void *context;
  int proxies[2];
  int wanted; /* the collider of the second proxy */
} MeetingSearch;

static bool try_piece(void *context, int piece) {
  const MeetingSearch *search = context;
  PairKey key = ordered_key(search->world, search->proxies[0], search->proxies[1], piece);
  ContactRows rows;
  return !r2i_foresee_contact(search->world, key, r2i_find_contact(search->world, key), &rows) ||
         search->visit(search->context, key, &rows);
}

bool r2i_visit_proxy_meetings(r2_world *world, int proxy_a, int proxy_b, MeetingVisitor *visit, void *context) {
  MeetingSearch search = {world, visit, context, {proxy_a, proxy_b}, NONE};
  const Proxy *a = proxy_at(world, proxy_a), *b = proxy_at(world, proxy_b);
  if (!((a->flags | b->flags) & PROXY_WHOLE)) return try_piece(&search, 0);
  const Proxy *whole = a->flags & PROXY_WHOLE ? a : b, *other = whole == a ? b : a;
  return r2i_shape_visit_pieces(collider_at(world, whole->collider)->shape, body_frame(body_at(world, whole->body)),
                                aabb_grown(aabb_of_box(other->box), box_margin(world)), try_piece, &search);
}

static bool try_proxy(void *context, int index) {
  const MeetingSearch *search = context;
  const Proxy *proxy = proxy_at(search->world, index);
  return proxy->collider != search->wanted ||
         !boxes_overlap(proxy->box, proxy_at(search->world, search->proxies[0])->box) ||
         r2i_visit_proxy_meetings(search->world, search->proxies[0], index, search->visit, search->context);
}

/* A static body may have thousands of colliders, so its tree is quicker than its list. */
static bool search_other_body(MeetingSearch *search, const Body *body) {
  const r2_world *world = search->world;
  if (body->type == R2_STATIC)
    return r2i_proxies_in_box(world, 1U << TREE_STATIC, proxy_at(world, search->proxies[0])->box, try_proxy, search);
  FOR_EACH_PROXY(world, body, index) {
    if (!try_proxy(search, index)) return false;
  }
  return true;
}

bool r2i_visit_meetings(r2_world *world, const Collider *a, const Collider *b, MeetingVisitor *visit, void *context) {
  const Collider *own = is_dynamic(body_at(world, a->body)) ? a : b, *other = own == a ? b : a;
  const Body *body = body_at(world, own->body);
  if (!is_dynamic(body) || ((a->flags | b->flags) & COLLIDER_SENSOR) || !may_collide(world, a, b)) return true;
  FOR_EACH_PROXY(world, body, index) {
    if (proxy_at(world, index)->collider == collider_slot(own) &&
        !search_other_body(&(MeetingSearch){world, visit, context, {index, NONE}, collider_slot(other)},
                           body_at(world, other->body)))
      return false;
  }
  return true;
}

static bool stop_at_first(void *context, PairKey key, const ContactRows *rows) {
  (void)context, (void)key, (void)rows;
  return false;
}

bool r2i_are_in_contact(r2_world *world, const Collider *a, const Collider *b) {
  return !r2i_visit_meetings(world, a, b, stop_at_first, NULL);
}

static bool is_under_review(const r2_world *world, int contact) {
  return (tag_at(world, contact)->flags & (CONTACT_REVIEWED | CONTACT_PASSING)) == CONTACT_REVIEWED;
}

r2_status r2i_reserve_reviews(r2_world *world) {
  int count = 0;
  for (int contact = 0; world->rules.reviewed.count > 0 && contact < world->contacts.awake; contact++)
    count += is_under_review(world, contact);
  return array_reserve_more(&world->memory, world->rules.reviews, 2 * count) ? R2_OK : out_of_memory(&world->error);
}

/* New records are gathered at the far end of the table's room, which is why twice their number is reserved. */
static void merge_new_reviews(r2_world *world, Review *added, int count) {
  Review *all = world->rules.reviews.items;
  int old = world->rules.reviews.count, kept = 0;
  r2i_sort(added, count, sizeof *added, r2i_ids_precede, NULL);
  for (int i = 0; i < count; i++)
    if (kept == 0 || r2i_ids_precede(NULL, &added[kept - 1], &added[i])) added[kept++] = added[i];
  array_set_count(world->rules.reviews, old + kept);
  for (int end = old + kept; kept > 0;)
    all[--end] = old > 0 && r2i_ids_precede(NULL, &added[kept - 1], &all[old - 1]) ? all[--old] : added[--kept];
}

void r2i_open_reviews(r2_world *world) {
  if (world->rules.reviewed.count == 0 || world->rules.reviews.capacity == 0) return;
  Review *added = world->rules.reviews.items + world->rules.reviews.capacity;
  int count = 0;
  for (int contact = 0; contact < world->contacts.awake; contact++) {
    if (!is_under_review(world, contact)) continue;
    PairKey key = link_at(world, contact)->key;
    const Collider *a = pair_collider(world, key, 0), *b = pair_collider(world, key, 1);
    Review *review = r2i_find_review(world, a, b);
    if (!review) {
      review = --added;
      *review = r2i_new_review(world, a, b);
      count++;
    }
    review->is_solved = true;
  }
  if (count > 0) merge_new_reviews(world, added, count);
}

static bool has_edits(const Review *review) {
  return review->is_disabled || review->has_surface_speed || review->given.has_friction ||
         review->given.has_restitution;
}

void r2i_close_reviews(r2_world *world) {
  Review *reviews = world->rules.reviews.items;
  /* Dropping one changes what stops a body, and so which faces are seams. So all are judged first. */
  bool any = false;
  for (int i = 0; i < world->rules.reviews.count; i++) {
    const Collider *a = collider_at(world, reviews[i].colliders[0]), *b = collider_at(world, reviews[i].colliders[1]);
    bool is_asleep = !is_awake(body_at(world, a->body)) && !is_awake(body_at(world, b->body));
    any |= reviews[i].has_parted = !is_asleep && !r2i_are_in_contact(world, a, b);
  }
  if (!any) return;
  for (Review *review = reviews; review < reviews + world->rules.reviews.count; review++) {
    if (!review->has_parted || !has_edits(review)) continue;
    review->is_disabled = review->has_surface_speed = review->given.has_friction = review->given.has_restitution =
        false;
    r2i_remix_pair(world, collider_at(world, review->colliders[0]), collider_at(world, review->colliders[1]));
  }
  int kept = 0;
  for (int i = 0; i < world->rules.reviews.count; i++)
    if (!reviews[i].has_parted) reviews[kept++] = reviews[i];
  world->rules.reviews.count = kept;
}
