#include "shape/orientation.h"

/* Shewchuk's expansion: an exact sum of doubles whose bits do not overlap, smallest first. */
typedef struct Expansion {
  double parts[12];
  int count;
} Expansion;

/* Knuth's two-sum, carried through the parts. */
static void add(Expansion *sum, double value) {
  int kept = 0;
  for (int i = 0; i < sum->count; i++) {
    double part = sum->parts[i], total = value + part, part_taken = total - value;
    double lost = (value - (total - part_taken)) + (part - part_taken);
    if (lost != 0) sum->parts[kept++] = lost;
    value = total;
  }
  if (value != 0) sum->parts[kept++] = value;
  sum->count = kept;
}

/* Veltkamp's split: the upper 26 bits. */
static double upper_half(double value) {
  double spread = value * (0x1p27 + 1);
  return spread - (spread - value);
}

/* Dekker's two-product. */
static void add_product(Expansion *sum, double a, double b) {
  double a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b), b_low = b - b_high, product = a * b;
  add(sum, a_low * b_low - (((product - a_high * b_high) - a_low * b_high) - a_high * b_low));
  add(sum, product);
}

static void add_cross(Expansion *sum, Vec a, Vec b) {
  add_product(sum, a.x, b.y);
  add_product(sum, -a.y, b.x);
}

double r2i_accurate_cross(Vec a, Vec b, Vec c) {
  Expansion sum = {{0}, 0};
  add_cross(&sum, a, b);
  add_cross(&sum, b, c);
  add_cross(&sum, c, a);
  double total = 0;
  for (int i = 0; i < sum.count; i++) total += sum.parts[i];
  return total;
}
