/* The data that kernels work on. It is the same for every back end, so code outside kernels can lay it out. */
#pragma once

#include <stdalign.h>

enum { LANES = 8 };

/* One number for each lane. */
typedef struct Lanes {
  alignas(32) float lane[LANES];
} Lanes;
