/* Reading a collider. */
#include "world/handles.h"

r2_status r2_collider_id(r2_collider collider, uint64_t *id) {
  WITH_COLLIDER(record, collider);
  *id = record->identity.id;
  return R2_OK;
}

r2_status r2_collider_data(r2_collider collider, void **data) {
  WITH_COLLIDER(record, collider);
  *data = record->identity.data ? record->identity.data : body_at(collider.world, record->body)->identity.data;
  return R2_OK;
}

r2_status r2_collider_body(r2_collider collider, r2_body *body) {
  WITH_COLLIDER(record, collider);
  *body = body_handle(collider.world, record->body);
  return R2_OK;
}

r2_status r2_collider_shape(r2_collider collider, const r2_shape **shape) {
  WITH_COLLIDER(record, collider);
  *shape = record->given_shape;
  return R2_OK;
}

r2_status r2_collider_density(r2_collider collider, double *density) {
  WITH_COLLIDER(record, collider);
  *density = record->density;
  return R2_OK;
}

r2_status r2_collider_friction(r2_collider collider, double *friction) {
  WITH_COLLIDER(record, collider);
  *friction = record->friction;
  return R2_OK;
}

r2_status r2_collider_restitution(r2_collider collider, double *restitution) {
  WITH_COLLIDER(record, collider);
  *restitution = record->restitution;
  return R2_OK;
}

r2_status r2_collider_rolling_resistance(r2_collider collider, double *resistance) {
  WITH_COLLIDER(record, collider);
  *resistance = record->rolling_resistance;
  return R2_OK;
}

r2_status r2_collider_surface_speed(r2_collider collider, double *speed) {
  WITH_COLLIDER(record, collider);
  *speed = record->surface_speed;
  return R2_OK;
}

r2_status r2_collider_sensor(r2_collider collider, bool *sensor) {
  WITH_COLLIDER(record, collider);
  *sensor = record->flags & COLLIDER_SENSOR;
  return R2_OK;
}

r2_status r2_collider_layer(r2_collider collider, int *layer) {
  WITH_COLLIDER(record, collider);
  *layer = record->layer;
  return R2_OK;
}

r2_status r2_collider_group(r2_collider collider, int *group) {
  WITH_COLLIDER(record, collider);
  *group = record->group;
  return R2_OK;
}

r2_status r2_collider_aabb(r2_collider collider, r2_aabb *bounds) {
  WITH_COLLIDER(record, collider);
  *bounds = r2i_shape_bounds(record->shape, body_frame(body_at(collider.world, record->body)));
  return R2_OK;
}

r2_status r2_collider_one_way(r2_collider collider, bool *is_set, r2_vec *direction) {
  WITH_COLLIDER(record, collider);
  *is_set = record->flags & COLLIDER_ONE_WAY;
  *direction = record->one_way;
  return R2_OK;
}

r2_status r2_collider_hit_threshold(r2_collider collider, bool *is_set, double *threshold) {
  WITH_COLLIDER(record, collider);
  *is_set = record->flags & COLLIDER_REPORTS_HITS;
  *threshold = record->hit_threshold;
  return R2_OK;
}

r2_status r2_collider_vertices(r2_collider collider, const r2_vec **vertices, int *count) {
  WITH_COLLIDER(record, collider);
  const Body *body = body_at(collider.world, record->body);
  r2_vec *list = r2i_result_list(collider.world, r2_shape_vertex_count(record->shape), sizeof *list);
  if (!list) return R2_NO_MEMORY;
  TRY(r2_shape_vertices(record->shape, &(r2_transform){body->origin, body->angle, 1}, list, &collider.world->error));
  *vertices = list;
  *count = r2_shape_vertex_count(record->shape);
  return R2_OK;
}

r2_status r2_collider_contains(r2_collider collider, r2_vec point, bool *inside) {
  WITH_COLLIDER(record, collider);
  TRY(check_point(&collider.world->error, "point", point));
  *inside = r2i_shape_contains(record->shape, to_local(body_frame(body_at(collider.world, record->body)), point));
  return R2_OK;
}
