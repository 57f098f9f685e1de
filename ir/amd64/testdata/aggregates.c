#include <stdbool.h>

#include "check.h"

typedef struct { int8_t a; struct { double x; int16_t n[2]; } inner; bool b; char *p; } Small;
typedef struct { int64_t id; int32_t n[40]; Small small; } Large;
typedef struct { double a; float b; double c; float d; } Floats;

void small(bool, Small *);
void swap(Large *, Large *, int);
int16_t huge(int16_t *, bool);
void overlap(int64_t *, int64_t *);
void four_floats(Floats *);

int main(void) {
  Small s = {9, {8.5, {7, 6}}, false, NULL};
  small(true, &s);
  CHECK(s.a == 9 && s.inner.x == 8.5 && s.inner.n[0] == 6 && !s.b && !s.p);
  small(false, &s);
  CHECK(s.a == 1 && s.inner.x == 2.5 && s.inner.n[0] == 6 && s.inner.n[1] == 4 && s.b && *s.p == 77);

  Large p = {7, {[39] = 100}}, q;
  swap(&p, &q, 5);
  CHECK(p.id == 5 && p.n[39] == 2 && *p.small.p == 77);
  CHECK(q.id == 7 && q.n[39] == 102);

  int16_t array[2000] = {[1999] = 41};
  CHECK(huge(array, false) == 42 && array[1999] == 0);
  array[1999] = 41;
  CHECK(huge(array, true) == 1);

  int64_t words[6] = {1, 2, 3, 4, 5};
  overlap(words, words + 1);
  CHECK(words[1] == 1 && words[3] == 3 && words[5] == 5);

  Floats f;
  four_floats(&f);
  CHECK(f.a == 1 && f.b == 2 && f.c == 3 && f.d == 4);
  puts("ok");
}
