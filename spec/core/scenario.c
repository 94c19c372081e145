/* The scenario's level, its turns, and what it watches. */
#include "scenario_parts.h"

#include "base/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void must_succeed(const Play *play, r2_status status, const char *call) {
  if (status == R2_OK) return;
  (void)fprintf(stderr, "%s gave status %d: %s\n", call, (int)status, play->world ? r2_world_error(play->world) : "");
  abort();
}

/* The first body is the ground, and stands at the centre. */
Play start_play(r2_world *world, uint64_t seed) {
  Play play = {.world = world, .dice = seed, .meter = r2_world_units_per_meter(world)};
  r2_body_position(r2_world_body(world, 1), &play.center);
  play.dice = roll(&play);
  return play;
}

/* ---- The level ---- */

/* The shape's definition and the place are in metres. */
static r2_body add_piece(Play *play, r2_body_type type, r2_shape_def shape_def, r2_vec at, r2_collider_def collider) {
  r2_shape *shape = NULL;
  shape_def.transform.scale = play->meter;
  MUST(r2_shape_create(&shape_def, &shape, NULL));
  r2_body_def def = r2_default_body_def();
  def.type = type;
  def.position = place(play, at.x, at.y);
  collider.shape = shape;
  r2_body body;
  MUST(r2_world_add_body(play->world, &def, &collider, &body));
  r2_shape_release(shape);
  return body;
}

static r2_shape_def box(double width, double height) {
  return (r2_shape_def){.type = R2_BOX, .width = width, .height = height};
}

/* Steps that lie across the border between two of the map's blocks. A cell of value 2 is a slope. */
static void add_tiles(Play *play) {
  enum { ROWS = 3, FIRST = 29, COLUMNS = 35 };
  static const uint8_t steps[ROWS][COLUMNS - FIRST] = {{1, 1, 1, 1, 1, 1}, {0, 1, 0, 2, 1, 1}, {0, 0, 0, 0, 0, 1}};
  static const r2_vec slope[] = {{0, 0}, {1, 0}, {1, 0.25}};
  uint8_t cells[ROWS * COLUMNS] = {0};
  for (int row = 0; row < ROWS; row++)
    for (int column = FIRST; column < COLUMNS; column++) cells[row * COLUMNS + column] = steps[row][column - FIRST];
  r2_shape *shape = NULL;
  MUST(r2_shape_create(&(r2_shape_def){.type = R2_POLYGON, .points = slope, .point_count = 3, .transform.scale = 1},
                       &shape, NULL));
  r2_shape_def map = {.type = R2_TILES,
                      .width = 1,
                      .height = 0.25,
                      .cells = cells,
                      .rows = ROWS,
                      .columns = COLUMNS,
                      .kinds = &(r2_tile_kind){.value = 2, .shape = shape},
                      .kind_count = 1};
  add_piece(play, R2_STATIC, map, (r2_vec){7 - FIRST, 0}, r2_default_collider_def());
  r2_shape_release(shape);
}

static void add_ground(Play *play) {
  static const r2_vec hill[] = {{-14, 4}, {-12, 0.8}, {-9, 0.3}, {-7, 0.5}, {-5, 0}};
  r2_shape_def floor = box(240, 2);
  floor.transform.position.y = -play->meter;
  add_piece(play, R2_STATIC, floor, (r2_vec){0, 0}, r2_default_collider_def());
  add_piece(play, R2_STATIC, (r2_shape_def){.type = R2_CHAIN, .points = hill, .point_count = COUNT_OF(hill)},
            (r2_vec){0, 0}, r2_default_collider_def());
  add_tiles(play);
  for (int i = 0; i < 4; i++) add_piece(play, R2_STATIC, box(1, 0.2), (r2_vec){i - 4, 0.1}, r2_default_collider_def());
}

static void add_fittings(Play *play) {
  r2_collider_def ledge = r2_default_collider_def(), zone = r2_default_collider_def();
  ledge.has_one_way = zone.sensor = true;
  ledge.one_way = (r2_vec){0, 1};
  add_piece(play, R2_STATIC, box(8, 0.2), (r2_vec){-3, 1.6}, ledge);
  add_piece(play, R2_STATIC, box(5, 2), (r2_vec){3, 1}, zone);
  r2_body lift = add_piece(play, R2_KINEMATIC, box(3, 0.3), (r2_vec){4, 0.5}, r2_default_collider_def());
  MUST(r2_body_set_velocity(lift, (r2_vec){0.2 * play->meter, 0.3 * play->meter}));
}

/* Out of the way, where they can fall asleep: a heavy box on light ones, and a plank with more contacts than colours.
 */
static void add_hard_cases(Play *play) {
  r2_collider_def heavy = r2_default_collider_def();
  heavy.density = 400;
  for (int i = 0; i < 3; i++)
    add_piece(play, R2_DYNAMIC, box(1, 1), (r2_vec){-18, 0.5 + i}, i == 2 ? heavy : r2_default_collider_def());
  if (one_in(play, 2)) return;
  add_piece(play, R2_DYNAMIC, box(9, 0.4), (r2_vec){-26, 0.2}, r2_default_collider_def());
  for (int i = 0; i < 35; i++)
    add_piece(play, R2_DYNAMIC, box(0.2, 0.2), (r2_vec){-30.25 + 0.25 * i, 0.5}, r2_default_collider_def());
}

static void add_stack(Play *play, int height) {
  for (int row = 0; row < height; row++)
    for (int i = 0; i < height - row; i++)
      add_piece(play, R2_DYNAMIC, box(1, 1), (r2_vec){20 + i + 0.5 * row, 0.5 + row}, r2_default_collider_def());
}

r2_world *scenario_world(Scenario scenario, r2_world_def def) {
  static const char *const layers[SCENARIO_LAYERS - 1] = {"player", "enemy", "debris"};
  Play *play = &(Play){.dice = scenario.seed};
  def.units_per_meter = play->meter = one_in(play, 4) ? 32 : 1;
  def.gravity = (r2_vec){0, -10 * play->meter};
  def.layers = layers;
  def.layer_count = COUNT_OF(layers);
  if (one_in(play, 4)) play->center = any_vec(play, 1e7);
  MUST(r2_world_create(&def, &play->world, NULL));
  add_ground(play);
  add_stack(play, scenario.stack);
  add_hard_cases(play);
  add_fittings(play);
  for (int i = 0; i < 4 * SHAPE_TYPES; i++) add_any_body(play, (r2_shape_type)(i % SHAPE_TYPES));
  for (int i = 0; i < JOINT_TYPES; i++) add_any_joint(play, (r2_joint_type)i);
  for (int i = 0; i < 3; i++) add_any_character(play);
  return play->world;
}

/* ---- Watching ---- */

static void see(Play *play, uint64_t value) { play->digest = roll(&(Play){.dice = play->digest * 31 + value}); }

static void see_number(Play *play, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  see(play, bits);
}

static void see_vec(Play *play, r2_vec value) {
  see_number(play, value.x);
  see_number(play, value.y);
}

static void see_collider(Play *play, r2_collider collider) {
  uint64_t id = 0;
  see(play, r2_collider_valid(collider) && r2_collider_id(collider, &id) == R2_OK ? id : 0);
}

static void see_event(Play *play, int index) {
  r2_event event;
  MUST(r2_world_event(play->world, index, &event));
  const uint64_t values[] = {
      event.kind, event.a.id, event.b.id, event.joint_id, (uint64_t)event.a.layer, (uint64_t)event.b.layer};
  for (int i = 0; i < COUNT_OF(values); i++) see(play, values[i]);
  see_collider(play, event.a.collider);
  see_collider(play, event.b.collider);
  see_vec(play, event.point);
  see_vec(play, event.normal);
  see_number(play, event.value);
}

static void see_bodies(Play *play) {
  const r2_body *bodies;
  int count;
  MUST(r2_world_bodies(play->world, &bodies, &count));
  for (int i = 0; i < count; i++) {
    uint64_t id;
    r2_pose pose;
    MUST(r2_body_id(bodies[i], &id));
    MUST(r2_body_pose(bodies[i], &pose));
    see(play, id);
    see_vec(play, pose.position);
  }
}

static void see_world(Play *play) {
  uint64_t hash;
  MUST(r2_world_hash(play->world, &hash));
  see(play, hash);
  see_bodies(play);
  for (int i = 0; i < r2_world_event_count(play->world); i++) see_event(play, i);
}

enum { MAX_IGNORED = 4 };

/* Half of what it ignores is of the level, which a restore treats apart from the rest. */
static r2_filter any_filter(Play *play, r2_body ignored[MAX_IGNORED]) {
  enum { LEVEL_BODIES = 7 };
  r2_filter filter = r2_default_filter();
  filter.sensors = one_in(play, 2);
  filter.inside = one_in(play, 4);
  if (one_in(play, 4)) filter.layers = roll(play);
  filter.ignore = ignored;
  for (int left = below(play, MAX_IGNORED + 1); left > 0; left--) {
    /* Each has one collider, which took the id after its own. */
    r2_body body = one_in(play, 2) ? any_body(play) : r2_world_body(play->world, 1 + 2 * below(play, LEVEL_BODIES));
    if (r2_body_valid(body)) ignored[filter.ignore_count++] = body;
  }
  return filter;
}

static void see_queries(Play *play) {
  r2_body ignored[MAX_IGNORED];
  r2_filter filter = any_filter(play, ignored);
  r2_vec from = any_place(play), to = any_place(play);
  r2_hit hit;
  MUST(r2_world_raycast(play->world, from, to, &filter, &hit));
  see_collider(play, hit.collider);
  see_vec(play, hit.point);
  const r2_collider *found;
  int count;
  MUST(r2_world_query_box(play->world, (r2_aabb){from, to}, &filter, &found, &count));
  for (int i = 0; i < count; i++) see_collider(play, found[i]);
  MUST(r2_world_query_box(play->world, (r2_aabb){place(play, -15, -1), place(play, 15, 0.2)}, &filter, &found, &count));
  for (int i = 0; i < count; i++) see_collider(play, found[i]);
  const r2_contact *contacts;
  if (r2_body_contacts(any_body(play), &filter, &contacts, &count) != R2_OK) return;
  for (int i = 0; i < count; i++) {
    see_collider(play, contacts[i].other);
    see_vec(play, contacts[i].point);
    see_number(play, contacts[i].impulse);
  }
}

uint64_t scenario_look(r2_world *world) {
  Play play = start_play(world, 0);
  see_world(&play);
  return play.digest;
}

void scenario_pry(r2_world *world, uint64_t seed) {
  Play play = start_play(world, seed);
  see_queries(&play);
}

/* ---- Turns ---- */

/* Each keeps to a direction for a while. */
static void walk_characters(Play *play, int turn) {
  const r2_character *characters;
  int count;
  MUST(r2_world_characters(play->world, &characters, &count));
  for (int i = 0; i < count; i++) {
    MUST(r2_world_characters(play->world, &characters, &count));
    r2_vec motion = {((turn / 40 + i) % 2 ? 0.08 : -0.08) * play->meter, (one_in(play, 30) ? 1 : -0.1) * play->meter};
    r2_vec achieved = {0, 0};
    if (!one_in(play, 5)) see(play, r2_character_move(characters[i], motion, &achieved));
    see_vec(play, achieved);
  }
}

uint64_t scenario_edit(Scenario scenario, r2_world *world, int turn) {
  Play play = start_play(world, scenario.seed << 32 | (uint64_t)turn << 1);
  for (int left = below(&play, scenario.edits + 1); left > 0; left--) make_any_edit(&play);
  walk_characters(&play, turn);
  if (one_in(&play, 2)) see_queries(&play);
  see_world(&play);
  return play.digest;
}

uint64_t scenario_step(Scenario scenario, r2_world *world, int turn) {
  Play *play = &(Play){0};
  *play = start_play(world, scenario.seed << 32 | (uint64_t)turn << 1 | 1);
  if (one_in(play, 4))
    MUST(r2_world_update(world, between(play, 0, 0.05), NULL, NULL, NULL, NULL));
  else
    MUST(r2_world_step(world, one_in(play, 10) ? between(play, 0, 0.04) : 1 / 60.0));
  see_world(play);
  return play->digest;
}
