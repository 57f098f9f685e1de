/* Runs each case on the same inputs, and prints a hash of what it wrote. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern const struct {
  const char *name;
  void (*run)(void *in, void *out);
} cases[];

static uint64_t state;

static uint64_t next(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 29;
}

/* Boundaries of integers, floats and doubles. */
static const uint64_t edges[] = {
    0, 1, -1, 2, 0x7f, 0x80, 0x8000, 0x7fffffff, 0x80000000, INT64_MAX, 1ull << 63,
    0x7f800000, 0xff800000, 0x7fc00000, 0x3fc00000, 0xc2f60000, 0x4f000000, 0x5f000001,
    0x7ffull << 52, 0xfffull << 52, 0x7ff8ull << 48, 0x3ff8ull << 48, 0xc05eull << 48, 0x43e1ull << 48, 0x41eull << 52,
};

int main(void) {
  for (int c = 0; cases[c].name; c++) {
    uint64_t hash = state = 0;
    for (int round = 0; round < 400; round++) {
      _Alignas(64) uint64_t in[3][8], out[8] = {0};
      for (int i = 0; i < 3; i++)
        for (int j = 0; j < 8; j++) {
          uint64_t n = next();
          in[i][j] = round % 4 == 0 ? n : j > 0 && round % 4 == 1 ? -(round / 4 % 2) : edges[n % (sizeof edges / 8)];
        }
      if (round % 7 == 0) memcpy(in[1], in[0], round % 2 ? 8 : sizeof in[0]);
      cases[c].run(in, out);
      for (int j = 0; j < 8; j++) hash = (hash ^ hash >> 31 ^ out[j]) * 0x9e3779b97f4a7c15u;
    }
    printf("%016llx %s\n", (unsigned long long)hash, cases[c].name);
  }
}
