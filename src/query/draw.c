/* Drawing a world: colliders in id order, then each overlay. What is to be drawn is listed first, so a call that fails
   has drawn nothing. */
#include "base/sort.h"
#include "objects/handles.h"
#include "query/joint_draw.h"

/* In metres. */
#define DOT_RADIUS 0.04
#define NORMAL_LENGTH 0.2

typedef struct Part {
  uint64_t id;
  int collider;
  int piece; /* NONE for all */
} Part;

typedef struct Picture {
  r2_world *world;
  const r2_drawer *drawer;
  r2_draw_def def;
  ARRAY(Part) parts;
  IntArray contacts;
  const Directory *bodies; /* only for the centres */
  const Directory *joints;
  ARRAY(Vec) points; /* scratch for one piece */
  int collider;      /* whose pieces are being listed */
} Picture;

static bool in_view(const Picture *picture, r2_aabb bounds) {
  return !picture->def.has_view || aabbs_overlap(bounds, picture->def.view);
}

/* ---- Listing ---- */

static bool list_part(Picture *picture, int slot, int piece) {
  Memory *memory = &picture->world->memory;
  const Collider *collider = collider_at(picture->world, slot);
  if (!array_reserve_more(memory, picture->parts, 1)) return false;
  array_push(picture->parts, (Part){collider->identity.id, slot, piece});
  return array_reserve(memory, picture->points, shape_most_corners(collider->shape));
}

static bool list_piece(void *context, int piece) {
  Picture *picture = context;
  const Collider *collider = collider_at(picture->world, picture->collider);
  r2_aabb bounds = piece_bounds(shape_piece(collider->shape, piece), collider_frame(picture->world, collider));
  return !in_view(picture, bounds) || list_part(picture, picture->collider, piece);
}

static bool list_proxy(void *context, int index) {
  Picture *picture = context;
  const Proxy *proxy = proxy_at(picture->world, index);
  const Collider *collider = collider_at(picture->world, proxy->collider);
  picture->collider = proxy->collider;
  if (!(proxy->flags & PROXY_WHOLE)) return list_piece(picture, r2i_piece_number(collider->shape, proxy->piece));
  return r2i_shape_visit_pieces(collider->shape, collider_frame(picture->world, collider), picture->def.view,
                                list_piece, picture);
}

static int part_precedes(const void *context, const void *a, const void *b) {
  (void)context;
  const Part *first = a, *second = b;
  return first->id != second->id ? first->id < second->id : first->piece < second->piece;
}

static bool list_parts_in_view(Picture *picture) {
  r2i_update_trees(picture->world, ALL_TREES);
  if (!r2i_proxies_in_box(picture->world, ALL_TREES, box_around(picture->def.view), list_proxy, picture)) return false;
  r2i_sort(picture->parts.items, picture->parts.count, sizeof(Part), part_precedes, NULL);
  return true;
}

static bool list_all_parts(Picture *picture) {
  const Directory *colliders = r2i_list_in_id_order(picture->world, OBJECT_COLLIDER);
  for (int i = 0; colliders && i < colliders->entries.count; i++) {
    int slot = colliders->entries.items[i].slot;
    const Collider *collider = collider_at(picture->world, slot);
    bool shows = (body_at(picture->world, collider->body)->flags & BODY_ENABLED) &&
                 !(collider->flags & COLLIDER_DISABLED) && collider->shape->piece_count > 0;
    if (shows && !list_part(picture, slot, NONE)) return false;
  }
  return colliders != NULL;
}

static bool list_contacts(Picture *picture) {
  r2_world *world = picture->world;
  for (int contact = 0; contact < world->contacts.live; contact++) {
    if (!(tag_at(world, contact)->flags & CONTACT_BEGUN)) continue;
    Vec point = r2i_contact_point(world, contact, false);
    if (!in_view(picture, (r2_aabb){point, point})) continue;
    if (!array_reserve_more(&world->memory, picture->contacts, 1)) return false;
    array_push(picture->contacts, contact);
  }
  r2i_sort(picture->contacts.items, picture->contacts.count, sizeof(int), r2i_contact_precedes, world);
  return true;
}

static bool list_all(Picture *picture) {
  if (!(picture->def.has_view ? list_parts_in_view(picture) : list_all_parts(picture))) return false;
  if (picture->def.contacts && !list_contacts(picture)) return false;
  if (picture->def.joints) picture->joints = r2i_list_in_id_order(picture->world, OBJECT_JOINT);
  if (picture->def.joints && !picture->joints) return false;
  if (picture->def.centers) picture->bodies = r2i_list_in_id_order(picture->world, OBJECT_BODY);
  return !picture->def.centers || picture->bodies;
}

/* ---- Drawing ---- */

static r2_style style_of(const Collider *collider, const Body *body) {
  if (collider->flags & COLLIDER_SENSOR) return R2_STYLE_SENSOR;
  if (is_dynamic(body)) return is_awake(body) ? R2_STYLE_AWAKE : R2_STYLE_ASLEEP;
  return body->type == R2_STATIC ? R2_STYLE_STATIC : R2_STYLE_KINEMATIC;
}

static void draw_part(const Picture *picture, Part part) {
  const Collider *collider = collider_at(picture->world, part.collider);
  const Body *body = body_at(picture->world, collider->body);
  Pen pen = {picture->drawer, style_of(collider, body), collider_handle(picture->world, part.collider),
             picture->points.items};
  int end = part.piece == NONE ? collider->shape->piece_count : part.piece + 1;
  for (int piece = max_i(part.piece, 0); piece < end; piece++)
    r2i_draw_piece(collider->shape, piece, (Placement){body_frame(body), 1}, body->angle, &pen);
}

static void draw_aabbs(const Picture *picture) {
  const r2_drawer *drawer = picture->drawer;
  for (int i = 0; drawer->polygon && i < picture->parts.count; i++) {
    int slot = picture->parts.items[i].collider;
    if (i > 0 && picture->parts.items[i - 1].collider == slot) continue;
    const Collider *collider = collider_at(picture->world, slot);
    r2_aabb box = r2i_shape_bounds(collider->shape, collider_frame(picture->world, collider));
    Vec corners[4] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    drawer->polygon(drawer->context, corners, 4, 0, R2_STYLE_AABB, collider_handle(picture->world, slot));
  }
}

static void draw_dot(const Picture *picture, Vec point, double angle, r2_style style) {
  const r2_drawer *drawer = picture->drawer;
  double radius = DOT_RADIUS * picture->world->settings.units_per_meter;
  if (drawer->circle) drawer->circle(drawer->context, point, radius, angle, style, (r2_collider){picture->world, 0});
}

/* The normal points toward a dynamic body, and so out of the ground. */
static void draw_contact(const Picture *picture, int contact) {
  r2_world *world = picture->world;
  const r2_drawer *drawer = picture->drawer;
  double sign = is_dynamic(body_at(world, link_at(world, contact)->bodies[1])) ? 1 : -1;
  double length = sign * NORMAL_LENGTH * world->settings.units_per_meter;
  Vec point = r2i_contact_point(world, contact, false);
  Vec tip = vec_add_scaled(point, contact_normal(rows_at(world, contact)), length);
  draw_dot(picture, point, 0, R2_STYLE_CONTACT);
  if (drawer->line) drawer->line(drawer->context, point, tip, R2_STYLE_CONTACT, (r2_collider){world, 0});
}

static void draw_centers(const Picture *picture) {
  for (int i = 0; i < picture->bodies->entries.count; i++) {
    const Body *body = body_at(picture->world, picture->bodies->entries.items[i].slot);
    bool shows = body->type != R2_STATIC && (body->flags & BODY_ENABLED);
    if (shows && in_view(picture, (r2_aabb){body->center, body->center}))
      draw_dot(picture, body->center, body->angle, R2_STYLE_CENTER);
  }
}

static void draw_joints(const Picture *picture) {
  const r2_aabb *view = picture->def.has_view ? &picture->def.view : NULL;
  for (int i = 0; i < picture->joints->entries.count; i++)
    r2i_draw_joint(picture->world, picture->joints->entries.items[i].slot, picture->drawer, view);
}

static void draw_all(const Picture *picture) {
  for (int i = 0; i < picture->parts.count; i++) draw_part(picture, picture->parts.items[i]);
  if (picture->def.joints) draw_joints(picture);
  if (picture->def.aabbs) draw_aabbs(picture);
  for (int i = 0; i < picture->contacts.count; i++) draw_contact(picture, picture->contacts.items[i]);
  if (picture->def.centers) draw_centers(picture);
}

r2_draw_def r2_default_draw_def(void) { return (r2_draw_def){0}; }

r2_status r2_world_draw(r2_world *world, const r2_drawer *drawer, const r2_draw_def *def) {
  IN_STANDARD_MODE(r2_world_draw(world, drawer, def));
  if (!world) return R2_INVALID;
  TRY(check_given(&world->error, "drawer", drawer));
  Picture picture = {.world = world, .drawer = drawer, .def = def ? *def : r2_default_draw_def()};
  if (picture.def.has_view) {
    r2_aabb view = picture.def.view;
    TRY(check_point(&world->error, "view", view.min));
    TRY(check_point(&world->error, "view", view.max));
    picture.def.view = (r2_aabb){vec_min(view.min, view.max), vec_max(view.min, view.max)};
  }
  bool listed = list_all(&picture);
  if (listed) draw_all(&picture);
  array_free(&world->memory, picture.parts);
  array_free(&world->memory, picture.contacts);
  array_free(&world->memory, picture.points);
  return listed ? R2_OK : out_of_memory(&world->error);
}
