/* Sliding, climbing, stepping and snapping. A move is taken in strides, short enough that the ground cannot turn away
   within one, so that the way taken hardly depends on the frame rate. */
#include "character/walker.h"

/* A slope costs none of the way across until it is this many times as long, at about 80 degrees. */
#define LONGEST_CLIMB 6
/* Legs in a row that get nowhere: a corner. Each of its two faces gets a second try, squeezing, since the first may
   have been a join, or the mouth of a passage with no room for the skin. */
enum { FACES_OF_A_CORNER = 2, MOST_STALLS = 2 * FACES_OF_A_CORNER };

static double rise_of(const Walker *walker, Vec motion) { return vec_dot(motion, walker->up); }
static Vec level_part(const Walker *walker, Vec motion) {
  return vec_add_scaled(motion, walker->up, -rise_of(walker, motion));
}
static void walk_by(Walker *walker, Vec motion, double fraction) {
  r2i_walk_to(walker, vec_add_scaled(walker_position(walker), motion, fraction));
}

/* A floor takes up all of the fall, so that nothing creeps down it. */
static Vec along_floor(const Walker *walker, Vec motion, Vec normal) {
  double across = vec_dot(motion, vec_right(walker->up));
  return vec_scale(vec_right(normal), across / max_d(rise_of(walker, normal), 1.0 / LONGEST_CLIMB));
}

/* Pressing against a slope that is too steep neither lifts the walker nor holds it up. */
static Vec along_wall(const Walker *walker, Vec motion, Vec normal) {
  double rise = rise_of(walker, motion);
  bool presses = rise_of(walker, normal) > 0 && vec_dot(level_part(walker, motion), normal) < 0;
  if (presses && rise <= 0) motion = vec_scale(walker->up, rise);
  Vec tangent = vec_right(normal), way = vec_scale(tangent, vec_dot(motion, tangent));
  return presses && rise > 0 && rise_of(walker, way) > rise ? vec_scale(way, rise / rise_of(walker, way)) : way;
}

static Vec deflected(const Walker *walker, Vec motion, const Bump *bump) {
  if (vec_dot(motion, bump->normal) >= 0) return motion;
  return bump->kind == SURFACE_GROUND ? along_floor(walker, motion, bump->normal)
                                      : along_wall(walker, motion, bump->normal);
}

static bool is_negligible(const Walker *walker, double length) { return length <= 1e-6 * walker->skin; }

void r2i_slide(Walker *walker, Vec motion, Surroundings *met) {
  Vec way = motion;
  for (int leg = 0, stalls = 0; leg < MOST_LEGS && stalls < MOST_STALLS && (way.x != 0 || way.y != 0); leg++) {
    Bump bump;
    walker->squeezes = stalls >= FACES_OF_A_CORNER;
    bool is_stopped = r2i_cast_walker(walker, way, walker->skin, &bump);
    walker->squeezes = false;
    if (!is_stopped) {
      walk_by(walker, way, 1);
      return;
    }
    walk_by(walker, way, bump.measure);
    r2i_note_encounter(walker, &bump);
    met->bumps[bump.kind] = bump;
    stalls = bump.measure > 0 ? 1 : stalls + 1;
    motion = vec_scale(motion, 1 - bump.measure);
    way = deflected(walker, motion, &bump);
    if (is_negligible(walker, taxicab_length(way))) return;
  }
}

/* Goes as far as it can. Returns whether it was stopped. */
static bool advance(Walker *walker, Vec motion, Bump *bump) {
  bool is_stopped = r2i_cast_walker(walker, motion, walker->skin, bump);
  walk_by(walker, motion, is_stopped ? bump->measure : 1);
  return is_stopped;
}

bool r2i_settle(Walker *walker, double reach) {
  Vec down = vec_scale(walker->up, -(reach + walker->lip));
  Bump floor;
  if (!r2i_cast_walker(walker, down, walker->skin, &floor) || floor.kind != SURFACE_GROUND) return false;
  walk_by(walker, down, floor.measure);
  r2i_note_encounter(walker, &floor);
  return true;
}

/* Up, across and down. Even without a step_height it clears what is no more than an uneven join. */
static bool step_up(Walker *walker, Vec across) {
  double height = max_d(walker->character->step_height, 2 * walker->lip), length = vec_length(across);
  Walker scout = scout_of(walker);
  Vec start = walker_position(walker), stops[3];
  Bump bump;
  advance(&scout, vec_scale(walker->up, height + walker->skin), &bump);
  stops[0] = walker_position(&scout);
  /* Any less, and the foot would find only a lip to land on. */
  advance(&scout, vec_scale(across, max_d(1, 2 * walker->lip / length)), &bump);
  stops[1] = walker_position(&scout);
  if (!advance(&scout, vec_sub(start, stops[0]), &bump) || bump.kind != SURFACE_GROUND) return false;
  stops[2] = walker_position(&scout);
  if (is_negligible(walker, rise_of(walker, vec_sub(stops[2], start))) ||
      is_negligible(walker, vec_dot(vec_sub(stops[2], start), across) / length) ||
      rise_of(walker, vec_sub(bump.point, start)) + walker->foot > height + walker->skin)
    return false;
  for (int i = 0; i < COUNT_OF(stops); i++) r2i_walk_to(walker, stops[i]);
  r2i_note_encounter(walker, &bump);
  return true;
}

static bool is_upward(const Walker *walker, Vec motion) {
  return rise_of(walker, motion) > 1e-9 * taxicab_length(motion);
}

/* A wall or a ceiling counts only if it has taken something from the motion. */
static void keep_if_blocking(const Walker *walker, Vec lost, const Bump *bump, Surroundings *around) {
  if (bump->obstacle.collider && !is_negligible(walker, -vec_dot(lost, bump->normal)))
    around->bumps[bump->kind] = *bump;
}

/* Returns whether it is on the ground afterwards. */
static bool take_stride(Walker *walker, Vec motion, bool on_ground, Surroundings *around) {
  Vec start = walker_position(walker);
  Surroundings met = {0};
  r2i_slide(walker, motion, &met);
  bool upward = is_upward(walker, motion);
  on_ground = met.bumps[SURFACE_GROUND].obstacle.collider || (on_ground && !upward);
  Vec lost = vec_sub(motion, vec_sub(walker_position(walker), start)), across = level_part(walker, lost);
  bool is_blocked = met.bumps[SURFACE_WALL].obstacle.collider && vec_dot(across, motion) > 0 &&
                    !is_negligible(walker, taxicab_length(across));
  if (on_ground && !upward && is_blocked && step_up(walker, across)) return true;
  keep_if_blocking(walker, lost, &met.bumps[SURFACE_WALL], around);
  keep_if_blocking(walker, lost, &met.bumps[SURFACE_CEILING], around);
  if (!on_ground || upward) return on_ground;
  /* What a slope has lifted it by must not launch it from the top. */
  double lifted = max_d(0, rise_of(walker, vec_sub(walker_position(walker), start)));
  return r2i_settle(walker, walker->character->snap + lifted);
}

static int stride_count(const Walker *walker, Vec motion) {
  Vec size = vec_sub(walker->solid.shape->bounds.max, walker->solid.shape->bounds.min);
  double longest = min_d(size.x, size.y) / 2, stride = longest, snap = walker->character->snap;
  if (!is_top_down(walker) && snap > 0)
    stride = clamp_d(snap * walker->slope.cos / max_d(walker->slope.sin, walker->slope.cos), longest / 16, longest);
  double strides = max_d(vec_length(level_part(walker, motion)) / stride, vec_length(motion) / longest);
  return strides < MOST_STRIDES ? (int)strides + 1 : MOST_STRIDES;
}

/* Two steep faces may hold it up between them. That is ground as well, or it could never jump out. */
static bool is_wedged(const Walker *walker, const Surroundings *around, Bump *ground) {
  if (!around->bumps[SURFACE_WALL].obstacle.collider || is_top_down(walker)) return false;
  Walker scout = scout_of(walker);
  Vec down = vec_scale(walker->up, -8 * walker->lip);
  Bump below;
  if (!r2i_cast_walker(walker, down, walker->skin, &below)) return false;
  r2i_slide(&scout, down, &(Surroundings){0});
  if (rise_of(walker, vec_sub(walker_position(walker), walker_position(&scout))) > walker->skin / 16) return false;
  *ground = below;
  return true;
}

Surroundings r2i_walk(Walker *walker, Vec motion) {
  Surroundings around = {.crusher = r2i_leave_overlap(walker)};
  Bump *ground = &around.bumps[SURFACE_GROUND];
  bool upward = is_upward(walker, motion), on_ground = !upward && r2i_find_ground(walker, ground);
  if (on_ground) r2i_note_encounter(walker, ground);
  int strides = stride_count(walker, motion);
  Vec stride = vec(motion.x / strides, motion.y / strides);
  for (int i = 0; i < strides; i++) {
    Vec start = walker_position(walker);
    on_ground = take_stride(walker, stride, on_ground, &around);
    if (vec_equal(start, walker_position(walker))) break;
    around.crusher = r2i_leave_overlap(walker);
  }
  *ground = (Bump){0};
  if ((on_ground || !upward) && (r2i_find_ground(walker, ground) || is_wedged(walker, &around, ground)))
    r2i_note_encounter(walker, ground);
  return around;
}
