#include "model/world.h"

static bool comes_before(const uint64_t ids[2], uint64_t first, uint64_t second) {
  return ids[0] != first ? ids[0] < first : ids[1] < second;
}

int r2i_ids_precede(const void *context, const void *a, const void *b) {
  (void)context;
  const uint64_t *others = b;
  return comes_before(a, others[0], others[1]);
}

int r2i_place_of_ids(const void *items, int count, size_t item_size, uint64_t first, uint64_t second) {
  int low = 0;
  for (int high = count; low < high;) {
    int middle = low + (high - low) / 2;
    if (comes_before((const void *)((const char *)items + (size_t)middle * item_size), first, second))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* ---- Materials ---- */

Material *r2i_find_material(const r2_world *world, int layer_a, int layer_b) {
  uint64_t low = (uint64_t)min_i(layer_a, layer_b), high = (uint64_t)max_i(layer_a, layer_b);
  int place = place_in(world->rules.materials, low, high);
  return has_ids_at(world->rules.materials, place, low, high) ? &world->rules.materials.items[place] : NULL;
}

static void replace_material(Mix *mix, const r2_material *given) {
  if (given->has_friction) mix->friction = given->friction;
  if (given->has_restitution) mix->restitution = given->restitution;
}

void r2i_apply_rules(const r2_world *world, const Collider *a, const Collider *b, Mix *mix) {
  const Material *material = r2i_find_material(world, a->layer, b->layer);
  if (material) replace_material(mix, &material->given);
  const Review *review = (a->flags | b->flags) & COLLIDER_REVIEW ? r2i_find_review(world, a, b) : NULL;
  if (!review) return;
  replace_material(mix, &review->given);
  if (review->has_surface_speed) mix->surface_speed = review->surface_speed;
  mix->is_disabled = review->is_disabled;
}

/* ---- Exceptions ---- */

static uint64_t body_id(const r2_world *world, int body) { return body_at(world, body)->identity.id; }

static int place_of_exception(const r2_world *world, int body_a, int body_b) {
  return place_in(world->rules.exceptions, body_id(world, body_a), body_id(world, body_b));
}

bool r2i_have_exception(const r2_world *world, int body_a, int body_b) {
  int place = place_of_exception(world, body_a, body_b);
  return has_ids_at(world->rules.exceptions, place, body_id(world, body_a), body_id(world, body_b));
}

void r2i_add_exception(r2_world *world, int body_a, int body_b) {
  for (int side = 0; side < 2; side++) {
    int own = side ? body_b : body_a, other = side ? body_a : body_b, place = place_of_exception(world, own, other);
    array_insert(world->rules.exceptions, place,
                 (Exception){{body_id(world, own), body_id(world, other)}, {own, other}});
  }
}

void r2i_remove_exception(r2_world *world, int body_a, int body_b) {
  for (int side = 0; side < 2; side++) {
    int place = place_of_exception(world, side ? body_b : body_a, side ? body_a : body_b);
    array_remove(world->rules.exceptions, place);
  }
}

void r2i_forget_body_rules(r2_world *world, const Body *body) {
  for (;;) {
    int place = place_in(world->rules.exceptions, body->identity.id, 0);
    if (place == world->rules.exceptions.count || world->rules.exceptions.items[place].ids[0] != body->identity.id)
      return;
    r2i_remove_exception(world, body_slot(body), world->rules.exceptions.items[place].bodies[1]);
  }
}

/* ---- Zones ---- */

Zone *r2i_find_zone(const r2_world *world, const Collider *collider) {
  if (!(collider->flags & COLLIDER_ZONE)) return NULL;
  return &world->rules.zones.items[place_in(world->rules.zones, collider->identity.id, 0)];
}

static r2_field used_members(const r2_field *field) {
  if (!field->is_radial) return (r2_field){.acceleration = field->acceleration};
  return (r2_field){.is_radial = true, .strength = field->strength, .falloff = field->falloff, .center = field->center};
}

void r2i_put_zone(r2_world *world, Collider *collider, const r2_fluid *fluid, const r2_field *field) {
  Zone zone = {{collider->identity.id, 0},
               collider_slot(collider),
               fluid != NULL,
               field != NULL,
               fluid ? *fluid : (r2_fluid){0},
               field ? used_members(field) : (r2_field){0}};
  int place = place_in(world->rules.zones, collider->identity.id, 0);
  if (collider->flags & COLLIDER_ZONE) array_remove(world->rules.zones, place);
  collider->flags &= ~COLLIDER_ZONE;
  if (!fluid && !field) return;
  array_insert(world->rules.zones, place, zone);
  collider->flags |= COLLIDER_ZONE;
}

/* ---- Reviews ---- */

Review r2i_new_review(const r2_world *world, const Collider *a, const Collider *b) {
  const Collider *low = a->identity.id < b->identity.id ? a : b, *high = low == a ? b : a;
  return (Review){.ids = {low->identity.id, high->identity.id},
                  .colliders = {collider_slot(low), collider_slot(high)},
                  .since = world->step_count};
}

Review *r2i_find_review(const r2_world *world, const Collider *a, const Collider *b) {
  bool in_order = a->identity.id < b->identity.id;
  uint64_t low = (in_order ? a : b)->identity.id, high = (in_order ? b : a)->identity.id;
  int place = place_in(world->rules.reviews, low, high);
  return has_ids_at(world->rules.reviews, place, low, high) ? &world->rules.reviews.items[place] : NULL;
}

/* Of those that have this collider: all, or those whose other collider has no `review`. */
static void drop_reviews(r2_world *world, const Collider *collider, bool all) {
  Review *reviews = world->rules.reviews.items;
  int kept = 0;
  for (int i = 0; i < world->rules.reviews.count; i++) {
    int side = reviews[i].ids[1] == collider->identity.id;
    if (reviews[i].ids[side] == collider->identity.id &&
        (all || !(collider_at(world, reviews[i].colliders[!side])->flags & COLLIDER_REVIEW)))
      continue;
    if (kept < i) reviews[kept] = reviews[i];
    kept++;
  }
  world->rules.reviews.count = kept;
}

void r2i_set_reviewed(r2_world *world, Collider *collider, bool review) {
  IntArray *reviewed = &world->rules.reviewed;
  if (review == ((collider->flags & COLLIDER_REVIEW) != 0)) return;
  collider->flags ^= COLLIDER_REVIEW;
  if (review) {
    array_push(*reviewed, collider_slot(collider));
    return;
  }
  int place = reviewed->count - 1;
  while (reviewed->items[place] != collider_slot(collider)) place--;
  reviewed->items[place] = reviewed->items[--reviewed->count];
  drop_reviews(world, collider, false);
}

void r2i_forget_collider_rules(r2_world *world, Collider *collider) {
  drop_reviews(world, collider, true);
  r2i_set_reviewed(world, collider, false);
  if (collider->flags & COLLIDER_ZONE) r2i_put_zone(world, collider, NULL, NULL);
}

void r2i_free_rules(r2_world *world) {
  array_free(&world->memory, world->rules.materials);
  array_free(&world->memory, world->rules.exceptions);
  array_free(&world->memory, world->rules.zones);
  array_free(&world->memory, world->rules.reviews);
  array_free(&world->memory, world->rules.reviewed);
}
