/* Values from bytes. Most lie on a coarse grid, so that things touch, tie and line up. No two reads share an
   expression, since C leaves their order open. */
#include "fuzz/api_driver.h"

int read_byte(Input *input) { return input->place < input->size ? input->bytes[input->place++] : 0; }
int read_below(Input *input, int limit) { return read_byte(input) % limit; }
bool read_rarely(Input *input, int times) { return read_below(input, times) == times - 1; }

double read_number(Input *input, double low, double high) {
  static const double extremes[] = {0,   5e-324, 1e-160, 1e-40, 1e-24, 1e-15, 1e-9, 2e-6, 1e-4, 1e-3, 0.01,     60,
                                    1e3, 1e5,    1e6,    5e8,   1e9,   9e11,  1e12, 1e18, 1e24, 1e38, INFINITY, NAN};
  int byte = read_byte(input);
  if (byte < 256 - input->wildness) return low + (high - low) * (byte % 33) / 32 * (byte < 165 ? 1 : 0.997);
  int choice = read_byte(input);
  return extremes[choice % COUNT_OF(extremes)] * (choice >= (low < 0 ? 128 : 240) ? -1 : 1);
}

Vec read_vec(Input *input, double reach) {
  double x = read_number(input, -reach, reach);
  return vec(x, read_number(input, -reach, reach));
}

r2_shape *read_shape(Input *input) {
  static const r2_shape_type types[] = {R2_BOX,     R2_BOX,     R2_BOX,     R2_CIRCLE, R2_CIRCLE, R2_HULL,
                                        R2_CAPSULE, R2_SEGMENT, R2_OUTLINE, R2_CHAIN,  R2_TILES,  R2_TILES};
  static const Vec cup[] = {{-1, -1}, {1, -1}, {1, 1}, {0.5, 1}, {0.5, -0.5}, {-0.5, -0.5}, {-0.5, 1}, {-1, 1}};
  r2_shape_def def = r2_default_shape_def(types[read_below(input, COUNT_OF(types))]);
  Vec points[COUNT_OF(cup)];
  /* Wide tiles have their cells at the border between two blocks. */
  enum { COLUMNS = 4, WIDE_COLUMNS = 34 };
  uint8_t cells[2 * WIDE_COLUMNS] = {0};
  int columns = def.type == R2_TILES && read_rarely(input, 2) ? WIDE_COLUMNS : COLUMNS;
  def.width = read_number(input, 0.25, 2.25);
  def.height = read_number(input, 0.25, 2.25);
  if (def.type != R2_BOX || read_rarely(input, 4)) def.radius = def.type == R2_BOX ? 0.1 : def.width / 2;
  def.start = vec(-def.height, 0);
  def.end = vec(def.height, 0);
  int bits = read_byte(input);
  bool is_cloud = def.type == R2_HULL || def.type == R2_CHAIN;
  for (int i = 0; i < COUNT_OF(cup); i++) {
    points[i] = is_cloud && i < 3 + bits % 6 ? read_vec(input, 2) : vec(cup[i].x * def.width, cup[i].y * def.height);
    cells[i / COLUMNS * columns + columns - COLUMNS + i % COLUMNS] = bits >> i & 1;
  }
  def.points = points;
  def.point_count = is_cloud ? 3 + bits % 6 : COUNT_OF(cup);
  def.loop = bits & 64;
  def.cells = cells;
  def.rows = 2;
  def.columns = columns;
  def.transform.position.x = (COLUMNS - columns) * def.width;
  if (read_rarely(input, 6)) def.transform.position = read_vec(input, 2);
  if (read_rarely(input, 8)) def.transform.scale = read_number(input, 0.05, 8);
  r2_shape *shape = NULL, *cell = def.type == R2_TILES && read_rarely(input, 2) ? read_shape(input) : NULL;
  def.kinds = &(r2_tile_kind){.value = 2, .shape = cell};
  def.kind_count = cell != NULL;
  r2_shape_create(&def, &shape, NULL);
  r2_shape_release(cell);
  return shape;
}

uint64_t read_id(Input *input, const Ids *ids) {
  int choice = read_byte(input);
  return ids->count == 0 ? 0 : ids->items[choice % min_i(ids->count, MAX_IDS)];
}

void note_id(Ids *ids, uint64_t id) { ids->items[ids->count++ % MAX_IDS] = id; }

r2_body read_body(Run *run) {
  return (r2_body){run->world, r2_world_body(run->world, read_id(&run->input, &run->bodies)).key};
}
