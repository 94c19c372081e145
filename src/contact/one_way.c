#include "contact/one_way.h"

#include "base/trig.h"
#include "model/body.h"

/* Cosines. A face this near to edge-on is an end, and directions within 45 degrees are much the same. */
#define END_FACE_COSINE 1e-3
#define MUCH_THE_SAME 0.7

static Vec solid_side(const Collider *one_way, Rotation rotation) {
  return rotate(rotation, vec_unit(one_way->one_way));
}

/* The flank of a corner stops what falls on it, and not what comes at it sideways. */
bool r2i_one_way_stops(const Collider *one_way, Rotation rotation, const Piece *piece, Vec normal, Vec motion) {
  Vec side = solid_side(one_way, rotation);
  double facing = vec_dot(normal, side);
  if (facing <= END_FACE_COSINE) return false;
  return facing > MUCH_THE_SAME || vec_dot(vec_unit(motion), side) < -MUCH_THE_SAME ||
         r2i_face_with_normal((PlacedPiece){piece, {{0, 0}, rotation}}, normal) != NONE;
}

static PlacedPiece before_last_step(ColliderPiece party) {
  const Body *body = party.body;
  if (!is_awake(body)) return party.placed;
  Rotation rotation = body->previous_angle == body->angle ? body->rotation : rotation_of(body->previous_angle);
  return (PlacedPiece){party.placed.piece,
                       {vec_sub(body->previous_center, rotate(rotation, body->local_center)), rotation}};
}

/* Two pieces without a contact, and where they were before the last step. */
typedef struct Meeting {
  const r2_world *world;
  ColliderPiece platform, visitor;
  PlacedPiece platform_before, visitor_before;
  double slop;
} Meeting;

static Meeting meeting_of(const r2_world *world, ColliderPiece platform, ColliderPiece visitor) {
  return (Meeting){
      world, platform, visitor, before_last_step(platform), before_last_step(visitor), world->settings.tolerances.slop};
}

static bool stops(const Meeting *meeting, Vec normal) {
  ColliderPiece platform = meeting->platform;
  Vec visitor_delta = vec_sub(placed_center(meeting->visitor.placed), placed_center(meeting->visitor_before));
  Vec platform_delta = vec_sub(placed_center(platform.placed), placed_center(meeting->platform_before));
  return r2i_one_way_stops(platform.collider, platform.body->rotation, platform.placed.piece, normal,
                           vec_sub(visitor_delta, platform_delta));
}

/* Along a normal that turns with the platform. */
static double separation_before(const Meeting *meeting, Vec normal) {
  normal = rotate(meeting->platform_before.frame.rotation, unrotate(meeting->platform.body->rotation, normal));
  return vec_dot(vec_sub(r2i_farthest_point(meeting->visitor_before, vec_neg(normal)),
                         r2i_farthest_point(meeting->platform_before, normal)),
                 normal);
}

bool r2i_is_inside_one_way(const r2_world *world, const Collider *one_way, Frame frame, const Touch *touch) {
  const r2_shape *shape = one_way->shape;
  if (shape->piece_count == 1) return false;
  for (int i = 0; i < touch->count; i++) {
    Vec outside = vec_add_scaled(touch->points[i], touch->normal, world->settings.tolerances.slop);
    if (!r2i_shape_contains(shape, to_local(frame, outside))) return false;
  }
  return true;
}

/* What a piece's other contacts say, from the weakest to the strongest: it goes on to the next piece of a floor as it
   left the last, however deep it lies. */
typedef enum Precedent { NO_PRECEDENT, BESIDE_SOLID, LAY_PASSING, LAY_SOLID, OWN_SOLID } Precedent;

static double height_above(PlacedPiece piece, Vec point, Vec normal) {
  return vec_dot(vec_sub(point, r2i_farthest_point(piece, normal)), normal);
}

static bool are_level(const r2_world *world, PlacedPiece a, PlacedPiece b, Vec normal) {
  return fabs(height_above(a, r2i_farthest_point(b, normal), normal)) <= world->settings.tolerances.slop;
}

bool r2i_is_crossing_level(const r2_world *world, ColliderPiece platform, const Body *visitor, Vec point, Vec normal) {
  Vec side = solid_side(platform.collider, platform.body->rotation);
  FOR_EACH_CONTACT(world, visitor, edge) {
    if (tag_at(world, edge_owner(edge))->color != NO_COLOR) continue;
    ColliderPiece other = pair_collider_piece(world, link_at(world, edge_owner(edge))->key, !edge_side(edge));
    if (!is_one_way(other.collider)) continue;
    if (are_level(world, platform.placed, other.placed, normal) ||
        are_level(world, platform.placed, other.placed, side) ||
        vec_length(vec_sub(r2i_nearest_point(other.placed, point), point)) <= world->settings.tolerances.slop)
      return true;
  }
  return false;
}

static Precedent precedent_of(const Meeting *meeting, const Touch *touch, int edge) {
  const r2_world *world = meeting->world;
  PairKey key = link_at(world, edge_owner(edge))->key;
  ColliderPiece other = pair_collider_piece(world, key, !edge_side(edge));
  bool passing = tag_at(world, edge_owner(edge))->color == NO_COLOR;
  if (!same_collider_piece(pair_collider_piece(world, key, edge_side(edge)), meeting->visitor)) return NO_PRECEDENT;
  if (same_collider_piece(other, meeting->platform)) return passing ? LAY_PASSING : OWN_SOLID;
  double prior_separation = max_d(separation_before(meeting, touch->normal), touch->clearance);
  Separation separation = placed_separation(before_last_step(other), meeting->visitor_before);
  bool alike = vec_dot(separation.normal, touch->normal) > MUCH_THE_SAME;
  if (passing)
    return alike && fabs(separation.distance - prior_separation) <= world->settings.tolerances.margin ? LAY_PASSING
                                                                                                      : NO_PRECEDENT;
  if (prior_separation >= -meeting->slop) return NO_PRECEDENT;
  if (alike && separation.distance <= prior_separation + meeting->slop) return LAY_SOLID;
  PlacedPiece platform = meeting->platform.placed;
  bool is_above = height_above(platform, placed_center(meeting->visitor.placed), touch->normal) > 0;
  return is_above && are_level(world, platform, other.placed, touch->normal) ? BESIDE_SOLID : NO_PRECEDENT;
}

static Precedent find_precedent(const Meeting *meeting, const Touch *touch) {
  Precedent strongest = NO_PRECEDENT;
  FOR_EACH_CONTACT(meeting->world, meeting->visitor.body, edge) {
    Precedent precedent = precedent_of(meeting, touch, edge);
    if (precedent > strongest) strongest = precedent;
  }
  return strongest;
}

static bool came_from_outside(const Meeting *meeting, const Touch *touch) {
  if (touch->clearance >= -meeting->slop || separation_before(meeting, touch->normal) >= -meeting->slop) return true;
  Separation before = placed_separation(meeting->platform_before, meeting->visitor_before);
  return before.distance >= -meeting->slop && vec_dot(before.normal, touch->normal) > MUCH_THE_SAME;
}

/* FILTER_DROP where the touch gives no reason for either. */
static FilterResult judge(const Meeting *meeting, const Touch *touch) {
  if (!stops(meeting, touch->normal) ||
      r2i_is_inside_one_way(meeting->world, meeting->platform.collider, meeting->platform.placed.frame, touch))
    return FILTER_DROP;
  Precedent precedent = find_precedent(meeting, touch);
  if (precedent >= LAY_SOLID) return FILTER_KEEP;
  if (precedent == LAY_PASSING ||
      r2i_is_crossing_level(meeting->world, meeting->platform, meeting->visitor.body, touch->points[0], touch->normal))
    return FILTER_PASS;
  return precedent == BESIDE_SOLID || came_from_outside(meeting, touch) ? FILTER_KEEP : FILTER_DROP;
}

/* After a hard landing the shortest way out may be through an end, or even the back. */
static FilterResult judge_by_faces(const Meeting *meeting, Touch *touch) {
  PlacedPiece platform = meeting->platform.placed;
  for (int index = 0; index < face_count(platform.piece); index++) {
    PlacedFace face = r2i_placed_face(platform, index);
    Touch clipped;
    if (!stops(meeting, face.normal) || !r2i_clip_to_face(&face, 0, meeting->visitor.placed, &clipped)) continue;
    if (clipped.clearance > 0 || judge(meeting, &clipped) != FILTER_KEEP) continue;
    *touch = clipped;
    return FILTER_KEEP;
  }
  return FILTER_PASS;
}

/* What is merely near another side is left undecided, since it may yet come round to the solid one. */
FilterResult r2i_meet_one_way(const r2_world *world, ColliderPiece platform, ColliderPiece visitor, Touch *touch) {
  Meeting meeting = meeting_of(world, platform, visitor);
  FilterResult filter_result = judge(&meeting, touch);
  return filter_result == FILTER_DROP && touch->clearance < 0 ? judge_by_faces(&meeting, touch) : filter_result;
}

bool r2i_has_left_one_way(const r2_world *world, ColliderPiece platform, const Touch *touch) {
  return touch->clearance >= -world->settings.tolerances.slop &&
         vec_dot(touch->normal, solid_side(platform.collider, platform.body->rotation)) <= END_FACE_COSINE;
}

bool r2i_one_way_is_solid(const r2_world *world, ColliderPiece platform, ColliderPiece visitor) {
  FOR_EACH_CONTACT(world, visitor.body, edge) {
    PairKey key = link_at(world, edge_owner(edge))->key;
    if (same_collider_piece(pair_collider_piece(world, key, !edge_side(edge)), platform) &&
        same_collider_piece(pair_collider_piece(world, key, edge_side(edge)), visitor))
      return tag_at(world, edge_owner(edge))->color != NO_COLOR;
  }
  Separation separation = placed_separation(platform.placed, visitor.placed);
  Touch touch = {separation.normal, 1, {separation.point_a}, {separation.distance}, separation.distance};
  return r2i_meet_one_way(world, platform, visitor, &touch) == FILTER_KEEP;
}
