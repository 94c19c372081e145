/* A character's life and options. */
#include "character/characters.h"
#include "objects/colliders.h"

/* In metres. */
#define DEFAULT_SNAP 0.1
/* The default push_force is this many times the character's weight, by its mass or at a density of 1, whichever is
   more. So it moves a crate of its own size with ease, in any units, and stalls on twenty. */
#define DEFAULT_STRENGTH 10

/* ---- Handles ---- */

static r2_character character_handle(r2_world *world, int body) {
  bool is_one = body != NONE && (body_at(world, body)->flags & BODY_CHARACTER);
  return (r2_character){world, is_one ? body_at(world, body)->identity.key : 0};
}

bool r2_character_valid(r2_character character) {
  return r2_body_valid((r2_body){character.world, character.key}) &&
         (body_at(character.world, slot_of_key(character.key))->flags & BODY_CHARACTER);
}

void r2_character_destroy(r2_character character) {
  IN_STANDARD_MODE_GIVING_NOTHING(r2_character_destroy(character));
  if (r2_character_valid(character)) r2_body_destroy((r2_body){character.world, character.key});
}

r2_status r2_character_body(r2_character character, r2_body *body) {
  WITH_CHARACTER(record, character);
  REQUIRE(&character.world->error, body);
  *body = body_handle(character.world, record->body);
  return R2_OK;
}

r2_status r2_body_character(r2_body body, r2_character *character) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, character);
  *character = character_handle(body.world, body_slot(record));
  return R2_OK;
}

r2_character r2_world_character(r2_world *world, uint64_t id) {
  if (!world) return (r2_character){0};
  int place = r2i_character_place(world, id);
  bool is_there = place < world->characters.count && world->characters.items[place].id == id;
  return character_handle(world, is_there ? world->characters.items[place].body : NONE);
}

r2_status r2_world_characters(r2_world *world, const r2_character **characters, int *count) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, characters);
  REQUIRE(&world->error, count);
  r2_character *list = r2i_list_room(world, LIST_CHARACTERS, world->characters.count, sizeof *list);
  if (!list) return R2_NO_MEMORY;
  for (int i = 0; i < world->characters.count; i++) list[i] = character_handle(world, world->characters.items[i].body);
  *characters = list;
  *count = world->characters.count;
  return R2_OK;
}

/* ---- Options ---- */

r2_character_def r2_default_character_def(void) { return (r2_character_def){.max_slope = PI / 4}; }

static r2_status check_options(r2_world *world, const r2_character_def *def) {
  r2_error *error = &world->error;
  TRY(check_given(error, "options", def));
  TRY(check_given(error, "shape", def->shape));
  TRY(check_character_shape(error, def->shape));
  TRY(check_point(error, "position", def->position));
  if (def->has_up) TRY(r2i_check_direction(error, "up", def->up));
  TRY(check_range(error, "max_slope", def->max_slope, 0, PI / 2));
  TRY(check_range(error, "step_height", def->step_height, 0, R2_MAX_SIZE));
  if (def->has_snap) TRY(check_range(error, "snap", def->snap, 0, R2_MAX_SIZE));
  if (def->has_push_force) TRY(check_not_negative(error, "push_force", def->push_force));
  if (def->has_mass) TRY(check_mass(world, def->mass));
  TRY(r2i_check_layer(world, def->layer));
  return r2i_check_group(world, def->group);
}

static double default_push_force(const r2_world *world, const r2_character_def *def) {
  return min_d(DEFAULT_STRENGTH * max_d(def->has_mass ? def->mass : 0, def->shape->area) * nominal_gravity(world),
               R2_MAX_MAGNITUDE);
}

static void take_options(const r2_world *world, Character *record, const r2_character_def *def) {
  record->max_slope = def->max_slope;
  record->step_height = def->step_height;
  record->snap = def->has_snap ? def->snap : DEFAULT_SNAP * world->settings.units_per_meter;
  record->push_force = def->has_push_force ? def->push_force : default_push_force(world, def);
  record->has_up = def->has_up;
  record->up = def->has_up ? def->up : vec(0, 0);
}

r2_status r2_world_add_character(r2_world *world, const r2_character_def *def, r2_character *character) {
  IN_STANDARD_MODE(r2_world_add_character(world, def, character));
  REQUIRE_WORLD(world);
  TRY(check_options(world, def));
  if (!array_reserve_more(&world->memory, world->characters, 1)) return out_of_memory(&world->error);
  r2_body_def body_def = r2_default_body_def();
  body_def.type = def->has_mass ? R2_DYNAMIC : R2_KINEMATIC;
  body_def.has_mass = def->has_mass;
  body_def.mass = def->mass;
  body_def.position = def->position;
  body_def.data = def->data;
  r2_collider_def collider_def = r2_default_collider_def();
  collider_def.shape = def->shape;
  collider_def.layer = def->layer;
  collider_def.group = def->group;
  r2_body handle;
  TRY(r2_world_add_body(world, &body_def, &collider_def, &handle));
  Body *body = body_at(world, slot_of_key(handle.key));
  body->flags |= BODY_CHARACTER;
  r2i_update_mass(world, body_slot(body));
  Character record = {.id = body->identity.id, .body = body_slot(body)};
  take_options(world, &record, def);
  array_push(world->characters, record);
  if (character) *character = character_handle(world, record.body);
  return R2_OK;
}

static r2_character_def options_of(const r2_world *world, const Character *record) {
  const Body *body = body_at(world, record->body);
  const Collider *collider = collider_at(world, body->first_collider);
  Vec up = record->has_up ? record->up : vec_unit(character_up(world, record));
  return (r2_character_def){.shape = collider->given_shape,
                            .position = body->origin,
                            .has_up = record->has_up,
                            .has_snap = true,
                            .has_push_force = true,
                            .up = up,
                            .max_slope = record->max_slope,
                            .step_height = record->step_height,
                            .snap = record->snap,
                            .push_force = record->push_force,
                            .layer = collider->layer,
                            .group = collider->group,
                            .data = body->identity.data,
                            .has_mass = is_dynamic(body),
                            .mass = is_dynamic(body) ? body->mass : 0};
}

r2_status r2_character_options(r2_character character, r2_character_def *options) {
  IN_STANDARD_MODE(r2_character_options(character, options));
  WITH_CHARACTER(record, character);
  REQUIRE(&character.world->error, options);
  *options = options_of(character.world, record);
  return R2_OK;
}

/* A character's body refuses a change of type from outside, so for this it stops being one. */
static r2_status set_body_type(r2_world *world, Character *record, bool has_mass) {
  Body *body = body_at(world, record->body);
  if (has_mass == is_dynamic(body)) return R2_OK;
  body->flags &= ~BODY_CHARACTER;
  r2_status status = r2_body_set_type(body_handle(world, record->body), has_mass ? R2_DYNAMIC : R2_KINEMATIC);
  body->flags |= BODY_CHARACTER;
  TRY(status);
  r2i_update_mass(world, record->body);
  body->velocity = limited_velocity(world, record->carry, 0);
  return R2_OK;
}

/* The two changes that take memory. Undoing the first takes none, since it has reserved all that either type needs. */
static r2_status set_type_and_shape(r2_world *world, Character *record, const r2_character_def *old,
                                    const r2_character_def *options) {
  TRY(set_body_type(world, record, options->has_mass));
  r2_collider collider = collider_handle(world, body_at(world, record->body)->first_collider);
  r2_status status = options->shape == old->shape ? R2_OK : r2_collider_set_shape(collider, options->shape);
  if (status != R2_OK) set_body_type(world, record, old->has_mass);
  return status;
}

r2_status r2_character_set_options(r2_character character, const r2_character_def *options) {
  IN_STANDARD_MODE(r2_character_set_options(character, options));
  WITH_CHARACTER(record, character);
  r2_world *world = character.world;
  TRY(check_options(world, options));
  r2_character_def old = options_of(world, record);
  r2_body body = body_handle(world, record->body);
  r2_collider collider = collider_handle(world, body_at(world, record->body)->first_collider);
  if (options->has_mass && (collider_at(world, slot_of_key(collider.key))->flags & COLLIDER_SENSOR))
    return FAIL(&world->error, R2_INVALID,
                "mass is given, but the character's shape is a sensor, which cannot bear one");
  TRY(set_type_and_shape(world, record, &old, options));
  if (options->has_mass != old.has_mass || (options->has_mass && options->mass != old.mass))
    TRY(r2_body_set_mass(body, options->has_mass ? &options->mass : NULL));
  if (options->layer != old.layer) TRY(r2_collider_set_layer(collider, options->layer));
  if (options->group != old.group) TRY(r2_collider_set_group(collider, options->group));
  if (!vec_equal(options->position, old.position)) TRY(r2_body_set_position(body, options->position));
  /* What counts as its ground may change. */
  if (options->has_up != record->has_up || (options->has_up && !vec_equal(options->up, old.up)) ||
      options->max_slope != old.max_slope)
    r2i_wake(world, record->body);
  take_options(world, record, options);
  return r2_body_set_data(body, options->data);
}
