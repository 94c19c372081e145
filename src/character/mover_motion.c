/* Sliding, climbing, stepping and snapping. A move is taken in strides, short enough that the ground cannot turn away
   within one, so that the way taken hardly depends on the frame rate. */
#include "character/mover.h"
#include "character/tethers.h"

/* Segments in a row that get nowhere: a corner. Each of its two faces gets a second try, squeezing, since the first may
   have been a seam, or the mouth of a passage with no room for the skin. */
enum { FACES_OF_A_CORNER = 2, MAX_STALLS = 2 * FACES_OF_A_CORNER };

/* Of a stride that a tether does not allow. */
enum { MAX_HALVINGS = 6 };

/* A fall that is this nearly along a taut tether gets nowhere. Otherwise one who hangs would never be quite
   still, and would keep awake whatever holds the tether. */
#define RESTING_SINE 0.01

static void move_by(Mover *mover, Vec motion, double fraction) {
  r2i_mover_go_to(mover, vec_add_scaled(mover_position(mover), motion, fraction));
}

/* A floor takes up all of the fall, so that nothing creeps down it. */
static Vec along_floor(const Mover *mover, Vec motion, Vec normal) {
  double across = vec_dot(motion, vec_right(mover->up));
  return vec_scale(vec_right(normal), across / max_d(rise_of(mover, normal), 1.0 / MAX_CLIMB));
}

/* Pressing against a slope that is too steep neither lifts the mover nor holds it up. */
static Vec along_wall(const Mover *mover, Vec motion, Vec normal) {
  double rise = rise_of(mover, motion);
  bool presses = rise_of(mover, normal) > 0 && vec_dot(level_part(mover, motion), normal) < 0;
  if (presses && rise <= 0) motion = vec_scale(mover->up, rise);
  Vec tangent = vec_right(normal), way = vec_scale(tangent, vec_dot(motion, tangent));
  return presses && rise > 0 && rise_of(mover, way) > rise ? vec_scale(way, rise / rise_of(mover, way)) : way;
}

static Vec deflected(const Mover *mover, Vec motion, const MoverHit *hit) {
  if (vec_dot(motion, hit->normal) >= 0) return motion;
  return hit->kind == SURFACE_GROUND ? along_floor(mover, motion, hit->normal) : along_wall(mover, motion, hit->normal);
}

static bool is_negligible(const Mover *mover, double length) { return length <= 1e-6 * mover->skin; }

void r2i_slide(Mover *mover, Vec motion, MoveResult *met) {
  Vec way = motion;
  for (int segment = 0, stalls = 0; segment < MAX_SLIDES && stalls < MAX_STALLS && (way.x != 0 || way.y != 0);
       segment++) {
    MoverHit hit;
    mover->squeezes = stalls >= FACES_OF_A_CORNER;
    bool is_stopped = r2i_cast_mover(mover, way, mover->skin, &hit);
    mover->squeezes = false;
    if (!is_stopped) {
      move_by(mover, way, 1);
      return;
    }
    move_by(mover, way, hit.measure);
    r2i_note_encounter(mover, &hit);
    met->hits[hit.kind] = hit;
    stalls = hit.measure > 0 ? 1 : stalls + 1;
    motion = vec_scale(motion, 1 - hit.measure);
    way = deflected(mover, motion, &hit);
    if (is_negligible(mover, taxicab_length(way))) return;
  }
}

bool r2i_advance(Mover *mover, Vec motion, MoverHit *hit) {
  bool is_stopped = r2i_cast_mover(mover, motion, mover->skin, hit);
  move_by(mover, motion, is_stopped ? hit->measure : 1);
  return is_stopped;
}

bool r2i_settle(Mover *mover, double reach) {
  Vec down = vec_scale(mover->up, -(reach + mover->lip));
  MoverHit floor;
  if (!r2i_cast_mover(mover, down, mover->skin, &floor) || floor.kind != SURFACE_GROUND) return false;
  move_by(mover, down, floor.measure);
  r2i_note_encounter(mover, &floor);
  return true;
}

/* Even without a step_height it clears what is no more than an uneven seam. */
bool r2i_step_up(Mover *mover, Vec across, Vec normal) {
  double height = max_d(mover->character->step_height, 2 * mover->lip), length = vec_length(across);
  Mover trial = trial_of(mover);
  Vec start = mover_position(mover), stops[3];
  MoverHit hit;
  r2i_advance(&trial, vec_scale(mover->up, height + mover->skin), &hit);
  stops[0] = mover_position(&trial);
  /* Any less, and the foot would find only a lip to land on, or a face that leans back but is too steep to climb. */
  double rise = rise_of(mover, normal), lean = rise > 0 && rise <= 1.0 / MAX_CLIMB ? rise : 0;
  r2i_advance(&trial, vec_scale(across, max_d(1, (2 * mover->lip + lean * height) / length)), &hit);
  stops[1] = mover_position(&trial);
  if (!r2i_advance(&trial, vec_sub(start, stops[0]), &hit) || hit.kind != SURFACE_GROUND) return false;
  stops[2] = mover_position(&trial);
  if (is_negligible(mover, rise_of(mover, vec_sub(stops[2], start))) ||
      is_negligible(mover, vec_dot(vec_sub(stops[2], start), across) / length) ||
      rise_of(mover, vec_sub(hit.point, start)) + mover->foot > height + mover->skin)
    return false;
  for (int i = 0; i < COUNT_OF(stops); i++) r2i_mover_go_to(mover, stops[i]);
  r2i_note_encounter(mover, &hit);
  return true;
}

static bool is_upward(const Mover *mover, Vec motion) { return rise_of(mover, motion) > 1e-9 * taxicab_length(motion); }

/* A wall or a ceiling counts only if it has taken something from the motion: along its normal, or across, as a ceiling
   does from one who walks up a ramp into it. */
static void keep_if_blocking(const Mover *mover, Vec lost, bool has_lost_way, const MoverHit *hit, MoveResult *around) {
  if (hit->obstacle.collider && (has_lost_way || !is_negligible(mover, -vec_dot(lost, hit->normal))))
    around->hits[hit->kind] = *hit;
}

/* Returns whether it is on the ground afterwards. */
static bool take_stride(Mover *mover, Vec motion, bool on_ground, MoveResult *around) {
  Vec start = mover_position(mover);
  MoveResult met = {0};
  r2i_slide(mover, motion, &met);
  bool upward = is_upward(mover, motion);
  on_ground = met.hits[SURFACE_GROUND].obstacle.collider || (on_ground && !upward);
  Vec lost = vec_sub(motion, vec_sub(mover_position(mover), start)), across = level_part(mover, lost);
  bool has_lost_way = vec_dot(across, motion) > 0 && !is_negligible(mover, taxicab_length(across));
  const MoverHit *wall = &met.hits[SURFACE_WALL];
  if (on_ground && !upward && has_lost_way && wall->obstacle.collider && r2i_step_up(mover, across, wall->normal)) {
    /* On a slope, a step up can gain a little and still meet the wall. */
    lost = vec_sub(motion, vec_sub(mover_position(mover), start));
    if (vec_dot(lost, vec_unit(across)) > mover->skin) around->hits[SURFACE_WALL] = *wall;
    return true;
  }
  has_lost_way |= upward && !is_negligible(mover, rise_of(mover, lost));
  keep_if_blocking(mover, lost, has_lost_way, wall, around);
  keep_if_blocking(mover, lost, has_lost_way, &met.hits[SURFACE_CEILING], around);
  if (!on_ground || upward) return on_ground;
  /* What a slope has lifted it by must not launch it from the top. */
  double lifted = max_d(0, rise_of(mover, vec_sub(mover_position(mover), start)));
  return r2i_settle(mover, mover->character->snap + lifted);
}

static int stride_count(const Mover *mover, Vec motion) {
  Vec size = vec_sub(mover->solid.shape->bounds.max, mover->solid.shape->bounds.min);
  double longest = min_d(size.x, size.y) / 2, stride = longest, snap = mover->character->snap;
  if (!is_top_down(mover) && snap > 0)
    stride = clamp_d(snap * mover->slope.cos / max_d(mover->slope.sin, mover->slope.cos), longest / 16, longest);
  double strides = max_d(vec_length(level_part(mover, motion)) / stride, vec_length(motion) / longest);
  return strides < MAX_STRIDES ? (int)strides + 1 : MAX_STRIDES;
}

/* Two steep faces may hold it up between them. That is ground as well, or it could never jump out. */
static bool is_wedged(const Mover *mover, const MoveResult *around, MoverHit *ground) {
  if (!around->hits[SURFACE_WALL].obstacle.collider || is_top_down(mover)) return false;
  Mover trial = trial_of(mover);
  Vec down = vec_scale(mover->up, -8 * mover->lip);
  MoverHit below;
  if (!r2i_cast_mover(mover, down, mover->skin, &below)) return false;
  r2i_slide(&trial, down, &(MoveResult){0});
  if (rise_of(mover, vec_sub(mover_position(mover), mover_position(&trial))) > mover->skin / 16) return false;
  *ground = below;
  return true;
}

void r2i_walk(Mover *mover, Vec motion) {
  int strides = stride_count(mover, motion);
  bool on_ground = true;
  for (int i = 0; i < strides; i++)
    on_ground = take_stride(mover, vec(motion.x / strides, motion.y / strides), on_ground, &(MoveResult){0});
}

/* The stride is bent to keep within the tethers. A floor or a wall may bend it back, so it is tried first, and halved
   until it fits. */
static Vec tethered_stride(const Mover *mover, Vec stride, bool on_ground) {
  const Body *body = mover_body(mover);
  Vec start = mover_position(mover);
  double allowed = max_d(r2i_tether_excess(mover->world, body, start), mover->skin) * (1 + 1e-6);
  double slight = min_d(RESTING_SINE * vec_length(stride), mover->skin);
  bool only_falls = vec_length(level_part(mover, stride)) < slight;
  stride = r2i_tethered_motion(mover->world, body, start, stride);
  if (only_falls && vec_length(stride) < slight) return vec(0, 0);
  for (int i = 0; i < MAX_HALVINGS; i++) {
    Mover trial = trial_of(mover);
    take_stride(&trial, stride, on_ground, &(MoveResult){0});
    if (r2i_tether_excess(mover->world, body, mover_position(&trial)) <= allowed) return stride;
    stride = r2i_tethered_motion(mover->world, body, start, vec_scale(stride, 0.5));
  }
  return vec(0, 0);
}

MoveResult r2i_mover_move(Mover *mover, Vec motion) {
  MoveResult around = {.crusher = r2i_leave_overlap(mover, false)};
  MoverHit *ground = &around.hits[SURFACE_GROUND], pending;
  bool must_wait = r2i_find_pending_impact(mover, motion, &pending);
  if (must_wait) {
    Vec away = pending.kind == SURFACE_GROUND ? mover->up : pending.normal;
    motion = vec_add_scaled(motion, away, -vec_dot(motion, away));
    around.hits[pending.kind] = pending;
  }
  bool upward = is_upward(mover, motion), on_ground = !upward && r2i_find_ground(mover, ground);
  if (on_ground) r2i_note_encounter(mover, ground);
  bool has_tethers = r2i_next_tether(mover->world, mover_body(mover), mover_position(mover), &(Tether){0});
  int strides = stride_count(mover, motion);
  Vec stride = vec(motion.x / strides, motion.y / strides);
  for (int i = 0; i < strides; i++) {
    Vec start = mover_position(mover), way = has_tethers ? tethered_stride(mover, stride, on_ground) : stride;
    if (has_tethers && vec_equal(way, vec(0, 0))) break;
    on_ground = take_stride(mover, way, on_ground, &around);
    if (vec_equal(start, mover_position(mover))) break;
    around.crusher = r2i_leave_overlap(mover, false);
  }
  *ground = (MoverHit){0};
  if ((on_ground || !upward) && (r2i_find_ground(mover, ground) || is_wedged(mover, &around, ground)))
    r2i_note_encounter(mover, ground);
  else if (must_wait && pending.kind == SURFACE_GROUND)
    *ground = pending;
  return around;
}
