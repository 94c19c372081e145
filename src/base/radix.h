/* A radix sort for the inner loops that order boxes: a short key and an index, packed in one word. */
#pragma once

#include <stdint.h>
#include <string.h>

/* An integer that sorts as the float does, with -0 just below +0. */
static inline uint32_t float_sort_key(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 31 ? ~bits : bits | 1U << 31;
}

typedef uint64_t Keyed;

static inline Keyed keyed(uint32_t key, int index) { return (uint64_t)key << 32 | (uint32_t)index; }
static inline uint32_t key_of(Keyed entry) { return (uint32_t)(entry >> 32); }
static inline int index_of(Keyed entry) { return (int)(uint32_t)entry; }

/* Stable, by keys below 2^key_bits. `spare` has room for `count` entries. */
void r2i_radix_sort(Keyed *entries, Keyed *spare, int count, int key_bits);
