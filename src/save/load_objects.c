/* The lasting description of a world: its settings and its objects. Where it can, it goes through the calls that make
   them, and so through their checks. */
#include "base/trig.h"
#include "objects/colliders.h"
#include "objects/joints.h"
#include "save/loader.h"
#include "world/settings.h"

#include <string.h>

static r2_status load_layer(Loader *loader) {
  Reader *reader = &loader->reader;
  uint64_t length;
  const uint8_t *text;
  TRY(r2i_take_number(reader, 1, &length));
  TRY(r2i_take_bytes(reader, length, &text));
  char name[UINT8_MAX + 1] = {0};
  memcpy(name, text, (size_t)length);
  if (strlen(name) != length) return REFUSE(reader, "its name has a zero byte");
  int layer;
  TRY(r2_world_add_layer(reader->world, name, &layer));
  if (layer != loader->number - 1) return REFUSE(reader, "names must differ, and the first must be \"default\"");
  return r2i_take_number(reader, 8, &reader->world->settings.ignored_layers[layer]);
}

static r2_status check_ignored_layers(const Reader *reader) {
  const uint64_t *ignored = reader->world->settings.ignored_layers;
  for (int a = 0; a < R2_MAX_LAYERS; a++)
    for (int b = 0; b < a; b++)
      if ((ignored[a] >> b ^ ignored[b] >> a) & 1)
        return REFUSE(reader, "layers %d and %d disagree on whether they collide", b, a);
  return R2_OK;
}

r2_status r2i_load_world(Loader *loader) {
  r2_world *world = loader->reader.world;
  TRY(r2i_take_fields(&loader->reader, r2i_world_fields, world));
  loader->last_id = world->last_id;
  const Settings *settings = &world->settings;
  TRY(r2i_set_units_per_meter(world, settings->units_per_meter));
  TRY(r2_world_set_gravity(world, settings->gravity));
  TRY(r2_world_set_substeps(world, settings->substeps));
  TRY(r2_world_set_bounce_threshold(world, settings->bounce_threshold));
  TRY(r2_world_set_max_speed(world, settings->max_speed));
  TRY(r2_world_set_sleep_speed(world, settings->sleep_speed));
  TRY(r2_world_set_push_speed(world, settings->push_speed));
  TRY(r2_world_set_max_angular_speed(world, settings->max_angular_speed));
  TRY(r2_world_set_sweep_depth(world, settings->sweep_depth));
  TRY(r2_world_set_fixed_dt(world, settings->fixed_dt));
  TRY(r2i_load_list(loader, "layer", load_layer));
  return check_ignored_layers(&loader->reader);
}

static r2_status load_shape(Loader *loader) {
  r2_world *world = loader->reader.world;
  if (!array_reserve_more(&world->memory, loader->shapes, 1)) return out_of_memory(&world->error);
  r2_shape *shape;
  TRY(r2i_take_shape(&loader->reader, &shape));
  array_push(loader->shapes, (LoadedShape){shape});
  return R2_OK;
}

r2_status r2i_load_shapes(Loader *loader) { return r2i_load_list(loader, "shape", load_shape); }

static r2_status check_order(Loader *loader, uint64_t id) {
  if (id <= loader->previous_id)
    return REFUSE(&loader->reader, "id %s is out of order, or repeated", r2i_number((double)id).text);
  loader->previous_id = id;
  return R2_OK;
}

/* Checks a saved id, and arranges for the next object that is added to get it. Bodies, colliders and joints are loaded
   in that order, so only an earlier kind can have it already. */
static r2_status claim_id(Loader *loader, ObjectKind kind, uint64_t id) {
  r2_world *world = loader->reader.world;
  TRY(check_order(loader, id));
  for (ObjectKind earlier = 0; earlier < kind; earlier++)
    if (r2i_find_slot(world, earlier, id) != NONE)
      return REFUSE(&loader->reader, "id %s belongs to another object too", r2i_number((double)id).text);
  world->last_id = id - 1;
  return R2_OK;
}

static r2_status add_plain_body(Loader *loader, BodyHead head, Body **body) {
  r2_world *world = loader->reader.world;
  r2_body_def def = r2_default_body_def();
  def.type = head.type;
  def.enabled = head.enabled;
  def.awake = head.awake;
  r2_body handle;
  TRY(claim_id(loader, OBJECT_BODY, head.id));
  TRY(r2_world_add_body(world, &def, NULL, &handle));
  world->last_id = loader->last_id;
  *body = body_at(world, slot_of_key(handle.key));
  if (is_awake(*body) != head.awake) return REFUSE(&loader->reader, "it is awake, but static or disabled");
  return R2_OK;
}

static r2_status load_body(Loader *loader) {
  Reader *reader = &loader->reader;
  BodyHead head;
  Body *body;
  TRY(r2i_take_fields(reader, r2i_body_head_fields, &head));
  TRY(add_plain_body(loader, head, &body));
  TRY(r2i_take_fields(reader, r2i_body_fields, body));
  if (body->flags & BODY_OWN_MASS) TRY(check_mass(reader->world, body->mass));
  if (body->flags & BODY_OWN_INERTIA) TRY(check_inertia(reader->world, body->inertia));
  if (body->type == R2_STATIC && is_moving(body)) return REFUSE(reader, "it is static, but has a velocity");
  note_tuning(body);
  body->rotation = rotation_of(body->angle);
  body->center = body->previous_center = to_world(body_frame(body), body->local_center);
  body->previous_angle = body->angle;
  body->previous_velocity = body->velocity;
  return R2_OK;
}

r2_status r2i_load_all_bodies(Loader *loader) { return r2i_load_list(loader, "body", load_body); }

static r2_status take_shape_number(Loader *loader, const Body *body, const r2_shape **shape) {
  Reader *reader = &loader->reader;
  uint64_t number;
  TRY(r2i_take_number(reader, 4, &number));
  TRY(check_range(&reader->world->error, "shape", (double)number, 0, loader->shapes.count - 1));
  *shape = loader->shapes.items[number].shape;
  loader->weight_left -= r2i_collider_weight(body, *shape);
  if (loader->weight_left < 0) return REFUSE(reader, "its shapes would take more memory than a save of this size may");
  return R2_OK;
}

static r2_status load_collider(Loader *loader) {
  r2_world *world = loader->reader.world;
  SavedCollider saved = {0};
  TRY(r2i_take_fields(&loader->reader, r2i_collider_fields, &saved));
  const Body *body = body_at(world, saved.body);
  TRY(take_shape_number(loader, body, &saved.def.shape));
  if (!array_reserve_more(&world->memory, loader->first_proxies, 1)) return out_of_memory(&world->error);
  TRY(claim_id(loader, OBJECT_COLLIDER, saved.id));
  r2_shape *scaled;
  TRY(r2i_prepare_collider(world, &saved.def, body->type, body->scale, &scaled));
  int first_proxy = world->proxies.all.count;
  r2i_add_proxies(world, r2i_attach_collider(world, saved.body, &saved.def, scaled));
  array_push(loader->first_proxies, world->proxies.all.count > first_proxy ? first_proxy : NONE);
  world->last_id = loader->last_id;
  return R2_OK;
}

r2_status r2i_load_colliders(Loader *loader) {
  r2_world *world = loader->reader.world;
  TRY(r2i_load_list(loader, "collider", load_collider));
  for (int body = 0; body < world->bodies.count; body++) r2i_update_mass(world, body);
  return R2_OK;
}

static r2_status check_joined_bodies(const Reader *reader, const Joint *joint) {
  if (joint->bodies[0] == joint->bodies[1]) return REFUSE(reader, "it joins a body to itself");
  if (joint->bodies[0] == NONE) return R2_OK;
  const Body *a = body_at(reader->world, joint->bodies[0]), *b = body_at(reader->world, joint->bodies[1]);
  bool in_one_island = is_dynamic(a) && is_dynamic(b) && (a->flags & b->flags & BODY_ENABLED);
  if (in_one_island && is_awake(a) != is_awake(b)) return REFUSE(reader, "one body is awake, and the other asleep");
  return R2_OK;
}

static r2_status load_joint(Loader *loader) {
  r2_world *world = loader->reader.world;
  Joint joint = {0};
  TRY(r2i_take_fields(&loader->reader, r2i_joint_fields, &joint));
  TRY(r2i_check_joint(&world->error, &joint));
  TRY(check_joined_bodies(&loader->reader, &joint));
  TRY(r2i_check_geared_joints(world, &joint));
  joint.is_strained = true;
  TRY(r2i_reserve_joint(world));
  TRY(claim_id(loader, OBJECT_JOINT, joint.identity.id));
  int slot = pool_take(world->joints);
  joint.identity = r2i_new_identity(world, OBJECT_JOINT, slot, NULL);
  world->last_id = loader->last_id;
  *joint_at(world, slot) = joint;
  r2i_link_joint(world, slot);
  return R2_OK;
}

r2_status r2i_load_joints(Loader *loader) { return r2i_load_list(loader, "joint", load_joint); }

static r2_status load_character(Loader *loader) {
  Reader *reader = &loader->reader;
  r2_world *world = reader->world;
  Character character = {0};
  TRY(r2i_take_fields(reader, r2i_character_fields, &character));
  Body *body = body_at(world, character.body);
  character.id = body->identity.id;
  TRY(check_order(loader, character.id));
  if (character.has_up) TRY(r2i_check_direction(&world->error, "up", character.up));
  if (body->type == R2_STATIC || body->first_collider == NONE)
    return REFUSE(reader, "its body must be kinematic or dynamic, and have a collider");
  if (collider_at(world, body->first_collider)->flags & COLLIDER_DISABLED)
    return REFUSE(reader, "its collider is disabled");
  TRY(check_character_shape(&world->error, collider_at(world, body->first_collider)->shape));
  if (!array_reserve_more(&world->memory, world->characters, 1)) return out_of_memory(&world->error);
  body->flags |= BODY_CHARACTER;
  r2i_update_mass(world, character.body);
  array_push(world->characters, character);
  return R2_OK;
}

r2_status r2i_load_characters(Loader *loader) { return r2i_load_list(loader, "character", load_character); }

static r2_status load_accumulator(Loader *loader) {
  Reader *reader = &loader->reader;
  ForceAccumulator saved = {0};
  TRY(r2i_take_fields(reader, r2i_accumulator_fields, &saved));
  const Body *body = body_at(reader->world, saved.body);
  TRY(check_order(loader, body->identity.id));
  if (!is_awake(body)) return REFUSE(reader, "its body is not awake");
  if (saved.has_target && is_dynamic(body)) return REFUSE(reader, "it has a target, but its body is not kinematic");
  ForceAccumulator *accumulator = r2i_accumulator_of(reader->world, saved.body);
  if (!accumulator) return out_of_memory(&reader->world->error);
  *accumulator = saved;
  return R2_OK;
}

r2_status r2i_load_accumulators(Loader *loader) { return r2i_load_list(loader, "load", load_accumulator); }
