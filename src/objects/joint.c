/* A joint's life: making, changing, breaking and destroying it. */
#include "events/events.h"
#include "model/body.h"
#include "objects/colliders.h"
#include "objects/handles.h"
#include "objects/joints.h"
#include "solver/motors.h"

static bool is_dynamic_slot(const r2_world *world, int body) {
  return body != NONE && is_dynamic(body_at(world, body));
}

static void wake_bodies(r2_world *world, const int bodies[2]) {
  for (int side = 0; side < 2; side++)
    if (is_dynamic_slot(world, bodies[side])) r2i_wake(world, bodies[side]);
}

/* After a change to whether the two bodies may collide. Refiltering either dynamic one covers the pair, so it takes the
   one with fewer contacts. */
static void refilter(r2_world *world, const int bodies[2]) {
  if (bodies[0] == NONE) return;
  const Body *a = body_at(world, bodies[0]), *b = body_at(world, bodies[1]);
  bool takes_a = is_dynamic(a) && (!is_dynamic(b) || a->contact_count < b->contact_count);
  if (takes_a || is_dynamic(b)) r2i_refilter(world, bodies[!takes_a]);
}

/* ---- Making ---- */

static r2_status check_bodies(r2_world *world, const r2_joint_def *def) {
  if (def->a.world || def->a.key) TRY(r2i_check_body(world, "a", def->a));
  TRY(r2i_check_body(world, "b", def->b));
  if (def->a.key != def->b.key) return R2_OK;
  return FAIL(&world->error, R2_INVALID,
              "a and b are the same body, but a joint needs two: leave out a to join b to the world");
}

static bool can_be_geared(const Joint *joint) { return joint->type == R2_REVOLUTE || joint->type == R2_PRISMATIC; }

static r2_status check_geared_joint(r2_world *world, const char *name, r2_joint joint) {
  if (!joint.key) return FAIL(&world->error, R2_INVALID, "%s is missing, but a gear over joints needs two", name);
  if (joint.world != world)
    return FAIL(&world->error, R2_INVALID, "%s is of another world, but must be of this one", name);
  if (!r2_joint_valid(joint)) return FAIL(&world->error, R2_DESTROYED, "%s has been destroyed", name);
  const Joint *record = joint_at(world, slot_of_key(joint.key));
  if (can_be_geared(record)) return R2_OK;
  return FAIL(&world->error, R2_INVALID, "%s is %s, but must be a revolute or prismatic one", name,
              joint_title(record->type));
}

/* The body that the joint moves: its b, unless only its a is dynamic. */
static int moved_side(const r2_world *world, const Joint *joint) {
  return is_dynamic_slot(world, joint->bodies[1]) || !is_dynamic_slot(world, joint->bodies[0]);
}

/* Gives a gear over joints its two bodies, one from each. */
static r2_status find_geared_bodies(r2_world *world, const r2_joint_def *def, Joint *gear) {
  if (def->type != R2_GEAR)
    return FAIL(&world->error, R2_INVALID, "joint_a or joint_b is given, but only a gear has them");
  if (def->a.key || def->b.key)
    return FAIL(&world->error, R2_INVALID,
                "a or b is given, but a gear over joint_a and joint_b takes its bodies from those");
  TRY(check_geared_joint(world, "joint_a", def->joint_a));
  TRY(check_geared_joint(world, "joint_b", def->joint_b));
  gear->geared[0] = slot_of_key(def->joint_a.key);
  gear->geared[1] = slot_of_key(def->joint_b.key);
  const Joint *a = joint_at(world, gear->geared[0]), *b = joint_at(world, gear->geared[1]);
  for (int choice = 0; choice < 3 && a != b; choice++) {
    gear->bodies[0] = a->bodies[moved_side(world, a) ^ (choice == 1)];
    gear->bodies[1] = b->bodies[moved_side(world, b) ^ (choice == 2)];
    if (gear->bodies[0] != gear->bodies[1] && (choice == 0 || is_dynamic_slot(world, gear->bodies[choice - 1])))
      return R2_OK;
  }
  return FAIL(&world->error, R2_INVALID, "joint_a and joint_b move the same body, but a gear needs two");
}

r2_status r2i_check_geared_joints(r2_world *world, const Joint *gear) {
  if (gear->geared[0] == NONE && gear->geared[1] == NONE) return R2_OK;
  for (int side = 0; side < 2; side++) {
    const Joint *joint = gear->geared[side] == NONE ? NULL : joint_at(world, gear->geared[side]);
    int body = gear->bodies[side];
    if (gear->type != R2_GEAR || !joint || !can_be_geared(joint) || body == NONE ||
        (joint->bodies[0] != body && joint->bodies[1] != body))
      return FAIL(&world->error, R2_INVALID, "it must be a gear over two revolute or prismatic joints of its bodies");
  }
  return R2_OK;
}

r2_status r2i_reserve_joint(r2_world *world) {
  TRY(r2i_check_room(world, world->joints.live, "joints"));
  bool reserved = reserve_records(world, world->joints, world->joints.live + 1) &&
                  array_reserve(&world->memory, world->awake_joints, world->joints.live + 1);
  return reserved ? R2_OK : out_of_memory(&world->error);
}

r2_status r2_world_add_joint(r2_world *world, const r2_joint_def *def, r2_joint *joint) {
  IN_STANDARD_MODE(r2_world_add_joint(world, def, joint));
  if (!world) return R2_INVALID;
  TRY(check_given(&world->error, "def", def));
  Joint made = {.bodies = {def->a.key ? slot_of_key(def->a.key) : NONE, slot_of_key(def->b.key)},
                .type = (uint8_t)def->type,
                .geared = {NONE, NONE}};
  TRY(def->joint_a.key || def->joint_b.key ? find_geared_bodies(world, def, &made) : check_bodies(world, def));
  TRY(r2i_check_joint_def(&world->error, def, NULL));
  TRY(r2i_reserve_joint(world));
  int slot = pool_take(world->joints);
  Joint *record = joint_at(world, slot);
  *record = made;
  record->identity = r2i_new_identity(world, OBJECT_JOINT, slot, def->data);
  r2i_apply_joint_options(world, record, def, NULL);
  mark_joint_strained(world, record);
  record->strain = 2; /* its load is unknown, and one direct solve finds it at once */
  wake_bodies(world, record->bodies);
  r2i_link_joint(world, slot);
  for (int side = 0; side < 2; side++) r2i_skip_retrace(world, joint_end(world, record, side));
  if (!record->collide_connected) refilter(world, record->bodies);
  if (joint) *joint = joint_handle(world, slot);
  return R2_OK;
}

/* ---- Changing ---- */

r2_status r2_joint_options(r2_joint joint, r2_joint_def *options) {
  IN_STANDARD_MODE(r2_joint_options(joint, options));
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, options);
  *options = r2i_joint_options(joint.world, record);
  return R2_OK;
}

static bool is_same_body(r2_body a, r2_body b) { return a.world == b.world && a.key == b.key; }

static r2_status check_fixed_options(r2_error *error, const r2_joint_def *def, const r2_joint_def *old) {
  const char *changed = def->type != old->type                                                 ? "type"
                        : !is_same_body(def->a, old->a)                                        ? "a"
                        : !is_same_body(def->b, old->b)                                        ? "b"
                        : joint_has(old->type, JOINT_AXIS) && !vec_equal(def->axis, old->axis) ? "axis"
                        : def->joint_a.key != old->joint_a.key                                 ? "joint_a"
                        : def->joint_b.key != old->joint_b.key                                 ? "joint_b"
                                                                                               : NULL;
  return changed ? FAIL(error, R2_INVALID, "%s has been changed, but is fixed: make a new joint", changed) : R2_OK;
}

r2_status r2_joint_set_options(r2_joint joint, const r2_joint_def *options) {
  IN_STANDARD_MODE(r2_joint_set_options(joint, options));
  WITH_JOINT(record, joint);
  r2_world *world = joint.world;
  r2_joint_def old = r2i_joint_options(world, record);
  TRY(check_given(&world->error, "options", options));
  TRY(check_fixed_options(&world->error, options, &old));
  TRY(r2i_check_joint_def(&world->error, options, &old));
  r2i_apply_joint_options(world, record, options, &old);
  mark_joint_strained(world, record);
  if (options->parts != old.parts)
    world->graph_changed = true; /* a limit, motor or spring needs more rows in the solver's plan */
  wake_bodies(world, record->bodies);
  r2i_update_joint_rest(world, slot_of_key(joint.key));
  if (options->collide_connected != old.collide_connected || options->disabled != old.disabled)
    refilter(world, record->bodies);
  return R2_OK;
}

r2_status r2_joint_set_motor_speed(r2_joint joint, double speed) {
  IN_STANDARD_MODE(r2_joint_set_motor_speed(joint, speed));
  WITH_JOINT(record, joint);
  r2_error *error = &joint.world->error;
  TRY(check_number(error, "speed", speed));
  if (!(record->parts & R2_JOINT_MOTOR)) {
    if (joint_has(record->type, R2_JOINT_MOTOR))
      return FAIL(error, R2_INVALID, "the joint's motor is off, so it has no speed: give it one with set_motor first");
    return FAIL(error, R2_INVALID, "%s has no motor%s", joint_title(record->type),
                record->type == R2_MOTOR ? " speed: set its velocity or angular_velocity" : "");
  }
  record->motor.speed = speed;
  wake_bodies(joint.world, record->bodies);
  return R2_OK;
}

r2_status r2_joint_set_data(r2_joint joint, void *data) {
  WITH_JOINT(record, joint);
  record->identity.data = data;
  return R2_OK;
}

/* A winch that is at its greatest force slips, to where its bodies are. */
void r2i_wind_winches(r2_world *world, double dt) {
  for (int i = 0; world->has_had_winches && i < world->awake_joints.count; i++) {
    Joint *joint = joint_at(world, world->awake_joints.items[i]);
    if (!is_winch(joint)) continue;
    double distance = vec_length(joint_separation(world, joint));
    joint->length = wound_length(joint, dt);
    if (is_stalled(joint) && (motor_pushes(joint) || distance > joint->length)) joint->length = distance;
    joint->length = wound_length(joint, 0);
  }
}

/* ---- Ending ---- */

static void destroy_joint(r2_world *world, int slot) {
  const Joint *joint = joint_at(world, slot);
  const int bodies[2] = {joint->bodies[0], joint->bodies[1]};
  bool forbade_contact = !joint->collide_connected;
  wake_bodies(world, bodies);
  r2i_remove_joint(world, slot);
  if (forbade_contact) refilter(world, bodies);
}

static int gear_over(const r2_world *world, int slot) {
  for (int side = 0; side < 2; side++) {
    int body = joint_at(world, slot)->bodies[side];
    if (body == NONE) continue;
    FOR_EACH_JOINT(world, body_at(world, body), edge) {
      if (is_gear_over(joint_at(world, edge_owner(edge)), slot)) return edge_owner(edge);
    }
  }
  return NONE;
}

/* They are never the joint itself, so a walk along a list can go on from it. */
static void destroy_gears_over(r2_world *world, int slot) {
  if (!joint_at(world, slot)->may_have_gears) return;
  for (int gear; (gear = gear_over(world, slot)) != NONE;) destroy_joint(world, gear);
}

void r2i_destroy_gears_of(r2_world *world, const Body *body) {
  FOR_EACH_JOINT(world, body, edge) { destroy_gears_over(world, edge_owner(edge)); }
}

void r2_joint_destroy(r2_joint joint) {
  IN_STANDARD_MODE_GIVING_NOTHING(r2_joint_destroy(joint));
  if (!r2_joint_valid(joint)) return;
  destroy_gears_over(joint.world, slot_of_key(joint.key));
  destroy_joint(joint.world, slot_of_key(joint.key));
}

r2_status r2i_reserve_break_events(r2_world *world) {
  if (!world->has_had_breakable_joints) return R2_OK;
  int count = 0;
  for (int i = 0; i < world->awake_joints.count; i++)
    count += is_breakable(joint_at(world, world->awake_joints.items[i]));
  return r2i_reserve_events(world, count);
}

static bool is_overloaded(const Joint *joint) {
  return ((joint->parts & R2_JOINT_BREAK_FORCE) &&
          vec_length(vec(joint->reaction_x, joint->reaction_y)) > joint->break_force) ||
         ((joint->parts & R2_JOINT_BREAK_TORQUE) && fabsf(joint->reaction_torque) > joint->break_torque);
}

void r2i_break_joints(r2_world *world) {
  if (!world->has_had_breakable_joints) return;
  int first = world->events.all.count;
  for (int i = 0; i < world->awake_joints.count; i++) {
    int slot = world->awake_joints.items[i];
    const Joint *joint = joint_at(world, slot);
    if (!is_overloaded(joint)) continue;
    r2i_add_event(world, (Event){.ids = {joint->identity.id, joint->identity.id},
                                 .keys = {joint->identity.key, joint->identity.key},
                                 .time = 1,
                                 .kind = R2_BREAK});
  }
  /* Only now, since destroying one reorders the list, and may take a gear that has broken too. */
  for (int i = first; i < world->events.all.count; i++)
    r2_joint_destroy((r2_joint){world, world->events.all.items[i].keys[0]});
}
