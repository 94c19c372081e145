#include "world/screen.h"

#include "collision/seam.h"
#include "world/one_way.h"

/* A seam, with what it takes to find the ground's neighbours. */
typedef struct Terrain {
  Seam seam;
  const r2_world *world;
  Party ground, visitor;
} Terrain;

typedef struct Search {
  const Terrain *terrain;
  r2_aabb bounds;
  NeighbourTest *test;
  void *context;
  const Collider *collider; /* whose pieces are being tried */
} Search;

static bool try_piece(void *context, int piece) {
  const Search *search = context;
  const Terrain *terrain = search->terrain;
  Party neighbour = party_of(terrain->world, search->collider, &search->collider->shape->pieces[piece]);
  if (same_party(neighbour, terrain->ground)) return true;
  if (is_one_way(neighbour.collider) && !r2i_one_way_is_solid(terrain->world, neighbour, terrain->visitor)) return true;
  return !search->test(search->context, neighbour.placed);
}

static bool try_collider(Search *search, const Collider *collider) {
  Frame frame = body_frame(body_at(search->terrain->world, collider->body));
  search->collider = collider;
  return r2i_shape_visit_pieces(collider->shape, frame, search->bounds, try_piece, search);
}

static bool try_proxy(void *context, int proxy) {
  Search *search = context;
  const r2_world *world = search->terrain->world;
  const Collider *collider = collider_at(world, proxy_at(world, proxy)->collider);
  return !may_collide(world, collider, search->terrain->visitor.collider) || try_collider(search, collider);
}

/* A static piece's neighbours are all static pieces; a moving one's are those of its own shape. */
static bool find_neighbour(const Seam *seam, r2_aabb bounds, NeighbourTest *test, void *context) {
  const Terrain *terrain = (const Terrain *)seam;
  Search search = {terrain, bounds, test, context, NULL};
  if (terrain->ground.body->type != R2_STATIC) return !try_collider(&search, terrain->ground.collider);
  return !r2i_proxies_in_box(terrain->world, 1U << TREE_STATIC, box_around(bounds), try_proxy, &search);
}

static SeamVerdict smooth_seam(const r2_world *world, Party ground, Party visitor, Touch *touch) {
  if (ground.body->type != R2_STATIC && ground.collider->shape->piece_count == 1) return SEAM_EXPOSED;
  const Tolerances *tolerances = &world->settings.tolerances;
  Terrain terrain = {
      {ground.placed, visitor.placed, tolerances->slop, tolerances->margin, find_neighbour}, world, ground, visitor};
  return r2i_smooth_seam(&terrain.seam, touch);
}

/* A body pressed more than half way through a segment is nearer to the far side, but must go back. One that went round
   the end, or was put there, was not deep. */
static bool keep_side(const r2_world *world, Party ground, Party visitor, const ContactRows *last, int side,
                      Touch *touch) {
  const Piece *piece = ground.placed.piece;
  float slop = world->settings.tolerances.slop;
  if (piece->count != 2 || piece->radius > 0 || min_f(last->gaps[0], last->gaps[1]) >= -slop) return false;
  Vec normal = vec_scale(contact_normal(last), side ? -1 : 1);
  if (vec_dot(normal, touch->normal) >= 0) return false;
  PlacedFace face = r2i_placed_face(ground.placed, 0);
  if (vec_dot(face.normal, normal) < 0) face = r2i_placed_face(ground.placed, 1);
  return r2i_clip_to_face(&face, slop / 2, visitor.placed, touch);
}

static Verdict screen_side(const r2_world *world, const Party parties[2], int side, int contact, Manifold *manifold) {
  Party ground = parties[side], visitor = parties[!side];
  Vec origin = placed_center(parties[0].placed);
  Touch touch = r2i_touch_of(manifold, origin, side);
  bool turned_back = contact != NONE && keep_side(world, ground, visitor, rows_at(world, contact), side, &touch);
  SeamVerdict seam = turned_back ? SEAM_MOVED : smooth_seam(world, ground, visitor, &touch);
  if (seam == SEAM_HIDDEN) return VERDICT_DROP;
  Verdict verdict = VERDICT_KEEP;
  if (is_one_way(ground.collider) && contact == NONE)
    verdict = r2i_meet_one_way(world, ground, visitor, &touch);
  else if (is_one_way(ground.collider) && r2i_has_left_one_way(world, ground, &touch))
    verdict = VERDICT_DROP;
  if (seam == SEAM_MOVED || (is_one_way(ground.collider) && contact == NONE))
    *manifold = r2i_manifold_of(&touch, origin, side);
  return verdict;
}

Verdict r2i_screen(const r2_world *world, PairKey key, int contact, Manifold *manifold) {
  if (contact != NONE && tag_at(world, contact)->color == NO_COLOR) return VERDICT_PASS;
  Party parties[2] = {pair_party(world, key, 0), pair_party(world, key, 1)};
  for (int side = 0; side < 2; side++) {
    if (!(proxy_at(world, key.proxies[side])->flags & PROXY_SCREENED)) continue;
    Verdict verdict = screen_side(world, parties, side, contact, manifold);
    if (verdict != VERDICT_KEEP) return verdict;
  }
  return VERDICT_KEEP;
}
