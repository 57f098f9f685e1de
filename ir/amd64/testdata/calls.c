#include <complex.h>

#include "check.h"

typedef struct { int64_t n[10]; } Big;
typedef struct { int64_t a, b, c, d; } Four;
typedef struct { double x; int64_t n; } Mixed;
typedef float Float4 __attribute__((vector_size(16)));
typedef float Float2 __attribute__((vector_size(8)));

int64_t many(int8_t, uint16_t, int, int64_t, int64_t, __int128, int64_t, double, long double, Big);
Big big(int64_t);
Four demoted(int64_t);
Mixed mixed(int64_t, double);
long double complex conjugate(long double, long double);
__int128 square(__int128);
Float4 vector(Float2, Float4);
void print(char *, double);
double variadic(char *, const char *, ...);
int64_t count(int64_t, int64_t);

/* The narrow arguments are taken as int, to see that they were extended. */
int64_t c_many(int a, int b, int c, int64_t d, int64_t e, __int128 f, int64_t g, double h, long double i, Big j) {
  CHECK(a == -1 && b == 65534 && c == 3 && d == 5 && e == 4 && f == (__int128)6 << 70 && g == 7);
  CHECK(h == 8.5 && i == 0.1L && j.n[0] == 10 && j.n[9] == 19);
  return 42;
}

Big c_big(int64_t n) { return (Big){{n, [9] = n + 9}}; }

Float4 c_vector(Float4 a, Float2 b) { return a * b[1]; }

int main(void) {
  char text[64];
  CHECK(many(1, 2, 3, 4, 5, (__int128)6 << 70, 7, 8.5, 0.1L, big(10)) == 42);
  Four four = demoted(9);
  CHECK(four.a == 1 && four.c == 9 && four.d == 4);
  CHECK(mixed(3, 0.5).x == 0.5 && mixed(3, 0.5).n == 3);
  CHECK(conjugate(0.1L, 2) == 0.1L - 2 * I);
  CHECK(square((__int128)-3 << 40) == (__int128)9 << 80);
  CHECK(vector((Float2){0, 2}, (Float4){1, 2, 3, 4})[3] == 8);
  print(text, 1.5);
  CHECK(strcmp(text, "1.5 -7 %s") == 0);
  CHECK(variadic(text, "%d%d%d%d%d %g", 2, 0.25, 1, 2, 3, 4, 5, 6.5) == 2.25);
  CHECK(strcmp(text, "12345 6.5") == 0);
  CHECK(count(10000000, 0) == 20000000);
  puts("ok");
}
