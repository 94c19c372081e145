/* One-ways in the narrow phase. It looks once a step, so a piece may have sunk in by then: where it was before the last
   step, and its other contacts, tell whether it came through the solid side. */
#include "base/trig.h"
#include "contact/one_way.h"
#include "model/body.h"

/* The cosine within which two normals belong to much the same surface: 45 degrees. */
#define ALIKE_COSINE 0.7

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

static Arrival arrival_of(const Meeting *meeting, const Touch *touch) {
  ColliderPiece platform = meeting->platform, visitor = meeting->visitor;
  Vec visitor_delta = vec_sub(placed_center(visitor.placed), placed_center(meeting->visitor_before));
  Vec platform_delta = vec_sub(placed_center(platform.placed), placed_center(meeting->platform_before));
  return (Arrival){platform.collider, platform.placed,
                   visitor.placed,    deepest_point(touch),
                   touch->normal,     vec_sub(visitor_delta, platform_delta),
                   visitor.body,      0};
}

/* Their separation before the last step, along a normal that turns with the platform. */
static double separation_before(const Meeting *meeting, Vec normal) {
  normal = rotate(meeting->platform_before.frame.rotation, unrotate(meeting->platform.body->rotation, normal));
  return vec_dot(vec_sub(r2i_farthest_point(meeting->visitor_before, vec_neg(normal)),
                         r2i_farthest_point(meeting->platform_before, normal)),
                 normal);
}

/* What the visitor's other contacts say about this one, from the weakest to the strongest. A body that slides along a
   floor meets each new piece as deep as it lay in the last, and must treat it the same way. */
typedef enum Precedent {
  NO_PRECEDENT,
  BESIDE_SOLID, /* it has a solid contact with a piece that is level with this one */
  LAY_PASSING,  /* it was passing through another piece, at the same depth */
  LAY_SOLID,    /* it was resting on another piece, at least as deep */
  OWN_SOLID     /* it has a solid contact with this very piece */
} Precedent;

static Precedent precedent_of(const Meeting *meeting, const Touch *touch, int edge) {
  const r2_world *world = meeting->world;
  PairKey key = link_at(world, edge_owner(edge))->key;
  ColliderPiece other = pair_collider_piece(world, key, !edge_side(edge));
  bool passing = tag_at(world, edge_owner(edge))->color == NO_COLOR;
  if (!same_collider_piece(pair_collider_piece(world, key, edge_side(edge)), meeting->visitor)) return NO_PRECEDENT;
  if (same_collider_piece(other, meeting->platform)) return passing ? LAY_PASSING : OWN_SOLID;
  double prior_separation = max_d(separation_before(meeting, touch->normal), touch->clearance);
  Separation separation = placed_separation(before_last_step(other), meeting->visitor_before);
  bool alike = vec_dot(separation.normal, touch->normal) > ALIKE_COSINE;
  if (passing)
    return alike && fabs(separation.distance - prior_separation) <= world->settings.tolerances.margin ? LAY_PASSING
                                                                                                      : NO_PRECEDENT;
  if (prior_separation >= -meeting->slop) return NO_PRECEDENT;
  if (alike && separation.distance <= prior_separation + meeting->slop) return LAY_SOLID;
  PlacedPiece platform = meeting->platform.placed;
  bool is_above = height_above_piece(platform, placed_center(meeting->visitor.placed), touch->normal) > 0;
  return is_above && are_level(platform, other.placed, touch->normal, meeting->slop) ? BESIDE_SOLID : NO_PRECEDENT;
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
  return before.distance >= -meeting->slop && vec_dot(before.normal, touch->normal) > ALIKE_COSINE;
}

/* FILTER_DROP where the touch gives no reason for either. */
static FilterResult judge(const Meeting *meeting, const Touch *touch) {
  Arrival arrival = arrival_of(meeting, touch);
  OneWayAnswer answer = r2i_one_way_rule(meeting->world, &arrival);
  if (answer == ONE_WAY_OPEN) return FILTER_DROP;
  Precedent precedent = find_precedent(meeting, touch);
  if (precedent >= LAY_SOLID) return FILTER_KEEP;
  if (precedent == LAY_PASSING || answer == ONE_WAY_CROSSING) return FILTER_PASS;
  return precedent == BESIDE_SOLID || came_from_outside(meeting, touch) ? FILTER_KEEP : FILTER_DROP;
}

/* After a hard landing the shortest way out may be through an end, or even the back. */
static FilterResult judge_by_faces(const Meeting *meeting, Touch *touch) {
  PlacedPiece platform = meeting->platform.placed;
  for (int index = 0; index < face_count(platform.piece); index++) {
    PlacedFace face = r2i_placed_face(platform, index);
    Touch clipped;
    if (!r2i_faces_solid_side(meeting->platform.collider, platform.frame.rotation, face.normal) ||
        !r2i_clip_to_face(&face, 0, meeting->visitor.placed, &clipped))
      continue;
    if (clipped.clearance > 0 || judge(meeting, &clipped) != FILTER_KEEP) continue;
    *touch = clipped;
    return FILTER_KEEP;
  }
  return FILTER_PASS;
}

/* A character's contacts remember nothing, so that they always agree with its moves. It may have been falling. */
static bool stops_character(const r2_world *world, ColliderPiece platform, ColliderPiece visitor, const Touch *touch) {
  Arrival arrival = {platform.collider,
                     platform.placed,
                     visitor.placed,
                     deepest_point(touch),
                     touch->normal,
                     vec_neg(touch->normal),
                     NULL,
                     r2i_character_sink(world, visitor.body, platform.body)};
  return r2i_one_way_stops_character(world, r2i_character_of(world, visitor.body), &arrival, touch->clearance);
}

/* What is merely near another side is left undecided, since it may yet come round to the solid one. */
FilterResult r2i_meet_one_way(const r2_world *world, ColliderPiece platform, ColliderPiece visitor, Touch *touch) {
  if (has_character_mass(visitor.body))
    return stops_character(world, platform, visitor, touch) ? FILTER_KEEP : FILTER_DROP;
  Meeting meeting = meeting_of(world, platform, visitor);
  FilterResult filter_result = judge(&meeting, touch);
  return filter_result == FILTER_DROP && touch->clearance < 0 ? judge_by_faces(&meeting, touch) : filter_result;
}

bool r2i_has_left_one_way(const r2_world *world, ColliderPiece platform, ColliderPiece visitor, const Touch *touch) {
  if (has_character_mass(visitor.body)) return !stops_character(world, platform, visitor, touch);
  return touch->clearance >= -world->settings.tolerances.slop &&
         !r2i_faces_solid_side(platform.collider, platform.body->rotation, touch->normal);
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
