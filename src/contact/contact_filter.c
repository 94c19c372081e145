#include "contact/contact_filter.h"

#include "collision/seam.h"
#include "contact/one_way.h"

/* The cosine of a turn that leaves a normal on the same face. */
#define SAME_FACE 0.999

enum { MAX_TURNS = 4 };

/* What it takes to find the ground's neighbours. */
typedef struct Terrain {
  const r2_world *world;
  ColliderPiece ground, visitor;
} Terrain;

typedef struct NeighbourSearch {
  const Terrain *terrain;
  PlacedPiece ground;
  r2_aabb bounds;
  NeighbourTest *test;
  void *context;
  const Collider *collider; /* whose pieces are being tried */
} NeighbourSearch;

static bool same_place(PlacedPiece a, PlacedPiece b) {
  return a.piece == b.piece && vec_equal(a.frame.origin, b.frame.origin) &&
         a.frame.rotation.cos == b.frame.rotation.cos && a.frame.rotation.sin == b.frame.rotation.sin;
}

static bool try_piece(void *context, int piece) {
  const NeighbourSearch *search = context;
  const Terrain *terrain = search->terrain;
  ColliderPiece neighbour =
      collider_piece_of(terrain->world, search->collider, shape_piece(search->collider->shape, piece));
  if (same_place(neighbour.placed, search->ground)) return true;
  if (is_one_way(neighbour.collider) && !r2i_one_way_is_solid(terrain->world, neighbour, terrain->visitor)) return true;
  return !search->test(search->context, neighbour.placed);
}

static bool try_collider(NeighbourSearch *search, const Collider *collider) {
  Frame frame = collider_frame(search->terrain->world, collider);
  search->collider = collider;
  return r2i_shape_visit_pieces(collider->shape, frame, search->bounds, try_piece, search);
}

static bool try_proxy(void *context, int proxy) {
  NeighbourSearch *search = context;
  const r2_world *world = search->terrain->world;
  const Collider *collider = collider_at(world, proxy_at(world, proxy)->collider);
  return !may_stop(world, collider, search->terrain->visitor.collider) || try_collider(search, collider);
}

/* A static piece's neighbours are all static pieces; a moving one's are those of its own shape. */
static bool find_neighbour(const Seam *seam, r2_aabb bounds, NeighbourTest *test, void *context) {
  const Terrain *terrain = seam->terrain;
  NeighbourSearch search = {terrain, seam->ground, bounds, test, context, NULL};
  if (terrain->ground.body->type != R2_STATIC) return !try_collider(&search, terrain->ground.collider);
  return !r2i_proxies_in_box(terrain->world, 1U << TREE_STATIC, box_around(bounds), try_proxy, &search);
}

static SeamResult smooth_seam(const r2_world *world, ColliderPiece ground, ColliderPiece visitor, Touch *touch) {
  const Tolerances *tolerances = &world->settings.tolerances;
  Terrain terrain = {world, ground, visitor};
  Seam seam = {ground.placed, visitor.placed, tolerances->slop, tolerances->margin, find_neighbour, &terrain};
  return r2i_smooth_seam(&seam, touch);
}

static bool is_segment(const Piece *piece) { return piece->count == 2 && piece->radius == 0; }

/* A body pressed more than half way through a segment is nearer to the far side, but must go back. One that went round
   the end, or was put there, was not deep. */
static bool keep_side(const r2_world *world, ColliderPiece ground, ColliderPiece visitor, const ContactRows *last,
                      int side, Touch *touch) {
  float slop = world->settings.tolerances.slop;
  if (!is_segment(ground.placed.piece) || contact_separation(last) >= -slop) return false;
  Vec normal = vec_scale(contact_normal(last), side ? -1 : 1);
  if (vec_dot(normal, touch->normal) >= 0) return false;
  PlacedFace face = r2i_placed_face(ground.placed, 0);
  if (vec_dot(face.normal, normal) < 0) face = r2i_placed_face(ground.placed, 1);
  return r2i_clip_to_face(&face, slop / 2, visitor.placed, touch);
}

/* The usual case: the face was exposed at the last look, and the visitor is still squarely before it. */
static bool goes_on_as_before(ColliderPiece ground, ColliderPiece visitor, const ContactRows *last, int side,
                              const Manifold *manifold) {
  Vec normal = vec(manifold->normal_x, manifold->normal_y);
  return vec_dot(normal, contact_normal(last)) > SAME_FACE &&
         r2i_is_squarely_before(ground.placed, side ? vec_neg(normal) : normal, placed_center(visitor.placed));
}

typedef struct FilteredPair {
  const r2_world *world;
  ColliderPiece parties[2];
  const ContactRows *last; /* NULL without a contact */
  Manifold *manifold;
} FilteredPair;

static Touch touch_from(const FilteredPair *filtered, int side) {
  return r2i_touch_of(filtered->manifold, placed_center(filtered->parties[0].placed), side);
}

static void rewrite(const FilteredPair *filtered, int side, const Touch *touch) {
  *filtered->manifold = r2i_manifold_of(touch, placed_center(filtered->parties[0].placed), side);
}

static SeamResult filter_surface(const FilteredPair *filtered, int side) {
  ColliderPiece ground = filtered->parties[side], visitor = filtered->parties[!side];
  const ContactRows *last = filtered->last;
  if (ground.body->type != R2_STATIC && ground.collider->shape->piece_count == 1 && !is_segment(ground.placed.piece))
    return SEAM_EXPOSED;
  if (last && goes_on_as_before(ground, visitor, last, side, filtered->manifold)) return SEAM_EXPOSED;
  Touch touch = touch_from(filtered, side);
  bool turned_back = last && keep_side(filtered->world, ground, visitor, last, side, &touch);
  SeamResult seam_result = turned_back ? SEAM_OVERRULED : smooth_seam(filtered->world, ground, visitor, &touch);
  if (seam_result == SEAM_MOVED || seam_result == SEAM_OVERRULED) rewrite(filtered, side, &touch);
  return seam_result;
}

/* The heavier side goes first. Where both have seams, a touch that one moves must suit the other too. */
static bool is_hidden(const FilteredPair *filtered) {
  int first = filtered->parties[1].body->inverse_mass < filtered->parties[0].body->inverse_mass;
  for (int turn = 0; turn < MAX_TURNS; turn++) {
    SeamResult seam_result = filter_surface(filtered, (first + turn) % 2);
    if (seam_result == SEAM_HIDDEN) return true;
    if (seam_result == SEAM_OVERRULED || (seam_result == SEAM_EXPOSED && turn > 0)) return false;
  }
  return true;
}

static FilterResult filter_one_way(const FilteredPair *filtered, int side) {
  ColliderPiece platform = filtered->parties[side];
  if (!is_one_way(platform.collider)) return FILTER_KEEP;
  Touch touch = touch_from(filtered, side);
  if (filtered->last)
    return r2i_has_left_one_way(filtered->world, platform, filtered->parties[!side], &touch) ? FILTER_DROP
                                                                                             : FILTER_KEEP;
  FilterResult filter_result = r2i_meet_one_way(filtered->world, platform, filtered->parties[!side], &touch);
  if (filter_result == FILTER_KEEP) rewrite(filtered, side, &touch);
  return filter_result;
}

FilterResult r2i_filter_contact(const r2_world *world, PairKey key, int contact, Manifold *manifold) {
  if (contact != NONE && tag_at(world, contact)->color == NO_COLOR) return FILTER_PASS;
  FilteredPair filtered = {world,
                           {pair_collider_piece(world, key, 0), pair_collider_piece(world, key, 1)},
                           contact == NONE ? NULL : rows_at(world, contact),
                           manifold};
  if (is_hidden(&filtered)) return FILTER_DROP;
  FilterResult filter_result = filter_one_way(&filtered, 0);
  return filter_result == FILTER_KEEP ? filter_one_way(&filtered, 1) : filter_result;
}
