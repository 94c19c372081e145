/* The clock and page sizes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Monotonic. Only statistics read it. */
double r2i_milliseconds(void);

/* Asks Linux to back a large block with huge pages. In a very large world, the page faults of first touching its memory
   in small pages cost about as much as a step. */
void r2i_prefer_huge_pages(void *block, size_t size);
