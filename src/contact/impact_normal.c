/* A manifold is made where the bodies stand, and the solver stops whatever would cross its plane. Where a curve or a
   corner is met at a slant, that plane is the wrong one: a ball would bounce by the normal of the step's start, or be
   deflected by something that it misses. So the pair is swept, and the row is made at the moment when they touch. */
#include "contact/impact_normal.h"

#include "collision/cast.h"

/* As a share of the smaller piece: a slide along the surface that turns the normal too little to matter. */
#define NEGLIGIBLE_SLIDE 0.01
/* The cosine within which a normal is that of a face. */
#define FACE_NORMAL_COSINE 0.99999
/* In slops. */
#define TOUCHING 0.05

static Path path_from(const Body *body, double start, double duration) {
  Vec velocity = linear_velocity(body);
  return (Path){vec_add_scaled(body->center, velocity, start), body->local_center,
                body->angle + body->velocity.angular * start, vec_scale(velocity, duration),
                body->velocity.angular * duration};
}

/* `direction` is in the piece's frame. */
static bool is_face_normal(const Piece *piece, Vec direction) {
  for (int i = 0; i < piece->count && piece->count > 1; i++)
    if (vec_dot(direction, vec(piece->faces[i].normal_x, piece->faces[i].normal_y)) > FACE_NORMAL_COSINE) return true;
  return false;
}

/* The corner at the end of a face may be a seam, which only the contact filter can tell. */
static bool may_turn_normal(const r2_world *world, const NewManifold *made) {
  const ContactLink *link = link_at(world, made->contact);
  Vec normal = contact_normal(rows_at(world, made->contact));
  for (int side = 0; side < 2 && made->is_filtered; side++) {
    Vec outward = unrotate(body_at(world, link->bodies[side])->rotation, side ? vec_neg(normal) : normal);
    if (is_face_normal(pair_piece(world, link->key, side), outward)) return false;
  }
  return true;
}

static void make_row(ContactRows *rows, const Body *const pair[2], Separation touch, double time) {
  Vec normal = touch.normal, point = vec_lerp(touch.point_a, touch.point_b, 0.5);
  rows->normal_x = (float)normal.x;
  rows->normal_y = (float)normal.y;
  for (int side = 0; side < 2; side++) {
    Vec center = vec_add_scaled(pair[side]->center, linear_velocity(pair[side]), time);
    Vec arm = vec_sub(point, center);
    rows->normal_levers[0][side] = rows->normal_levers[1][side] = (float)vec_cross(arm, normal);
    rows->tangent_levers[side] = (float)-vec_dot(arm, normal);
  }
  rows->separations[0] =
      (float)(touch.distance + time * closing_at(rows, 0, pair[0]->velocity, pair[1]->velocity).speed);
}

void r2i_aim_at_impact(r2_world *world, const StrainScale *scale, const NewManifold *made) {
  ContactRows *rows = rows_at(world, made->contact);
  const ContactLink *link = link_at(world, made->contact);
  const Body *const pair[2] = {body_at(world, link->bodies[0]), body_at(world, link->bodies[1])};
  Velocity a = pair[0]->velocity, b = pair[1]->velocity;
  Closing closing = closing_at(rows, 0, a, b);
  double slop = world->settings.tolerances.slop, dt = IMPACT_HORIZON * scale->dt;
  double sliding = fabs(vec_cross(vec(a.x - b.x, a.y - b.y), contact_normal(rows)));
  double time = closing.speed > 0 ? min_d(fabsf(closing.separation) / closing.speed, dt) : dt;
  double negligible = min_d(NEGLIGIBLE_SLIDE * made->size, slop) * tolerated_between(pair[0], pair[1]);
  if (made->was_turned || rows->normal_forces[0] > 0 || sliding * time <= negligible) return;

  double start = closing.separation > 0 ? 0 : -dt;
  bool may_turn = may_turn_normal(world, made);
  if (start < 0 && !may_turn) return;
  Path paths[2] = {path_from(pair[0], start, dt), path_from(pair[1], start, dt)};
  Impact impact;
  if (!r2i_sweep_pieces(pair_piece(world, link->key, 0), &paths[0], pair_piece(world, link->key, 1), &paths[1],
                        (Approach){0, TOUCHING * slop}, 1, &impact)) {
    /* They miss. The row stays, in case either is knocked, but as far off as they will come. */
    if (start == 0) rows->separations[0] += (float)(closing.speed * dt);
  } else if (may_turn && impact.fraction > 0) {
    make_row(rows, pair, impact.separation, start + impact.fraction * dt);
  } else {
    return;
  }
  rows->slack = 0;
}
