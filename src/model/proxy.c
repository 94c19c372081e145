#include "model/world.h"

/* A proxy's box is a fat AABB. It is enlarged all round by ROOM_AROUND of the piece's size, and in the direction of
   travel by a few steps' motion, up to SIZES_AHEAD sizes. A body with few contacts is probably not in a crowd, where a
   longer box would cost more pairs, so it looks more steps ahead. */
#define ROOM_AROUND 0.1
#define SIZES_AHEAD 4
enum { STEPS_AHEAD = 3, STEPS_AHEAD_ALONE = 10, MAX_CONTACTS_ALONE = 2 };

int r2i_proxies_needed(const r2_shape *shape, r2_body_type type, bool sensor) {
  return sensor || type == R2_STATIC ? min_i(shape->piece_count, 1) : shape->piece_count;
}

r2_status r2i_reserve_proxies(r2_world *world, int64_t more) {
  Proxies *proxies = &world->proxies;
  int64_t wanted = proxies->live + more;
  if (wanted > R2_MAX_OBJECTS)
    return FAIL(&world->error, R2_LIMIT, "the world would have %s convex pieces, but may have at most %d",
                r2i_number((double)wanted).text, R2_MAX_OBJECTS);
  bool reserved = reserve_records(world, proxies->all, wanted) &&
                  array_reserve(&world->memory, proxies->moved, wanted) &&
                  array_reserve(&world->memory, world->overlaps.edited, wanted);
  return reserved ? R2_OK : out_of_memory(&world->error);
}

static r2_aabb bounds_with_margin(const r2_world *world, const Proxy *proxy) {
  Frame frame = body_frame(body_at(world, proxy->body));
  r2_aabb bounds = proxy->flags & PROXY_WHOLE ? r2i_shape_bounds(collider_at(world, proxy->collider)->shape, frame)
                                              : piece_bounds(proxy->piece, frame);
  return aabb_grown(bounds, box_margin(world));
}

bool r2i_refit_proxy(const r2_world *world, Proxy *proxy) {
  r2_aabb bounds = bounds_with_margin(world, proxy);
  Box box = proxy->box;
  double room = min_d(min_d(bounds.min.x - box.min_x, bounds.min.y - box.min_y),
                      min_d(box.max_x - bounds.max.x, box.max_y - bounds.max.y));
  bool outgrown = room < 0;
  if (outgrown) {
    double size = proxy->tree == TREE_STATIC ? 0 : (double)proxy->piece->thickness + world->settings.tolerances.margin;
    double most = SIZES_AHEAD * size;
    double steps = body_at(world, proxy->body)->contact_count > MAX_CONTACTS_ALONE ? STEPS_AHEAD : STEPS_AHEAD_ALONE;
    Vec ahead = vec(clamp_d(steps * proxy->delta_x, -most, most), clamp_d(steps * proxy->delta_y, -most, most));
    room = ROOM_AROUND * size;
    bounds = aabb_grown(bounds, room);
    proxy->box = box_around(
        (r2_aabb){vec_add(bounds.min, vec_min(ahead, vec(0, 0))), vec_add(bounds.max, vec_max(ahead, vec(0, 0)))});
    proxy->flags |= PROXY_REFITTED;
  }
  proxy->room = (float)room;
  return outgrown;
}

static TreeKind proper_tree(const r2_world *world, const Proxy *proxy) {
  const Body *body = body_at(world, proxy->body);
  if (collider_at(world, proxy->collider)->flags & COLLIDER_SENSOR) return TREE_SENSORS;
  if (body->type == R2_STATIC) return TREE_STATIC;
  if (!is_awake(body)) return TREE_ASLEEP;
  return is_dynamic(body) ? TREE_DYNAMIC : TREE_KINEMATIC;
}

/* Tells the sensors that a static or sleeping proxy has changed. They check every awake body anyway. */
static void mark_edited(r2_world *world, int index) {
  Proxy *proxy = proxy_at(world, index);
  if (proxy->is_edited || is_awake(body_at(world, proxy->body))) return;
  proxy->is_edited = true;
  array_push(world->overlaps.edited, index);
}

static void mark_dirty(r2_world *world, int index) {
  mark_edited(world, index);
  Proxy *proxy = proxy_at(world, index);
  note_edit(world, body_at(world, proxy->body));
  proxy->delta_x = proxy->delta_y = proxy->turn = 0;
  if (proxy->tree == TREE_SENSORS) return;
  proxy->flags |= PROXY_DIRTY;
  proxy->known_box = EMPTY_BOX;
  world->proxies.any_changed = true;
  if (proxy_is_awake(proxy) || (proxy->flags & PROXY_MOVED)) return;
  proxy->flags |= PROXY_MOVED;
  array_push(world->proxies.moved, index);
}

static void add_proxy(r2_world *world, int collider, const Piece *piece, unsigned flags) {
  Proxies *proxies = &world->proxies;
  int index = proxies->first_free;
  bool is_edited = index != NONE && proxy_at(world, index)->is_edited;
  if (index == NONE) {
    index = array_extend(proxies->all);
  } else {
    proxies->first_free = proxy_at(world, index)->next;
    flags |= proxy_at(world, index)->flags & PROXY_MOVED;
  }
  proxies->live++;
  int slot = collider_at(world, collider)->body;
  Body *body = body_at(world, slot);
  Proxy *proxy = proxy_at(world, index);
  *proxy = (Proxy){.box = EMPTY_BOX,
                   .flags = (uint8_t)flags,
                   .is_edited = is_edited,
                   .piece = piece,
                   .body = slot,
                   .collider = collider,
                   .next = body->first_proxy};
  body->first_proxy = index;
  r2i_enter_tree(world, index, proper_tree(world, proxy));
  r2i_refit_proxy(world, proxy);
  mark_dirty(world, index);
  /* mark_dirty skips sensors. But this slot may have held a solid piece, whose broad-phase pairs must still be
     dropped. */
  proxy->flags |= PROXY_DIRTY;
}

void r2i_add_proxies(r2_world *world, int collider) {
  const Collider *record = collider_at(world, collider);
  const Body *body = body_at(world, record->body);
  if (!(body->flags & BODY_ENABLED) || (record->flags & COLLIDER_DISABLED)) return;
  const r2_shape *shape = record->shape;
  int count = r2i_proxies_needed(shape, body->type, record->flags & COLLIDER_SENSOR);
  bool needs_filter =
      body->type == R2_STATIC || shape->piece_count > 1 || shape->area == 0 || (record->flags & COLLIDER_ONE_WAY);
  unsigned flags = (count < shape->piece_count ? PROXY_WHOLE : 0) | (needs_filter ? PROXY_NEEDS_FILTER : 0);
  if (body->type == R2_STATIC || body->first_joint != NONE) flags |= PROXY_MAY_BE_JOINTED;
  if (count == 0) r2i_end_overlaps(world, collider);
  for (int i = 0; i < count; i++) add_proxy(world, collider, shape_piece(shape, i), flags);
}

void r2i_remove_proxies(r2_world *world, int body, int collider) {
  Proxies *proxies = &world->proxies;
  for (int *pointer = &body_at(world, body)->first_proxy; *pointer != NONE;) {
    int index = *pointer;
    Proxy *proxy = proxy_at(world, index);
    if (collider != NONE && proxy->collider != collider) {
      pointer = &proxy->next;
      continue;
    }
    r2i_leave_tree(world, index);
    *pointer = proxy->next;
    proxy->next = proxies->first_free;
    proxy->body = NONE;
    proxy->flags |= PROXY_DIRTY;
    proxies->first_free = index;
    proxies->live--;
    proxies->any_changed = true;
  }
}

void r2i_reshape_proxy(r2_world *world, int proxy) {
  Proxy *record = proxy_at(world, proxy);
  const r2_shape *shape = collider_at(world, record->collider)->shape;
  record->piece = shape_piece(shape, 0);
  record->flags = (uint8_t)((record->flags & ~PROXY_WHOLE) | (shape->piece_count > 1 ? PROXY_WHOLE : 0));
  mark_dirty(world, proxy);
  if (r2i_refit_proxy(world, record)) r2i_mark_pending(world, proxy);
}

void r2i_renew_proxies(r2_world *world, int body) {
  FOR_EACH_PROXY(world, body_at(world, body), index) {
    Proxy *proxy = proxy_at(world, index);
    TreeKind tree = proper_tree(world, proxy);
    if (tree != proxy->tree) {
      r2i_leave_tree(world, index);
      r2i_enter_tree(world, index, tree);
    }
    mark_dirty(world, index);
  }
}

void r2i_move_proxies(r2_world *world, int body) {
  FOR_EACH_PROXY(world, body_at(world, body), index) {
    Proxy *proxy = proxy_at(world, index);
    if (proxy_is_awake(proxy))
      proxy->turn = FLT_MAX; /* as if it had moved without limit, so its broad-phase pairs are tested again */
    else
      mark_dirty(world, index);
    if (!r2i_refit_proxy(world, proxy)) continue;
    world->proxies.any_changed = true;
    r2i_mark_pending(world, index);
  }
}
