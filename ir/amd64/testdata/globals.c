#include <pthread.h>

#include "check.h"

extern int numbers[3], second, started, __start_own_section[];
extern const int relative;
extern const struct { int8_t a; int *p; long double x; __int128 n; void *f; } record;
extern int64_t tentative[100];
extern _Thread_local int own;
_Thread_local int theirs = 5;
int replaced = 20;
int shared(void) { return 2; }

static struct { int64_t sum; int tickets; int16_t flips; int8_t lock; double x; int most, guarded; } counters;

int linked(void);
int per_thread(void);
void contend(void *);

enum { rounds = 20000 };

static void *work(void *unused) {
  CHECK(per_thread() == 15 && per_thread() == 30);
  own = 0;
  for (int i = 0; i < rounds; i++) contend(&counters);
  return NULL;
}

int main(void) {
  CHECK((uintptr_t)numbers % 64 == 0 && second == 2 && tentative[99] == 0 && __start_own_section[0] == 5);
  CHECK(record.a == -1 && *record.p == 3 && record.x == 1.5 && record.n == -2 && record.f == puts);
  CHECK((uintptr_t)&relative + relative == (uintptr_t)numbers);
  CHECK(started == 21 && linked() == 22);

  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  work(NULL);
  pthread_join(thread, NULL);
  CHECK(counters.sum == 6 * rounds && counters.most == 2 * rounds - 1 && counters.flips == 0);
  CHECK(counters.x == rounds && counters.guarded == 2 * rounds);
  puts("ok");
}
