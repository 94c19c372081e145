#include "contact/screen.h"

#include "collision/seam.h"
#include "contact/one_way.h"

/* The cosine of a turn that leaves a normal on the same face. */
#define SAME_FACE 0.999

enum { MOST_TURNS = 4 };

/* What it takes to find the ground's neighbours. */
typedef struct Terrain {
  const r2_world *world;
  Party ground, visitor;
} Terrain;

typedef struct Search {
  const Terrain *terrain;
  PlacedPiece ground;
  r2_aabb bounds;
  NeighbourTest *test;
  void *context;
  const Collider *collider; /* whose pieces are being tried */
} Search;

static bool same_place(PlacedPiece a, PlacedPiece b) {
  return a.piece == b.piece && vec_equal(a.frame.origin, b.frame.origin) &&
         a.frame.rotation.cos == b.frame.rotation.cos && a.frame.rotation.sin == b.frame.rotation.sin;
}

static bool try_piece(void *context, int piece) {
  const Search *search = context;
  const Terrain *terrain = search->terrain;
  Party neighbour = party_of(terrain->world, search->collider, &search->collider->shape->pieces[piece]);
  if (same_place(neighbour.placed, search->ground)) return true;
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
  const Terrain *terrain = seam->terrain;
  Search search = {terrain, seam->ground, bounds, test, context, NULL};
  if (terrain->ground.body->type != R2_STATIC) return !try_collider(&search, terrain->ground.collider);
  return !r2i_proxies_in_box(terrain->world, 1U << TREE_STATIC, box_around(bounds), try_proxy, &search);
}

static SeamVerdict smooth_seam(const r2_world *world, Party ground, Party visitor, Touch *touch) {
  const Tolerances *tolerances = &world->settings.tolerances;
  Terrain terrain = {world, ground, visitor};
  Seam seam = {ground.placed, visitor.placed, tolerances->slop, tolerances->margin, find_neighbour, &terrain};
  return r2i_smooth_seam(&seam, touch);
}

static bool is_segment(const Piece *piece) { return piece->count == 2 && piece->radius == 0; }

/* A body pressed more than half way through a segment is nearer to the far side, but must go back. One that went round
   the end, or was put there, was not deep. */
static bool keep_side(const r2_world *world, Party ground, Party visitor, const ContactRows *last, int side,
                      Touch *touch) {
  float slop = world->settings.tolerances.slop;
  if (!is_segment(ground.placed.piece) || min_f(last->gaps[0], last->gaps[1]) >= -slop) return false;
  Vec normal = vec_scale(contact_normal(last), side ? -1 : 1);
  if (vec_dot(normal, touch->normal) >= 0) return false;
  PlacedFace face = r2i_placed_face(ground.placed, 0);
  if (vec_dot(face.normal, normal) < 0) face = r2i_placed_face(ground.placed, 1);
  return r2i_clip_to_face(&face, slop / 2, visitor.placed, touch);
}

/* The usual case: the face was exposed at the last look, and the visitor is still squarely before it. */
static bool goes_on_as_before(Party ground, Party visitor, const ContactRows *last, int side,
                              const Manifold *manifold) {
  Vec normal = vec(manifold->normal_x, manifold->normal_y);
  return vec_dot(normal, contact_normal(last)) > SAME_FACE &&
         r2i_is_squarely_before(ground.placed, side ? vec_neg(normal) : normal, placed_center(visitor.placed));
}

typedef struct Screening {
  const r2_world *world;
  Party parties[2];
  const ContactRows *last; /* NULL without a contact */
  Manifold *manifold;
} Screening;

static Touch touch_from(const Screening *screening, int side) {
  return r2i_touch_of(screening->manifold, placed_center(screening->parties[0].placed), side);
}

static void rewrite(const Screening *screening, int side, const Touch *touch) {
  *screening->manifold = r2i_manifold_of(touch, placed_center(screening->parties[0].placed), side);
}

static SeamVerdict screen_surface(const Screening *screening, int side) {
  Party ground = screening->parties[side], visitor = screening->parties[!side];
  const ContactRows *last = screening->last;
  if (ground.body->type != R2_STATIC && ground.collider->shape->piece_count == 1 && !is_segment(ground.placed.piece))
    return SEAM_EXPOSED;
  if (last && goes_on_as_before(ground, visitor, last, side, screening->manifold)) return SEAM_EXPOSED;
  Touch touch = touch_from(screening, side);
  bool turned_back = last && keep_side(screening->world, ground, visitor, last, side, &touch);
  SeamVerdict verdict = turned_back ? SEAM_OVERRULED : smooth_seam(screening->world, ground, visitor, &touch);
  if (verdict == SEAM_MOVED || verdict == SEAM_OVERRULED) rewrite(screening, side, &touch);
  return verdict;
}

/* The heavier side goes first. Where both have joins, a touch that one moves must suit the other too. */
static bool is_hidden(const Screening *screening) {
  int first = screening->parties[1].body->inverse_mass < screening->parties[0].body->inverse_mass;
  for (int turn = 0; turn < MOST_TURNS; turn++) {
    SeamVerdict verdict = screen_surface(screening, (first + turn) % 2);
    if (verdict == SEAM_HIDDEN) return true;
    if (verdict == SEAM_OVERRULED || (verdict == SEAM_EXPOSED && turn > 0)) return false;
  }
  return true;
}

static Verdict screen_one_way(const Screening *screening, int side) {
  Party platform = screening->parties[side];
  if (!is_one_way(platform.collider)) return VERDICT_KEEP;
  Touch touch = touch_from(screening, side);
  if (screening->last) return r2i_has_left_one_way(screening->world, platform, &touch) ? VERDICT_DROP : VERDICT_KEEP;
  Verdict verdict = r2i_meet_one_way(screening->world, platform, screening->parties[!side], &touch);
  if (verdict == VERDICT_KEEP) rewrite(screening, side, &touch);
  return verdict;
}

Verdict r2i_screen(const r2_world *world, PairKey key, int contact, Manifold *manifold) {
  if (contact != NONE && tag_at(world, contact)->color == NO_COLOR) return VERDICT_PASS;
  Screening screening = {world,
                         {pair_party(world, key, 0), pair_party(world, key, 1)},
                         contact == NONE ? NULL : rows_at(world, contact),
                         manifold};
  if (is_hidden(&screening)) return VERDICT_DROP;
  Verdict verdict = screen_one_way(&screening, 0);
  return verdict == VERDICT_KEEP ? screen_one_way(&screening, 1) : verdict;
}
