/* Graph colouring, as in Box2D. Constraints of one colour share no dynamic body, so they can be solved in any order, or
   all at once. A constraint keeps its colour while it lasts. One that finds no colour free gets OVERFLOW_COLOR; those
   are solved one after another, in an order that their ids fix. */
#pragma once

#include "model/world.h"

enum { COLOR_COUNT = 32, OVERFLOW_COLOR = COLOR_COUNT, NO_COLOR };

/* The set of colours that a body's constraints use; NULL unless it is dynamic, since only then can they conflict. */
static inline uint32_t *colors_of(const r2_world *world, int body) {
  return body != NONE && is_dynamic(body_at(world, body)) ? &body_at(world, body)->colors : NULL;
}

/* Constraints against static and kinematic bodies take the highest free colour. They are then solved last, so what
   error is left does not push a body into the ground. */
static inline uint8_t take_color(r2_world *world, const int bodies[2]) {
  uint32_t *a = colors_of(world, bodies[0]), *b = colors_of(world, bodies[1]);
  uint32_t unused = ~((a ? *a : 0) | (b ? *b : 0));
  world->graph_changed = true;
  if (!unused) return OVERFLOW_COLOR;
  int color = a && b ? lowest_bit(unused) : highest_bit(unused);
  if (a) *a |= 1U << color;
  if (b) *b |= 1U << color;
  return (uint8_t)color;
}

static inline void give_back_color(r2_world *world, const int bodies[2], uint8_t *color) {
  for (int side = 0; side < 2 && *color < COLOR_COUNT; side++) {
    uint32_t *colors = colors_of(world, bodies[side]);
    if (colors) *colors &= ~(1U << *color);
  }
  *color = NO_COLOR;
  world->graph_changed = true;
}
