#include "continuous/sweep_pair.h"

#include "contact/one_way.h"

/* Shares of the swept piece's thickness. One that starts deeper than usual may sink a little more, up to MAX_DEPTH.
   Beyond that, only a core of CORE_SIZE is kept out. */
#define MAX_DEPTH 0.75
#define CORE_SIZE 0.125
/* In slops: a piece this thin has no depth to measure, and is stopped short. */
#define FLIMSY 0.25

static Separation separation_at(const PathSegment *segment, const SweptPair *pair, double fraction) {
  return piece_separation(pair->pieces[0], path_frame(&segment->path, fraction), pair->pieces[1],
                          path_frame(&pair->other_path, fraction));
}

static bool reaches(const PathSegment *segment, const SweptPair *pair, Approach approach, double limit,
                    Impact *impact) {
  return r2i_sweep_pieces(pair->pieces[0], &segment->path, pair->pieces[1], &pair->other_path, approach, limit, impact);
}

static Vec middle_seen_by_other(const PathSegment *segment, const SweptPair *pair, double fraction) {
  return to_local(path_frame(&pair->other_path, fraction),
                  to_world(path_frame(&segment->path, fraction), pair->pieces[0]->origin));
}

/* As long as its middle gets no deeper, a contact pushes it back the way it came. */
static bool core_sinks(const PathSegment *segment, const SweptPair *pair, double radius, double limit, Impact *impact) {
  const Piece *own = pair->pieces[0], *other = pair->pieces[1];
  Piece core = {.origin = own->origin, .count = 1, .corners = &own->origin};
  if (!r2i_sweep_pieces(&core, &segment->path, other, &pair->other_path, (Approach){radius, radius / 2}, limit, impact))
    return false;
  if (impact->fraction == 0) {
    Vec from = middle_seen_by_other(segment, pair, 0), motion = vec_sub(middle_seen_by_other(segment, pair, 1), from);
    Frame start = {vec_sub(from, own->origin), {1, 0}};
    if (!r2i_cast_piece(&core, start, motion, other, IDENTITY_FRAME, radius, 1, &(Impact){0})) return false;
  }
  impact->separation.distance -= own->thickness; /* the piece is at least that much deeper */
  return true;
}

static bool runs_along_line_piece(const PathSegment *segment, const SweptPair *pair, const Impact *impact,
                                  double tolerance) {
  const Face *face = pair->pieces[1]->faces;
  Vec normal = rotate(path_frame(&pair->other_path, impact->fraction).rotation, vec(face->normal_x, face->normal_y));
  return pair->pieces[1]->count == 2 && fabs(vec_dot(relative_motion(segment, pair, impact), normal)) < tolerance;
}

static bool flimsy_pair_meets(const PathSegment *segment, const SweptPair *pair, double slop, double limit,
                              Impact *impact) {
  double least = FLIMSY * FLIMSY * slop, distance = min_d(separation_at(segment, pair, 0).distance, slop);
  bool meets = distance > least ? reaches(segment, pair, (Approach){distance / 2, distance / 4}, limit, impact)
                                : core_sinks(segment, pair, least, limit, impact);
  return meets && !runs_along_line_piece(segment, pair, impact, least);
}

static bool gets_too_deep(const r2_world *world, const PathSegment *segment, const SweptPair *pair, double limit,
                          Impact *impact) {
  double own = pair->pieces[0]->thickness, both = own + pair->pieces[1]->thickness;
  double slop = world->settings.tolerances.slop;
  bool is_in_flight = segment->body->contact_count == 0;
  /* Along a seam between two pieces, it gets no deeper into either than its own thickness. */
  if ((is_in_flight ? own : both) < FLIMSY * slop) return flimsy_pair_meets(segment, pair, slop, limit, impact);
  double least = clamp_d(own / 3, FLIMSY * slop / 3, slop), creep = least / 2;
  double usual = is_in_flight && (segment->body->flags & BODY_BULLET) ? least : max_d(USUAL_DEPTH * own, least);
  if (world->settings.sweep_depth > 0) usual = clamp_d(world->settings.sweep_depth, least, usual);
  double greatest = max_d(MAX_DEPTH * own, 2 * least);
  double depth = clamp_d(segment->sunk + creep, usual, greatest);
  if (!reaches(segment, pair, (Approach){-depth, creep / 2}, limit, impact)) return false;
  if (impact->fraction > 0) return true;
  depth = creep - impact->separation.distance;
  return depth <= greatest ? reaches(segment, pair, (Approach){-depth, creep / 2}, limit, impact)
                           : core_sinks(segment, pair, CORE_SIZE * max_d(own, least), limit, impact);
}

Impact r2i_back_to_touch(const r2_world *world, const PathSegment *segment, const SweptPair *pair, Impact sinking) {
  double slop = world->settings.tolerances.slop;
  double speed = vec_length(relative_motion(segment, pair, &sinking)), from = sinking.fraction;
  /* The pair may have touched and parted earlier, so the search starts from the last clear moment that it finds. */
  double stride = clamp_d((2 * slop - sinking.separation.distance) / max_d(speed, slop), DBL_EPSILON, 1);
  do {
    if (from == 0) return sinking;
    from = max_d(sinking.fraction - stride, 0);
    stride *= 2;
  } while (separation_at(segment, pair, from).distance <= slop);
  Path own = path_between(&segment->path, from, sinking.fraction);
  Path other = path_between(&pair->other_path, from, sinking.fraction);
  Impact touch;
  if (!r2i_sweep_pieces(pair->pieces[0], &own, pair->pieces[1], &other, (Approach){slop / 4, slop / 2}, 1, &touch))
    return sinking;
  touch.fraction = from + touch.fraction * (sinking.fraction - from);
  return touch;
}

static int contact_of(const r2_world *world, const PathSegment *segment, const SweptPair *pair) {
  FOR_EACH_CONTACT(world, segment->body, edge) {
    PairKey key = link_at(world, edge_owner(edge))->key;
    int own = edge_side(edge);
    if (pair_collider(world, key, own) == pair->colliders[0] && pair_collider(world, key, !own) == pair->colliders[1] &&
        pair_piece(world, key, own) == pair->pieces[0] && pair_piece(world, key, !own) == pair->pieces[1])
      return edge_owner(edge);
  }
  return NONE;
}

static bool one_ways_let_through(const r2_world *world, const PathSegment *segment, const SweptPair *pair,
                                 Impact sinking) {
  if (!((pair->colliders[0]->flags | pair->colliders[1]->flags) & COLLIDER_ONE_WAY)) return false;
  int contact = contact_of(world, segment, pair);
  if (contact != NONE) return tag_at(world, contact)->flags & CONTACT_PASSING;
  Impact touch = r2i_back_to_touch(world, segment, pair, sinking);
  if (separation_at(segment, pair, 0).distance < -world->settings.tolerances.slop) return true;
  PlacedPiece placed[2] = {{pair->pieces[0], path_frame(&segment->path, touch.fraction)},
                           {pair->pieces[1], path_frame(&pair->other_path, touch.fraction)}};
  for (int side = 0; side < 2; side++) {
    if (!is_one_way(pair->colliders[side])) continue;
    Separation outward = side ? separation_reversed(touch.separation) : touch.separation;
    Arrival arrival = {.one_way = pair->colliders[side],
                       .platform = placed[side],
                       .visitor = placed[!side],
                       .point = outward.point_a,
                       .normal = outward.normal,
                       .motion = vec_scale(relative_motion(segment, pair, &touch), side ? -1 : 1),
                       .body = body_at(world, pair->colliders[!side]->body)};
    if (r2i_one_way_rule(world, &arrival) != ONE_WAY_SOLID) return true;
  }
  return false;
}

/* A body pressed past the middle of a segment is pushed back through it by their contact. */
static bool is_being_put_back(const r2_world *world, const PathSegment *segment, const SweptPair *pair) {
  int contact = pair->pieces[1]->thickness == 0 ? contact_of(world, segment, pair) : NONE;
  if (contact == NONE) return false;
  double sign = link_at(world, contact)->bodies[0] == body_slot(segment->body) ? 1 : -1;
  Separation separation = separation_at(segment, pair, 0);
  return separation.distance < 0 && sign * vec_dot(contact_normal(rows_at(world, contact)), separation.normal) < 0;
}

/* A piece deep in terrain may go on into the terrain's next piece, on its way out. */
static bool crosses_a_seam(const r2_world *world, const PathSegment *segment, const SweptPair *pair) {
  Vec middle = to_world(path_frame(&segment->path, 0), pair->pieces[0]->origin);
  PlacedPiece ahead = {pair->pieces[1], path_frame(&pair->other_path, 0)};
  FOR_EACH_CONTACT(world, segment->body, edge) {
    ColliderPiece ground = pair_collider_piece(world, link_at(world, edge_owner(edge))->key, !edge_side(edge));
    if (ground.body->type != R2_STATIC || is_one_way(ground.collider)) continue;
    if (r2i_piece_contains(ground.placed.piece, to_local(ground.placed.frame, middle)) &&
        body_at(world, pair->colliders[1]->body)->type == R2_STATIC &&
        placed_separation(ground.placed, ahead).distance <= world->settings.tolerances.slop)
      return true;
  }
  return false;
}

bool r2i_pair_sinks(const r2_world *world, const PathSegment *segment, const SweptPair *pair, double limit,
                    Impact *impact) {
  return gets_too_deep(world, segment, pair, limit, impact) && !one_ways_let_through(world, segment, pair, *impact) &&
         !is_being_put_back(world, segment, pair) && !crosses_a_seam(world, segment, pair);
}

double r2i_depth_at_start(const r2_world *world, const PathSegment *segment) {
  double depth = 0;
  FOR_EACH_CONTACT(world, segment->body, edge) {
    const Body *other = body_at(world, across_contact(world, edge));
    if ((tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED) || is_dynamic(other)) continue;
    PairKey key = link_at(world, edge_owner(edge))->key;
    Path path = step_path(other);
    Separation separation =
        piece_separation(pair_piece(world, key, edge_side(edge)), path_frame(&segment->path, 0),
                         pair_piece(world, key, !edge_side(edge)), path_frame(&path, segment->start));
    depth = max_d(depth, -separation.distance);
  }
  return depth;
}
