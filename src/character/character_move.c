/* Moving a character between steps, and what it then knows of its surroundings. */
#include "character/characters.h"
#include "character/mover.h"
#include "events/sensors.h"
#include "model/body.h"
#include "objects/handles.h"

static void start_trail(Mover *mover, Trail *trail) {
  trail->points[0] = mover_position(mover);
  trail->count = 1;
  trail->lacks_memory = false;
  mover->trail = trail;
  mover->world->results.count = 0;
}

/* A move has no duration of its own, so its speed is that of one made in each step. */
static void begin_touches(const Mover *mover, Vec motion, const Encounter *encounters, int count) {
  r2_world *world = mover->world;
  for (const Encounter *encounter = encounters; count > 0; count--, encounter++) {
    const Body *other = body_at(world, collider_at(world, encounter->collider)->body);
    Vec velocity = vec_sub(vec_scale(motion, 1 / world->settings.fixed_dt),
                           velocity_at_arm(other->velocity, vec_sub(encounter->point, other->center)));
    r2i_begin_touch(world, encounter->collider, collider_slot(mover->collider), encounter->point, encounter->normal,
                    clamp_d(-vec_dot(velocity, encounter->normal), 0, R2_MAX_MAGNITUDE));
  }
}

/* The previous pose comes along, so that the move shows at once and the next step starts from here. */
static void translate_body(r2_world *world, int slot, Vec position) {
  Body *body = body_at(world, slot);
  if (vec_equal(position, body->origin)) return;
  Vec behind = vec_sub(body->previous_center, body->center);
  r2i_wake_with_neighbours(world, slot);
  r2i_place_body(world, slot, (r2_pose){position, body->angle});
  body->previous_center = vec_add(body->center, behind);
}

/* Takes the body along the mover's trail. On failure nothing has changed. */
static r2_status follow_trail(const Mover *mover, Vec motion) {
  r2_world *world = mover->world;
  Trail *trail = mover->trail;
  if (trail->lacks_memory) return out_of_memory(&world->error);
  int encounters = world->results.count / (int)sizeof(Encounter);
  if (trail->count == 1)
    TRY(r2i_reserve_overlaps(world, encounters));
  else
    TRY(r2i_sense_move(world, mover->character->body, trail->points, trail->count, encounters));
  begin_touches(mover, motion, (const Encounter *)(void *)world->results.items, encounters);
  translate_body(world, mover->character->body, mover_position(mover));
  return R2_OK;
}

/* Only a character that is awake has its moves looked at by the next step, and then only if it may have to push. */
static void remember(r2_world *world, Character *record, const Mover *mover, const MoveResult *around, Vec motion) {
  const Body *body = mover_body(mover);
  bool has_work = around->crusher.key != 0;
  for (int kind = 0; kind < SURFACE_KINDS; kind++) {
    const MoverHit *hit = &around->hits[kind];
    if (hit->obstacle.collider) {
      has_work |= kind != SURFACE_GROUND && is_dynamic(obstacle_body(mover, &hit->obstacle));
      if (is_dynamic(body)) r2i_absorb_move(world, record, hit, motion);
    }
    record->surfaces[kind] = (Surface){collider_key(hit->obstacle.collider), hit->normal};
  }
  has_work |= is_dynamic(body) && has_enabled_joint(mover->world, body) &&
              (rise_of(mover, motion) > 0 || !vec_equal(level_part(mover, motion), vec(0, 0)));
  if (has_work) r2i_wake(world, record->body);
  record->crusher = around->crusher;
  if (is_awake(body)) record->intent = vec_add(record->intent, motion);
  if (!record->surfaces[SURFACE_GROUND].key && vec_dot(motion, mover->up) <= 0) return;
  record->dropped = 0;
  record->dropped_piece = 0;
}

r2_status r2_character_move(r2_character character, r2_vec motion, r2_vec *achieved) {
  IN_STANDARD_MODE(r2_character_move(character, motion, achieved));
  WITH_CHARACTER(record, character);
  r2_world *world = character.world;
  TRY(check_point(&world->error, "motion", motion));
  if (!is_in_play(world, record))
    return FAIL(&world->error, R2_INVALID, "the character's body is disabled, but must be enabled to move");
  Mover mover = r2i_mover_of(world, record);
  Trail trail;
  start_trail(&mover, &trail);
  mover.ploughed_mass = r2i_ploughed_mass(world, record, vec_add(record->intent, motion));
  MoveResult around = r2i_mover_move(&mover, motion);
  TRY(follow_trail(&mover, motion));
  remember(world, record, &mover, &around, motion);
  Vec shift = vec_sub(mover_position(&mover), trail.points[0]);
  record->walked = vec_add(record->walked, shift);
  r2i_note_move(&mover, record, motion, shift);
  if (is_dynamic(mover_body(&mover))) record->moved = vec_add(record->moved, shift);
  if (mover.ploughed_mass > 0) record->ploughed = vec_add(record->ploughed, shift);
  if (achieved) *achieved = shift;
  return R2_OK;
}

/* It sinks in just far enough for every one-way under it to let it by. The one that bore it is remembered as well, in
   case that goes down faster than the character falls. */
r2_status r2_character_drop_through(r2_character character) {
  IN_STANDARD_MODE(r2_character_drop_through(character));
  WITH_CHARACTER(record, character);
  Mover mover = r2i_mover_of(character.world, record);
  MoverHit ground, solid = {.measure = 1};
  if (!is_in_play(character.world, record) || !r2i_find_ground(&mover, &ground) ||
      !(ground.obstacle.collider->flags & COLLIDER_ONE_WAY))
    return R2_OK;
  double sink = r2i_character_sink(character.world, mover_body(&mover), obstacle_body(&mover, &ground.obstacle));
  Vec down = vec_scale(mover.up, -(sink + 2 * mover.lip) / max_d(vec_dot(ground.normal, mover.up), 0.25));
  mover.passes_one_ways = true;
  if (r2i_cast_mover(&mover, down, mover.skin, &solid)) return R2_OK;
  Trail trail;
  start_trail(&mover, &trail);
  r2i_mover_go_to(&mover, vec_add(mover_position(&mover), down));
  TRY(follow_trail(&mover, down));
  record->dropped = collider_key(ground.obstacle.collider);
  record->dropped_piece = r2i_piece_number(ground.obstacle.collider->shape, ground.obstacle.piece);
  record->surfaces[SURFACE_GROUND] = (Surface){0};
  return R2_OK;
}

r2_status r2_character_fits(r2_character character, const r2_shape *shape, bool *fits) {
  IN_STANDARD_MODE(r2_character_fits(character, shape, fits));
  WITH_CHARACTER(record, character);
  REQUIRE(&character.world->error, fits);
  r2_transform size = {.scale = body_at(character.world, record->body)->scale};
  PlacedShape placed;
  TRY(r2i_place_query_shape(character.world, shape, &size, &placed));
  Mover mover = r2i_mover_of(character.world, record);
  mover.solid.shape = placed.solid.shape;
  *fits = r2i_has_room(&mover);
  r2_shape_release(placed.scaled);
  return R2_OK;
}

static r2_collider if_alive(r2_world *world, uint64_t key) {
  return (r2_collider){world, pool_holds(world->colliders, key) ? key : 0};
}

static r2_status find_surface(r2_character character, SurfaceKind kind, r2_surface *surface) {
  WITH_CHARACTER(record, character);
  REQUIRE(&character.world->error, surface);
  *surface = (r2_surface){if_alive(character.world, record->surfaces[kind].key), record->surfaces[kind].normal};
  return R2_OK;
}

r2_status r2_character_on_ground(r2_character character, r2_surface *surface) {
  return find_surface(character, SURFACE_GROUND, surface);
}

r2_status r2_character_on_wall(r2_character character, r2_surface *surface) {
  return find_surface(character, SURFACE_WALL, surface);
}

r2_status r2_character_on_ceiling(r2_character character, r2_surface *surface) {
  return find_surface(character, SURFACE_CEILING, surface);
}

r2_status r2_character_crushed(r2_character character, r2_collider *by) {
  WITH_CHARACTER(record, character);
  REQUIRE(&character.world->error, by);
  *by = if_alive(character.world, record->crusher.key);
  return R2_OK;
}
