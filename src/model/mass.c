/* A body's mass and size, from its colliders.

   Each new collider moves the centre of mass, from which inertia and size are measured. To measure all again would make
   building a body quadratic. So that is done only at some counts, and the colliders between them are added to the last
   result. The counts are fixed, so the result depends on the list of colliders alone, and a load gives the
   same bits. */
#include "model/body.h"

/* Keeps an inverse, and what the solver multiplies it by, within a float. */
#define MIN_INERTIA 1e-24
#define MAX_INERTIA 1e34

/* Counts up to 32 are measured in full; then every second up to 64, every fourth up to 128, and so on. */
enum { FULL_COUNTS = 32 };

/* A body's mass and size, counting only its first `collider_count` colliders. */
typedef struct Tally {
  r2_mass_properties properties;
  double collider_mass;
  int collider_count;
  float reach, extent, thickness;
} Tally;

static bool is_solid(const Collider *collider) { return !(collider->flags & COLLIDER_SENSOR); }

static double mass_of(const Collider *collider) {
  return is_solid(collider) ? collider->density * collider->shape->area : 0;
}

static double inertia_about(const Collider *collider, Vec center) {
  Vec arm = vec_sub(collider->shape->centroid, center);
  return mass_of(collider) * (collider->shape->unit_inertia + vec_dot(arm, arm));
}

/* The greatest count, up to this one, that is measured in full. */
static int last_full_count(int count) {
  int interval = 1;
  while (count / interval >= FULL_COUNTS) interval *= 2;
  return count - count % interval;
}

static void add_mass(Tally *tally, const Body *body, const Collider *collider) {
  double part = mass_of(collider);
  tally->collider_count++;
  tally->collider_mass += part;
  if (part > 0 && !(body->flags & BODY_OWN_CENTER))
    tally->properties.centroid =
        vec_lerp(tally->properties.centroid, collider->shape->centroid, part / tally->collider_mass);
}

/* `inertia` is that of the colliders. The body's own values take precedence. */
static void settle_mass(Tally *tally, const Body *body, double inertia) {
  double mass = tally->collider_mass;
  double used = body->flags & BODY_OWN_MASS ? body->mass : mass > 0 ? clamp_d(mass, R2_MIN_MASS, R2_MAX_MASS) : 1;
  if (mass > 0 && used != mass) inertia = inertia / mass * used;
  tally->properties.mass = used;
  tally->properties.inertia = body->flags & BODY_OWN_INERTIA ? body->inertia : inertia;
}

static void add_size(Tally *tally, const Collider *collider) {
  double reach = tally->reach, extent = tally->extent;
  for (int i = 0; i < collider->shape->piece_count; i++) {
    const Piece *piece = shape_piece(collider->shape, i);
    double farthest = vec_length(vec_sub(piece->origin, tally->properties.centroid)) + piece->reach;
    reach = max_d(reach, farthest);
    extent = max_d(extent, farthest + piece->radius);
    if (is_solid(collider)) tally->thickness = min_f(tally->thickness, piece->thickness);
  }
  if (reach > tally->reach) tally->reach = float_above(reach);
  if (extent > tally->extent) tally->extent = float_above(extent);
}

/* Of the first `count` colliders. It leaves out their size. */
static Tally weigh(const r2_world *world, const Body *body, int count) {
  Tally tally = {.properties.centroid = body->flags & BODY_OWN_CENTER ? body->local_center : vec(0, 0),
                 .thickness = FLT_MAX};
  int end = body->first_collider;
  for (; end != NONE && tally.collider_count < count; end = collider_at(world, end)->next)
    add_mass(&tally, body, collider_at(world, end));
  double inertia = 0;
  for (int slot = body->first_collider; slot != end; slot = collider_at(world, slot)->next)
    inertia += inertia_about(collider_at(world, slot), tally.properties.centroid);
  settle_mass(&tally, body, inertia);
  return tally;
}

/* The inertia so far moves to the new centre by the parallel-axis theorem. The size so far grows by that shift, which
   is an upper bound. */
static void extend(Tally *tally, const Body *body, const Collider *collider) {
  r2_mass_properties old = tally->properties;
  double old_mass = tally->collider_mass;
  add_mass(tally, body, collider);
  double shift = vec_length(vec_sub(tally->properties.centroid, old.centroid));
  settle_mass(tally, body,
              old_mass * (old.inertia / old.mass + shift * shift) +
                  inertia_about(collider, tally->properties.centroid));
  if (shift > 0) {
    tally->reach = float_above(tally->reach + shift);
    tally->extent = float_above(tally->extent + shift);
  }
  add_size(tally, collider);
}

r2_mass_properties r2i_body_mass(const r2_world *world, const Body *body) {
  return weigh(world, body, R2_MAX_OBJECTS).properties;
}

static void take_tally(r2_world *world, Body *body, const Tally *tally) {
  body->mass = tally->properties.mass;
  body->inertia = tally->properties.inertia;
  r2i_move_center(world, body, tally->properties.centroid);
  body->collider_mass = tally->collider_mass;
  body->collider_count = tally->collider_count;
  body->reach = tally->reach;
  body->extent = tally->extent;
  body->thickness = tally->thickness;
  body->inverse_mass = body->inverse_inertia = 0;
  if (!is_dynamic(body)) return;
  FOR_EACH_JOINT(world, body, edge) { mark_joint_strained(world, joint_at(world, edge_owner(edge))); }
  body->inverse_mass = (float)(1 / body->mass);
  if (body->inertia > 0 && !(body->flags & (BODY_FIXED_ROTATION | BODY_CHARACTER)))
    body->inverse_inertia = (float)(1 / clamp_d(body->inertia, MIN_INERTIA, MAX_INERTIA));
}

void r2i_update_mass(r2_world *world, int body) {
  Body *record = body_at(world, body);
  /* A static body's mass is computed only on request. */
  if (record->type == R2_STATIC) {
    record->inverse_mass = record->inverse_inertia = record->reach = record->extent = record->thickness = 0;
    return;
  }
  int count = count_colliders(world, record), place = 0;
  Tally tally = weigh(world, record, last_full_count(count));
  FOR_EACH_COLLIDER(world, record, slot) {
    if (place++ < tally.collider_count)
      add_size(&tally, collider_at(world, slot));
    else
      extend(&tally, record, collider_at(world, slot));
  }
  take_tally(world, record, &tally);
}

void r2i_add_to_mass(r2_world *world, const Collider *collider) {
  Body *body = body_at(world, collider->body);
  if (body->type == R2_STATIC || last_full_count(body->collider_count + 1) > body->collider_count) {
    r2i_update_mass(world, collider->body);
    return;
  }
  Tally tally = {{body->mass, body->inertia, body->local_center},
                 body->collider_mass,
                 body->collider_count,
                 body->reach,
                 body->extent,
                 body->thickness};
  extend(&tally, body, collider);
  take_tally(world, body, &tally);
}
