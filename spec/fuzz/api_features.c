/* Calls on joints, characters, reviewed contacts and blasts, and those that only look. */
#include "fuzz/api_driver.h"

/* ---- Joints ---- */

static r2_spring read_spring(Input *input) {
  r2_spring spring = {.by_stiffness = read_rarely(input, 2)};
  spring.hertz = spring.stiffness = read_number(input, 0, 40);
  spring.damping_ratio = spring.damping = read_number(input, 0, 2);
  spring.has_target = read_rarely(input, 4);
  spring.target = read_number(input, 0, 2);
  return spring;
}

/* Changes one field, and turns its part on or off. Types that lack the part refuse it. */
static void read_joint_option(Input *input, r2_joint_def *def) {
  Vec pair = read_vec(input, 2);
  double amount = read_number(input, 0, 200);
  int choice = read_below(input, 19);
  if (choice < 9) def->parts ^= 1U << choice;
  switch (choice) {
  case 0: def->limits = (r2_limits){min_d(fabs(pair.x), pair.y), max_d(fabs(pair.x), pair.y)}; break;
  case 1: def->motor = (r2_motor){pair.x, amount}; break;
  case 2: def->spring = read_spring(input); break;
  case 3: def->length = fabs(pair.x); break;
  case 4: def->target = pair; break;
  case 5: def->max_force = amount; break;
  case 6: def->max_torque = amount; break;
  case 7: def->break_force = amount; break;
  case 8: def->break_torque = amount; break;
  case 9: def->ratio = pair.x; break;
  case 10: def->velocity = pair, def->angular_velocity = pair.y; break;
  case 11: def->anchor = def->anchor_b = pair; break;
  case 12: def->disabled = !def->disabled; break;
  case 13: def->has_two_anchors = true; break;
  case 14: def->has_reference_angle = true, def->reference_angle = pair.x; break;
  case 15: def->has_offset = !def->has_offset, def->offset = (r2_pose){pair, pair.y}; break;
  default: def->collide_connected = !def->collide_connected;
  }
}

static r2_joint read_joint(Run *run) {
  return (r2_joint){run->world, r2_world_joint(run->world, read_id(&run->input, &run->joints)).key};
}

r2_status add_joint(Run *run) {
  Input *input = &run->input;
  r2_joint_def def = r2_default_joint_def((r2_joint_type)read_below(input, JOINT_TYPE_COUNT));
  def.b = read_body(run);
  if (!read_rarely(input, 4)) def.a = read_body(run);
  if (def.type == R2_GEAR && read_rarely(input, 2)) {
    def.a = def.b = (r2_body){0};
    def.joint_a = read_joint(run);
    def.joint_b = read_joint(run);
  }
  def.anchor = def.anchor_a = read_vec(input, 4);
  def.axis = def.anchor_b = read_vec(input, 4);
  if (joint_has(def.type, JOINT_GROUNDS)) def.ground_a = read_vec(input, 4), def.ground_b = read_vec(input, 4);
  if (read_rarely(input, 2)) read_joint_option(input, &def);
  r2_joint joint;
  uint64_t id;
  TRY(r2_world_add_joint(run->world, &def, &joint));
  TRY(r2_joint_id(joint, &id));
  note_id(&run->joints, id);
  return R2_OK;
}

r2_status edit_joint(Run *run) {
  r2_joint joint = read_joint(run);
  if (read_rarely(&run->input, 8)) return r2_joint_set_motor_speed(joint, read_number(&run->input, -10, 10));
  r2_joint_def def;
  TRY(r2_joint_options(joint, &def));
  read_joint_option(&run->input, &def);
  return r2_joint_set_options(joint, &def);
}

/* ---- Characters ---- */

static void read_character_option(Input *input, r2_character_def *def) {
  switch (read_below(input, 8)) {
  case 0: def->has_up = !def->has_up, def->up = read_vec(input, 1); break;
  case 1: def->max_slope = read_number(input, 0, PI / 2); break;
  case 2: def->step_height = read_number(input, 0, 1); break;
  case 3: def->has_snap = true, def->snap = read_number(input, 0, 1); break;
  case 4: def->has_push_force = true, def->push_force = read_number(input, 0, 1000); break;
  case 5: def->layer = read_below(input, 3); break;
  case 6: def->has_mass = !def->has_mass, def->mass = read_number(input, 0.1, 100); break;
  default: def->position = read_vec(input, 4);
  }
}

r2_status add_character(Run *run) {
  r2_shape *shape = read_shape(&run->input);
  r2_character_def def = r2_default_character_def();
  def.shape = shape;
  def.position = read_vec(&run->input, 4);
  read_character_option(&run->input, &def);
  r2_character character;
  r2_status status = r2_world_add_character(run->world, &def, &character);
  r2_shape_release(shape);
  TRY(status);
  r2_body body;
  uint64_t id;
  TRY(r2_character_body(character, &body));
  TRY(r2_body_id(body, &id));
  note_id(&run->characters, id);
  note_id(&run->bodies, id);
  note_id(&run->colliders, id + 1);
  return R2_OK;
}

static r2_status edit_character(Input *input, r2_character character) {
  r2_character_def def;
  TRY(r2_character_options(character, &def));
  read_character_option(input, &def);
  return r2_character_set_options(character, &def);
}

static r2_status try_shape(Input *input, r2_character character) {
  r2_shape *shape = read_shape(input);
  bool fits;
  r2_status status = r2_character_fits(character, shape, &fits);
  r2_shape_release(shape);
  return status;
}

r2_status use_character(Run *run) {
  Input *input = &run->input;
  r2_character character = {run->world, r2_world_character(run->world, read_id(input, &run->characters)).key};
  int choice = read_below(input, 10);
  if (choice == 0) return edit_character(input, character);
  if (choice == 1) return try_shape(input, character);
  if (choice == 2) return r2_character_drop_through(character);
  Vec achieved;
  TRY(r2_character_move(character, read_vec(input, choice < 6 ? 0.25 : 4), &achieved));
  DEMAND(run, vec_is_finite(achieved));
  return R2_OK;
}

/* ---- Reviews and blasts ---- */

r2_status review_contact(Run *run) {
  int which = read_byte(&run->input), edit = read_below(&run->input, 5), count;
  double value = read_number(&run->input, 0, 2);
  const r2_pending *all;
  TRY(r2_world_pending(run->world, &all, &count));
  if (count == 0) return R2_OK;
  r2_pending contact = all[which % count];
  r2_pending_state state = {0};
  DEMAND(run, r2_pending_describe(contact, &state) == R2_OK);
  DEMAND(run, vec_is_finite(state.normal) && vec_is_finite(state.points[0]) && isfinite(state.speed));
  switch (edit) {
  case 0: return r2_pending_set_friction(contact, value);
  case 1: return r2_pending_set_restitution(contact, value);
  case 2: return r2_pending_set_surface_speed(contact, value);
  default: return r2_pending_set_enabled(contact, value > 1.5);
  }
}

r2_status explode(Run *run) {
  r2_explosion blast = {.position = read_vec(&run->input, 4)};
  blast.radius = read_number(&run->input, 0.5, 8);
  blast.impulse = read_number(&run->input, -5, 20);
  blast.shielding = read_rarely(&run->input, 2);
  const r2_blast_hit *hits;
  int count;
  TRY(r2_world_explode(run->world, &blast, &hits, &count));
  for (int i = 0; i < count; i++)
    DEMAND(run, r2_body_valid(hits[i].body) && vec_is_finite(hits[i].point) && isfinite(hits[i].impulse));
  return R2_OK;
}

/* ---- Looking ---- */

static void check_hits(Run *run, const r2_hit *hits, int count) {
  for (int i = 0; i < count; i++) {
    if (!hits[i].collider.key) continue;
    DEMAND(run, r2_collider_valid(hits[i].collider) && hits[i].fraction >= 0 && hits[i].fraction <= 1);
    DEMAND(run, vec_is_finite(hits[i].point) && fabs(vec_length(hits[i].normal) - 1) < 1e-3);
  }
}

static r2_status cast(Run *run, const r2_shape *shape, Vec from, Vec to, const r2_filter *filter) {
  r2_hit hit = {0};
  const r2_hit *hits = &hit;
  int count = 1, kind = read_below(&run->input, 3);
  if (kind == 0) TRY(r2_world_raycast(run->world, from, to, filter, &hit));
  if (kind == 1) TRY(r2_world_raycast_all(run->world, from, to, filter, &hits, &count));
  if (kind == 2) TRY(r2_world_shapecast(run->world, shape, &(r2_transform){from, to.x, 1}, to, filter, &hit));
  check_hits(run, hits, count);
  return R2_OK;
}

static r2_status search(Run *run, const r2_shape *shape, Vec from, Vec to, const r2_filter *filter) {
  const r2_collider *found = NULL;
  r2_nearest nearest = {0};
  int count = 0, kind = read_below(&run->input, 4);
  if (kind == 0) TRY(r2_world_query_point(run->world, from, filter, &found, &count));
  if (kind == 1) TRY(r2_world_query_box(run->world, (r2_aabb){from, to}, filter, &found, &count));
  if (kind == 2)
    TRY(r2_world_query_shape(run->world, shape, &(r2_transform){from, to.x, fabs(to.y)}, filter, &found, &count));
  if (kind == 3) TRY(r2_world_nearest(run->world, from, fabs(to.x), filter, &nearest));
  for (int i = 0; i < count; i++) DEMAND(run, r2_collider_valid(found[i]));
  DEMAND(run, !nearest.collider.key || (vec_is_finite(nearest.point) && nearest.distance <= fabs(to.x)));
  return R2_OK;
}

r2_status query(Run *run) {
  Input *input = &run->input;
  r2_body ignored = read_body(run);
  int bits = read_byte(input);
  r2_filter filter = {bits & 1 ? 3 : ~(uint64_t)0, &ignored, bits >> 1 & 1, bits & 4, bits & 8};
  Vec from = read_vec(input, 5), to = read_vec(input, 5);
  r2_shape *shape = read_shape(input);
  r2_status status = bits & 16 ? cast(run, shape, from, to, &filter) : search(run, shape, from, to, &filter);
  r2_shape_release(shape);
  return status;
}

static void check_circle(void *run, Vec center, double radius, double angle, r2_style style, r2_collider collider) {
  (void)style, (void)collider;
  DEMAND(run, vec_is_finite(center) && isfinite(radius) && isfinite(angle));
}

static void check_polygon(void *run, const Vec *points, int count, double rounding, r2_style style,
                          r2_collider collider) {
  (void)style, (void)collider;
  for (int i = 0; i < count; i++) DEMAND(run, vec_is_finite(points[i]) && isfinite(rounding));
}

static void check_line(void *run, Vec from, Vec to, r2_style style, r2_collider collider) {
  (void)style, (void)collider;
  DEMAND(run, vec_is_finite(from) && vec_is_finite(to));
}

r2_status inspect(Run *run) {
  r2_body body = read_body(run);
  r2_draw_def all = {.joints = true, .contacts = true, .aabbs = true, .centers = true};
  TRY(r2_world_draw(run->world, &(r2_drawer){check_circle, check_polygon, check_line, run}, &all));
  const r2_contact *contacts;
  int count;
  TRY(r2_body_contacts(body, NULL, &contacts, &count));
  for (int i = 0; i < count; i++)
    DEMAND(run, vec_is_finite(contacts[i].point) && vec_is_finite(contacts[i].normal) && contacts[i].impulse >= 0);
  r2_pose pose;
  TRY(r2_body_interpolated(body, &pose));
  DEMAND(run, vec_is_finite(pose.position) && isfinite(pose.angle));
  return R2_OK;
}
