/* Seeded sets of boxes that are hard on a tree or a pair finder, and what else their tests share. */
#pragma once

#include "base/cpu.h"
#include "base/memory.h"
#include "base/vec.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* SplitMix64. */
static inline uint64_t next_bits(uint64_t *seed) {
  uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline int next_below(uint64_t *seed, int limit) { return (int)(next_bits(seed) % (uint64_t)limit); }

static inline double next_between(uint64_t *seed, double low, double high) {
  return low + (high - low) * (double)(next_bits(seed) >> 11) * 0x1p-53;
}

typedef enum Layout {
  SCATTERED,
  TILES,
  ONE_ROW,
  ONE_COLUMN,
  FEW_GIANTS,
  MANY_GIANTS,
  EVERY_SIZE,
  LONG_AND_THIN,
  CLUSTERS_ACROSS,
  CLUSTERS_UP,
  AT_THE_EDGE_OF_SPACE,
  EVER_FARTHER,
  POINTS_AND_LINES,
  SOME_EMPTY,
  IDENTICAL,
  LAYOUT_COUNT
} Layout;

static inline Box box_at(double x, double y, double width, double height) {
  return (Box){(float)x, (float)y, (float)(x + width), (float)(y + height)};
}

/* Box `i` of `count`. */
static inline Box layout_box(Layout layout, int i, int count, uint64_t *seed) {
  int columns = (int)sqrt(count) + 1, row = i / columns;
  double side = 1.5 * columns, x = next_between(seed, -side, side), y = next_between(seed, -side, side);
  double width = next_between(seed, 0.5, 1.5), height = next_between(seed, 0.5, 1.5);
  double scale = ldexp(1, next_below(seed, 12) - 10);
  switch (layout) {
  case TILES: return box_at(i % columns, row, 1, 1);
  case ONE_ROW: return box_at(i, 0, width, height);
  case ONE_COLUMN: return box_at(0, -i, width, height);
  case FEW_GIANTS: return i % (count / 5 + 1) ? box_at(x, y, width, height) : box_at(x, y, 1000, 1000);
  case MANY_GIANTS: return i % 8 ? box_at(x, y, width / 200, height / 200) : box_at(x, y, 5 * width, 5 * height);
  case EVERY_SIZE: return box_at(x / 2, y / 2, width * scale, height * scale);
  case LONG_AND_THIN: return i % 2 ? box_at(x, y, 20, 0.02) : box_at(x, y, 0.02, 20);
  case CLUSTERS_ACROSS: return box_at(x + i % 3 * 1e7, y, width, height);
  case CLUSTERS_UP: return box_at(x, y - i % 3 * 1e7, width, height);
  case AT_THE_EDGE_OF_SPACE:
    return i % 4 ? box_at(x, y, width, height) : box_at(1e12 + x * 1e5, y * 1e5 - 1e12, 1e5, 1e5);
  case EVER_FARTHER: return box_at(ldexp(width, i % 70 - 30), ldexp(height, i % 70 - 30), scale * 1e-9, scale * 1e-9);
  case POINTS_AND_LINES: return box_at(floor(x / 2), floor(y / 2), i % 3 == 0, i % 5 == 0);
  case SOME_EMPTY: return i % 3 ? box_at(x, y, width, height) : EMPTY_BOX;
  case IDENTICAL: return box_at(3, 4, 1, 1);
  default: return box_at(x, y, width, height);
  }
}

#define FOR_EACH_BACKEND(backend) for (Backend backend = BACKEND_SCALAR; (backend) <= r2i_backend(); (backend)++)

static inline void *allocate_from_ration(void *context, size_t size) {
  int *ration = context;
  if (*ration == 0) return NULL;
  --*ration;
  return malloc(size);
}

static inline void release_to_ration(void *context, void *block, size_t size) {
  (void)context, (void)size;
  free(block);
}

/* Allocates while `ration` lasts. */
static inline Memory rationed_memory(int *ration) {
  return (Memory){.allocator = {.allocate = allocate_from_ration, .release = release_to_ration, .context = ration}};
}
