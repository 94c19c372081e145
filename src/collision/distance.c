/* Gilbert, Johnson and Keerthi's algorithm where the cores are apart, and separating axes where they are not. */
#include "collision/distance.h"

#include "base/compiler.h"

typedef struct Cores {
  const Piece *a, *b;
  Frame b_in_a;
} Cores;

/* A corner of each core, and the way between them: a point of the Minkowski difference. */
typedef struct Span {
  Vec start, way;
} Span;

/* The one or two spans whose blend is the shortest so far. */
typedef struct Simplex {
  Span spans[2];
  int count;
  Span shortest;
  double length_squared;
} Simplex;

/* The span that reaches least far along `direction`. */
static Span support(const Cores *cores, Vec direction) {
  Vec start = cores->a->corners[farthest_corner(cores->a, direction)];
  Vec end = cores->b->corners[farthest_corner(cores->b, unrotate(cores->b_in_a.rotation, vec_neg(direction)))];
  return (Span){start, vec_sub(to_world(cores->b_in_a, end), start)};
}

static Simplex single(Span span) { return (Simplex){{span, span}, 1, span, vec_dot(span.way, span.way)}; }

static Simplex blend(Span first, Span second) {
  Vec edge = vec_sub(second.way, first.way);
  double before = -vec_dot(first.way, edge), after = vec_dot(second.way, edge);
  if (before <= 0) return single(first);
  if (after <= 0) return single(second);
  Span shortest = {vec_lerp(first.start, second.start, before / (before + after)),
                   way_to_segment(vec(0, 0), first.way, second.way)};
  return (Simplex){{first, second}, 2, shortest, vec_dot(shortest.way, shortest.way)};
}

static bool surround_origin(Vec a, Vec b, Vec c) {
  double ab = vec_cross(a, b), bc = vec_cross(b, c), ca = vec_cross(c, a);
  return (ab > 0 && bc >= 0 && ca >= 0) || (ab < 0 && bc <= 0 && ca <= 0);
}

static Simplex with_span(const Simplex *simplex, Span span) {
  Simplex first = blend(simplex->spans[0], span);
  if (simplex->count == 1) return first;
  Simplex second = blend(simplex->spans[1], span);
  return second.length_squared < first.length_squared ? second : first;
}

/* Returns false where the cores meet. Progress is judged along the axis and not by the length, which changes too
   little to see when a long face is about to be found. */
static bool find_shortest_span(const Cores *cores, double noise, Span *shortest) {
  Simplex simplex = single(support(cores, vec_sub(to_world(cores->b_in_a, cores->b->origin), cores->a->origin)));
  for (int left = 2 * (cores->a->count + cores->b->count); left > 0; left--) {
    if (simplex.length_squared <= noise * noise) return false;
    Vec axis = simplex.shortest.way;
    Span span = support(cores, axis);
    double gain = vec_dot(vec_sub(simplex.spans[0].way, span.way), axis);
    if (gain <= 0 || gain * gain <= noise * noise * simplex.length_squared) break;
    if (simplex.count == 2 && vec_dot(span.way, axis) <= 0 &&
        surround_origin(simplex.spans[0].way, simplex.spans[1].way, span.way))
      return false;
    simplex = with_span(&simplex, span);
  }
  *shortest = simplex.shortest;
  return simplex.length_squared > noise * noise;
}

/* Walks on from a corner to the one farthest along `direction`. As a face's normal turns, so does that corner, and a
   pass over all faces takes linear time. */
static int climb(const Piece *piece, int corner, Vec direction) {
  for (int steps = 1; steps < piece->count; steps++) {
    int next = next_corner(piece, corner);
    if (vec_dot(vec_sub(piece->corners[next], piece->corners[corner]), direction) < 0) break;
    corner = next;
  }
  return corner;
}

/* Along the normal of the face of a's core that b's core is least far behind. */
static Separation shallowest_face(const Piece *a, const Piece *b, Frame b_in_a) {
  Separation best = {-DBL_MAX, {0, 1}, a->corners[0], a->corners[0]};
  for (int face = 0, corner = NONE; face < a->count && a->count > 1; face++) {
    Vec start = a->corners[face], end = a->corners[next_corner(a, face)];
    if (vec_equal(start, end)) continue;
    Vec normal = vec_unit(vec_right(vec_sub(end, start))), inward = unrotate(b_in_a.rotation, vec_neg(normal));
    bool has_many = b->count > MAX_PIECE_CORNERS && a->count > MAX_PIECE_CORNERS;
    bool is_near = has_many && corner != NONE && vec_dot(vec_sub(b->corners[corner], b->origin), inward) > 0;
    corner = is_near ? climb(b, corner, inward) : farthest_corner(b, inward);
    Vec deepest = to_world(b_in_a, b->corners[corner]);
    double distance = vec_dot(vec_sub(deepest, start), normal);
    if (distance <= best.distance) continue;
    /* Where b has a face parallel to this one, its corner may lie past the end. */
    Vec on_face = vec_add(deepest, way_to_segment(deepest, start, end));
    best = (Separation){distance, normal, on_face, vec_add_scaled(on_face, normal, distance)};
  }
  return best;
}

static Separation core_overlap(const Cores *cores, double noise) {
  Separation by_a = shallowest_face(cores->a, cores->b, cores->b_in_a);
  Separation by_b = shallowest_face(cores->b, cores->a, relative_frame(cores->b_in_a, IDENTITY_FRAME));
  if (by_b.distance > by_a.distance + noise) return separation_reversed(separation_to_world(cores->b_in_a, by_b));
  if (by_a.distance == -DBL_MAX) by_a.distance = 0; /* two centres at one point */
  return by_a;
}

static Separation core_separation(const Cores *cores) {
  double noise = (piece_noise(cores->a, IDENTITY_FRAME) + piece_noise(cores->b, cores->b_in_a)) / 4;
  Span span;
  if (!find_shortest_span(cores, noise, &span)) return core_overlap(cores, noise);
  return (Separation){vec_length(span.way), vec_unit(span.way), span.start, vec_add(span.start, span.way)};
}

Separation r2i_local_separation(const Piece *a, const Piece *b, Frame b_in_a) {
  Separation core = core_separation(&(Cores){a, b, b_in_a});
  return (Separation){core.distance - a->exact_radius - b->exact_radius, core.normal,
                      vec_add_scaled(core.point_a, core.normal, a->exact_radius),
                      vec_add_scaled(core.point_b, core.normal, -b->exact_radius)};
}

/* Whether a corner of `inner` lies deeper than `depth` in the core of `outer`, in whose frame `frame` places it. */
static bool has_corner_within(const Piece *outer, const Piece *inner, Frame frame, double depth) {
  for (int i = 0; i < inner->count && outer->count > 2; i++) {
    Vec point = to_world(frame, inner->corners[i]), from = outer->corners[outer->count - 1];
    bool is_within = true;
    for (int j = 0; j < outer->count; from = outer->corners[j++]) {
      Vec side = vec_sub(outer->corners[j], from);
      is_within &= vec_cross(side, vec_sub(point, from)) > depth * taxicab_length(side);
    }
    if (is_within) return true;
  }
  return false;
}

/* Most overlaps hold a corner, which takes far less to find than the depth does. */
bool r2i_pieces_overlap(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b) {
  enum { FEW_CORNERS = 16 };
  double noise = piece_noise(a, frame_a) + piece_noise(b, frame_b);
  Frame b_in_a = relative_frame(frame_a, frame_b);
  if (a->count + b->count <= FEW_CORNERS && (has_corner_within(a, b, b_in_a, 4 * noise) ||
                                             has_corner_within(b, a, relative_frame(frame_b, frame_a), 4 * noise)))
    return true;
  return r2i_local_separation(a, b, b_in_a).distance < -noise;
}
