/* A sensor's fluid and field. solver/zones.c makes them act. */
#include "objects/colliders.h"
#include "objects/handles.h"

static r2_status check_fluid(r2_error *error, const r2_fluid *fluid) {
  TRY(check_range(error, "fluid.density", fluid->density, 0, R2_MAX_MASS));
  TRY(check_not_negative(error, "fluid.drag", fluid->drag));
  return check_vec(error, "fluid.flow", fluid->flow);
}

static r2_status check_field(r2_error *error, const r2_field *field) {
  if (!field->is_radial) return check_vec(error, "field.acceleration", field->acceleration);
  TRY(check_number(error, "field.strength", field->strength));
  TRY(check_range(error, "field.falloff", field->falloff, 0, 2));
  return check_vec_within(error, "field.center", field->center, R2_MAX_SIZE);
}

r2_status r2i_check_zone(r2_world *world, bool is_sensor, const r2_fluid *fluid, const r2_field *field) {
  if (fluid) TRY(check_fluid(&world->error, fluid));
  if (field) TRY(check_field(&world->error, field));
  if (is_sensor || (!fluid && !field)) return R2_OK;
  return FAIL(&world->error, R2_INVALID, "%s is given, but the collider is solid: it must be a sensor",
              fluid ? "fluid" : "field");
}

static Zone zone_of(const r2_world *world, const Collider *collider) {
  const Zone *zone = r2i_find_zone(world, collider);
  return zone ? *zone : (Zone){0};
}

static r2_status set_zone(r2_world *world, Collider *collider, const r2_fluid *fluid, const r2_field *field) {
  TRY(r2i_check_zone(world, collider->flags & COLLIDER_SENSOR, fluid, field));
  if (!array_reserve_more(&world->memory, world->rules.zones, fluid || field)) return out_of_memory(&world->error);
  r2i_wake_zone_visitors(world, collider->body, collider_slot(collider));
  r2i_put_zone(world, collider, fluid, field);
  r2i_wake_zone_visitors(world, collider->body, collider_slot(collider));
  return R2_OK;
}

r2_status r2_collider_fluid(r2_collider collider, bool *is_set, r2_fluid *fluid) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, is_set);
  REQUIRE(&collider.world->error, fluid);
  Zone zone = zone_of(collider.world, record);
  *is_set = zone.has_fluid;
  *fluid = zone.fluid;
  return R2_OK;
}

r2_status r2_collider_set_fluid(r2_collider collider, const r2_fluid *fluid) {
  IN_STANDARD_MODE(r2_collider_set_fluid(collider, fluid));
  EDIT_COLLIDER(record, collider);
  Zone old = zone_of(collider.world, record);
  return set_zone(collider.world, record, fluid, old.has_field ? &old.field : NULL);
}

r2_status r2_collider_field(r2_collider collider, bool *is_set, r2_field *field) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, is_set);
  REQUIRE(&collider.world->error, field);
  Zone zone = zone_of(collider.world, record);
  *is_set = zone.has_field;
  *field = zone.field;
  return R2_OK;
}

r2_status r2_collider_set_field(r2_collider collider, const r2_field *field) {
  IN_STANDARD_MODE(r2_collider_set_field(collider, field));
  EDIT_COLLIDER(record, collider);
  Zone old = zone_of(collider.world, record);
  return set_zone(collider.world, record, old.has_fluid ? &old.fluid : NULL, field);
}
