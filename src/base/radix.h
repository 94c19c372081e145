/* A radix sort for the inner loops that order boxes: a short key and an index, packed in one word. */
#pragma once

#include <stdint.h>

typedef uint64_t Keyed;

static inline Keyed keyed(uint32_t key, int index) { return (uint64_t)key << 32 | (uint32_t)index; }
static inline uint32_t key_of(Keyed entry) { return (uint32_t)(entry >> 32); }
static inline int index_of(Keyed entry) { return (int)(uint32_t)entry; }

/* Stable, by keys below 2^key_bits. `spare` has room for `count` entries. */
void r2i_radix_sort(Keyed *entries, Keyed *spare, int count, int key_bits);
