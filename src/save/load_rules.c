/* Loading materials, exceptions, zones and reviews. Unlike the calls that make them, this wakes nothing. */
#include "objects/colliders.h"
#include "save/loader.h"

#define check_follows(reader, table, item) \
  ((table).count == 0 || r2i_ids_precede(NULL, &(table).items[(table).count - 1], item) \
       ? R2_OK \
       : REFUSE(reader, "it is out of order, or repeated"))

static r2_status load_material(Loader *loader) {
  Reader *reader = &loader->reader;
  Material material = {0};
  TRY(r2i_take_fields(reader, r2i_material_fields, &material));
  TRY(check_follows(reader, reader->world->rules.materials, &material));
  return r2_world_set_material(reader->world, (int)material.ids[0], (int)material.ids[1], &material.given);
}

static r2_status load_exception(Loader *loader) {
  r2_world *world = loader->reader.world;
  Exception exception = {0};
  TRY(r2i_take_fields(&loader->reader, r2i_exception_fields, &exception));
  if (!array_reserve_more(&world->memory, world->rules.exceptions, 2)) return out_of_memory(&world->error);
  for (int side = 0; side < 2; side++) {
    int own = exception.bodies[side], other = exception.bodies[!side];
    array_push(world->rules.exceptions,
               (Exception){{body_at(world, own)->identity.id, body_at(world, other)->identity.id}, {own, other}});
  }
  return R2_OK;
}

static r2_status sort_exceptions(const Reader *reader) {
  Exception *all = reader->world->rules.exceptions.items;
  int count = reader->world->rules.exceptions.count;
  r2i_sort(all, count, sizeof *all, r2i_ids_precede, NULL);
  for (int i = 1; i < count; i++)
    if (!r2i_ids_precede(NULL, &all[i - 1], &all[i]))
      return REFUSE(reader, "an exception is repeated, or has one body twice");
  return R2_OK;
}

static r2_status load_zone(Loader *loader) {
  r2_world *world = loader->reader.world;
  Zone zone = {0};
  TRY(r2i_take_fields(&loader->reader, r2i_zone_fields, &zone));
  Collider *collider = collider_at(world, zone.collider);
  const r2_fluid *fluid = zone.has_fluid ? &zone.fluid : NULL;
  const r2_field *field = zone.has_field ? &zone.field : NULL;
  zone.ids[0] = collider->identity.id;
  TRY(check_follows(&loader->reader, world->rules.zones, &zone));
  TRY(r2i_check_zone(world, collider->flags & COLLIDER_SENSOR, fluid, field));
  if (!array_reserve_more(&world->memory, world->rules.zones, 1)) return out_of_memory(&world->error);
  r2i_put_zone(world, collider, fluid, field);
  return R2_OK;
}

static r2_status load_review(Loader *loader) {
  Reader *reader = &loader->reader;
  r2_world *world = reader->world;
  Review review = {0};
  TRY(r2i_take_fields(reader, r2i_review_fields, &review));
  const Collider *a = collider_at(world, review.colliders[0]), *b = collider_at(world, review.colliders[1]);
  review.ids[0] = a->identity.id;
  review.ids[1] = b->identity.id;
  if (review.ids[0] >= review.ids[1] || !((a->flags | b->flags) & COLLIDER_REVIEW))
    return REFUSE(reader, "its colliders must be in order, and one must have review");
  TRY(check_follows(reader, world->rules.reviews, &review));
  if (!array_reserve_more(&world->memory, world->rules.reviews, 1)) return out_of_memory(&world->error);
  array_push(world->rules.reviews, review);
  return R2_OK;
}

r2_status r2i_load_rules(Loader *loader) {
  TRY(r2i_load_list(loader, "material", load_material));
  TRY(r2i_load_list(loader, "exception", load_exception));
  TRY(sort_exceptions(&loader->reader));
  TRY(r2i_load_list(loader, "zone", load_zone));
  return r2i_load_list(loader, "review", load_review);
}
