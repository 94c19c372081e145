/* A collider's options, each getter beside its setter. A change takes effect at once, on its contacts and sleeping
   neighbours too. */
#include "objects/colliders.h"
#include "objects/handles.h"

r2_status r2_collider_id(r2_collider collider, uint64_t *id) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, id);
  *id = record->identity.id;
  return R2_OK;
}

r2_status r2_collider_data(r2_collider collider, void **data) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, data);
  *data = record->identity.data ? record->identity.data : body_at(collider.world, record->body)->identity.data;
  return R2_OK;
}

r2_status r2_collider_set_data(r2_collider collider, void *data) {
  EDIT_COLLIDER(record, collider);
  record->identity.data = data;
  return R2_OK;
}

r2_status r2_collider_shape(r2_collider collider, const r2_shape **shape) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, shape);
  *shape = record->given_shape;
  return R2_OK;
}

r2_status r2_collider_set_shape(r2_collider collider, const r2_shape *shape) {
  IN_STANDARD_MODE(r2_collider_set_shape(collider, shape));
  EDIT_COLLIDER(record, collider);
  r2_world *world = collider.world;
  TRY(check_given(&world->error, "shape", shape));
  /* Compare shapes by value. A load merges equal shapes into one object, and a loaded world must behave as the original
     does. */
  if (r2i_same_shape(shape, record->given_shape)) {
    r2_shape *old = record->given_shape;
    record->given_shape = r2_shape_retain(shape);
    r2_shape_release(old);
    return R2_OK;
  }
  const Body *body = body_at(world, record->body);
  if ((body->flags & BODY_CHARACTER) && body->first_collider == collider_slot(record))
    TRY(check_character_shape(&world->error, shape));
  r2_shape *scaled;
  TRY(r2i_shape_at_scale(world, shape, body->scale, &scaled));
  r2_status status =
      r2i_reserve_proxies(world, r2i_proxies_needed(scaled, body->type, record->flags & COLLIDER_SENSOR));
  if (status != R2_OK) {
    r2_shape_release(scaled);
    return status;
  }
  r2i_withdraw(world, record->body, collider_slot(record));
  r2_shape_release(record->shape);
  r2_shape_release(record->given_shape);
  record->shape = scaled;
  record->given_shape = r2_shape_retain(shape);
  r2i_enter(world, record->body, collider_slot(record));
  return R2_OK;
}

r2_status r2_collider_density(r2_collider collider, double *density) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, density);
  *density = record->density;
  return R2_OK;
}

r2_status r2_collider_set_density(r2_collider collider, double density) {
  IN_STANDARD_MODE(r2_collider_set_density(collider, density));
  EDIT_COLLIDER(record, collider);
  TRY(r2i_check_density(collider.world, density));
  if (density == record->density) return R2_OK;
  record->density = density;
  r2i_update_mass(collider.world, record->body);
  r2i_wake(collider.world, record->body);
  return R2_OK;
}

static r2_status remix(r2_world *world, const Collider *collider) {
  r2i_wake_with_neighbours(world, collider->body);
  r2i_wake_touching_characters(world, collider);
  r2i_remix_contacts(world, body_at(world, collider->body));
  return R2_OK;
}

static r2_status set_material(r2_world *world, const Collider *collider, double *field, double value) {
  if (*field == value) return R2_OK;
  *field = value;
  return remix(world, collider);
}

r2_status r2_collider_friction(r2_collider collider, double *friction) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, friction);
  *friction = record->friction;
  return R2_OK;
}

r2_status r2_collider_set_friction(r2_collider collider, double friction) {
  IN_STANDARD_MODE(r2_collider_set_friction(collider, friction));
  EDIT_COLLIDER(record, collider);
  TRY(r2i_check_coefficient(collider.world, "friction", friction));
  return set_material(collider.world, record, &record->friction, friction);
}

r2_status r2_collider_restitution(r2_collider collider, double *restitution) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, restitution);
  *restitution = record->restitution;
  return R2_OK;
}

r2_status r2_collider_set_restitution(r2_collider collider, double restitution) {
  IN_STANDARD_MODE(r2_collider_set_restitution(collider, restitution));
  EDIT_COLLIDER(record, collider);
  TRY(check_restitution(collider.world, restitution));
  return set_material(collider.world, record, &record->restitution, restitution);
}

r2_status r2_collider_rolling_resistance(r2_collider collider, double *resistance) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, resistance);
  *resistance = record->rolling_resistance;
  return R2_OK;
}

r2_status r2_collider_set_rolling_resistance(r2_collider collider, double resistance) {
  IN_STANDARD_MODE(r2_collider_set_rolling_resistance(collider, resistance));
  EDIT_COLLIDER(record, collider);
  TRY(r2i_check_coefficient(collider.world, "rolling_resistance", resistance));
  return set_material(collider.world, record, &record->rolling_resistance, resistance);
}

r2_status r2_collider_surface_speed(r2_collider collider, double *speed) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, speed);
  *speed = record->surface_speed;
  return R2_OK;
}

r2_status r2_collider_set_surface_speed(r2_collider collider, double speed) {
  IN_STANDARD_MODE(r2_collider_set_surface_speed(collider, speed));
  EDIT_COLLIDER(record, collider);
  TRY(check_number(&collider.world->error, "surface_speed", speed));
  return set_material(collider.world, record, &record->surface_speed, speed);
}

static r2_status set_hit_option(r2_world *world, Collider *collider, unsigned flag, double *field,
                                const double *value) {
  if (collider->flags & flag ? value && *value == *field : !value) return R2_OK;
  *field = value ? *value : 0;
  SET_FLAG(collider->flags, flag, value);
  return remix(world, collider);
}

r2_status r2_collider_hit_threshold(r2_collider collider, bool *is_set, double *threshold) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, is_set);
  REQUIRE(&collider.world->error, threshold);
  *is_set = record->flags & COLLIDER_HIT_THRESHOLD;
  *threshold = record->hit_threshold;
  return R2_OK;
}

r2_status r2_collider_set_hit_threshold(r2_collider collider, const double *threshold) {
  IN_STANDARD_MODE(r2_collider_set_hit_threshold(collider, threshold));
  EDIT_COLLIDER(record, collider);
  if (threshold) TRY(check_not_negative(&collider.world->error, "hit_threshold", *threshold));
  return set_hit_option(collider.world, record, COLLIDER_HIT_THRESHOLD, &record->hit_threshold, threshold);
}

r2_status r2_collider_hit_speed(r2_collider collider, bool *is_set, double *speed) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, is_set);
  REQUIRE(&collider.world->error, speed);
  *is_set = record->flags & COLLIDER_HIT_SPEED;
  *speed = record->hit_speed;
  return R2_OK;
}

r2_status r2_collider_set_hit_speed(r2_collider collider, const double *speed) {
  IN_STANDARD_MODE(r2_collider_set_hit_speed(collider, speed));
  EDIT_COLLIDER(record, collider);
  if (speed) TRY(check_not_negative(&collider.world->error, "hit_speed", *speed));
  return set_hit_option(collider.world, record, COLLIDER_HIT_SPEED, &record->hit_speed, speed);
}

r2_status r2_collider_review(r2_collider collider, bool *review) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, review);
  *review = record->flags & COLLIDER_REVIEW;
  return R2_OK;
}

r2_status r2_collider_set_review(r2_collider collider, bool review) {
  IN_STANDARD_MODE(r2_collider_set_review(collider, review));
  EDIT_COLLIDER(record, collider);
  r2_world *world = collider.world;
  if (review == ((record->flags & COLLIDER_REVIEW) != 0)) return R2_OK;
  if (!array_reserve_more(&world->memory, world->rules.reviewed, review)) return out_of_memory(&world->error);
  r2i_set_reviewed(world, record, review);
  return remix(world, record);
}

r2_status r2_collider_enabled(r2_collider collider, bool *enabled) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, enabled);
  *enabled = !(record->flags & COLLIDER_DISABLED);
  return R2_OK;
}

r2_status r2_collider_set_enabled(r2_collider collider, bool enabled) {
  IN_STANDARD_MODE(r2_collider_set_enabled(collider, enabled));
  EDIT_COLLIDER(record, collider);
  r2_world *world = collider.world;
  const Body *body = body_at(world, record->body);
  if (enabled == !(record->flags & COLLIDER_DISABLED)) return R2_OK;
  if ((body->flags & BODY_CHARACTER) && body->first_collider == collider_slot(record))
    return FAIL(&world->error, R2_INVALID,
                "enabled is false, but the collider is a character's shape: disable the character");
  if (enabled)
    TRY(r2i_reserve_proxies(world, r2i_proxies_needed(record->shape, body->type, record->flags & COLLIDER_SENSOR)));
  r2i_withdraw(world, record->body, collider_slot(record));
  r2i_end_overlaps(world, collider_slot(record));
  SET_FLAG(record->flags, COLLIDER_DISABLED, !enabled);
  r2i_enter(world, record->body, collider_slot(record));
  return R2_OK;
}

r2_status r2_collider_sensor(r2_collider collider, bool *sensor) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, sensor);
  *sensor = record->flags & COLLIDER_SENSOR;
  return R2_OK;
}

r2_status r2_collider_set_sensor(r2_collider collider, bool sensor) {
  IN_STANDARD_MODE(r2_collider_set_sensor(collider, sensor));
  EDIT_COLLIDER(record, collider);
  r2_world *world = collider.world;
  if (sensor == ((record->flags & COLLIDER_SENSOR) != 0)) return R2_OK;
  if (record->flags & COLLIDER_ZONE)
    return FAIL(&world->error, R2_INVALID,
                "sensor is false, but only a sensor may have a fluid or a field: remove that first");
  const Body *body = body_at(world, record->body);
  if (sensor && (body->flags & BODY_CHARACTER) && is_dynamic(body) && body->first_collider == collider_slot(record))
    return FAIL(&world->error, R2_INVALID,
                "sensor is true, but the collider is the shape of a character with a mass: remove the mass first");
  TRY(r2i_reserve_proxies(world, r2i_proxies_needed(record->shape, body->type, sensor)));
  r2i_withdraw(world, record->body, collider_slot(record));
  SET_FLAG(record->flags, COLLIDER_SENSOR, sensor);
  r2i_enter(world, record->body, collider_slot(record));
  return R2_OK;
}

r2_status r2_collider_one_way(r2_collider collider, bool *is_set, r2_vec *direction) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, is_set);
  REQUIRE(&collider.world->error, direction);
  *is_set = record->flags & COLLIDER_ONE_WAY;
  *direction = record->one_way;
  return R2_OK;
}

r2_status r2_collider_set_one_way(r2_collider collider, const r2_vec *direction) {
  IN_STANDARD_MODE(r2_collider_set_one_way(collider, direction));
  EDIT_COLLIDER(record, collider);
  if (direction) TRY(r2i_check_direction(&collider.world->error, "one_way", *direction));
  Vec wanted = direction ? *direction : vec(0, 0);
  if (vec_equal(wanted, record->one_way)) return R2_OK;
  r2i_withdraw(collider.world, record->body, collider_slot(record));
  record->one_way = wanted;
  SET_FLAG(record->flags, COLLIDER_ONE_WAY, direction);
  r2i_enter(collider.world, record->body, collider_slot(record));
  return R2_OK;
}

static r2_status set_filter(r2_world *world, Collider *collider, int layer, int group) {
  if (layer == collider->layer && group == collider->group) return R2_OK;
  collider->layer = (uint8_t)layer;
  collider->group = group;
  r2i_refilter(world, collider->body);
  if (world->rules.materials.count > 0) remix(world, collider);
  r2i_wake_around(world, collider->body, collider_slot(collider));
  return R2_OK;
}

r2_status r2_collider_layer(r2_collider collider, int *layer) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, layer);
  *layer = record->layer;
  return R2_OK;
}

r2_status r2_collider_set_layer(r2_collider collider, int layer) {
  IN_STANDARD_MODE(r2_collider_set_layer(collider, layer));
  EDIT_COLLIDER(record, collider);
  TRY(r2i_check_layer(collider.world, layer));
  return set_filter(collider.world, record, layer, record->group);
}

r2_status r2_collider_group(r2_collider collider, int *group) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, group);
  *group = record->group;
  return R2_OK;
}

r2_status r2_collider_set_group(r2_collider collider, int group) {
  IN_STANDARD_MODE(r2_collider_set_group(collider, group));
  EDIT_COLLIDER(record, collider);
  TRY(r2i_check_group(collider.world, group));
  return set_filter(collider.world, record, record->layer, group);
}

/* ---- What is only read here ---- */

r2_status r2_collider_body(r2_collider collider, r2_body *body) {
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, body);
  *body = body_handle(collider.world, record->body);
  return R2_OK;
}

r2_status r2_collider_aabb(r2_collider collider, r2_aabb *bounds) {
  IN_STANDARD_MODE(r2_collider_aabb(collider, bounds));
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, bounds);
  *bounds = r2i_shape_bounds(record->shape, body_frame(body_at(collider.world, record->body)));
  return R2_OK;
}

r2_status r2_collider_vertices(r2_collider collider, const r2_vec **vertices, int *count) {
  IN_STANDARD_MODE(r2_collider_vertices(collider, vertices, count));
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, vertices);
  REQUIRE(&collider.world->error, count);
  const Body *body = body_at(collider.world, record->body);
  r2_vec *list = r2i_list_room(collider.world, LIST_VERTICES, r2_shape_vertex_count(record->shape), sizeof *list);
  if (!list) return R2_NO_MEMORY;
  TRY(r2_shape_vertices(record->shape, &(r2_transform){body->origin, body->angle, 1}, list, &collider.world->error));
  *vertices = list;
  *count = r2_shape_vertex_count(record->shape);
  return R2_OK;
}

r2_status r2_collider_contains(r2_collider collider, r2_vec point, bool *inside) {
  IN_STANDARD_MODE(r2_collider_contains(collider, point, inside));
  WITH_COLLIDER(record, collider);
  REQUIRE(&collider.world->error, inside);
  TRY(check_point(&collider.world->error, "point", point));
  *inside = r2i_shape_contains(record->shape, to_local(body_frame(body_at(collider.world, record->body)), point));
  return R2_OK;
}
