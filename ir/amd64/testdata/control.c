#include <pthread.h>

#include "check.h"

int classify(int64_t);
int interpret(const char *);
int8_t stack(int64_t);
void clean_up(int64_t *, int64_t);

void fill(char *p, int64_t size, int64_t align, int64_t a, int64_t b, int64_t c, int64_t on_stack) {
  CHECK((uintptr_t)p % align == 0 && (uintptr_t)__builtin_frame_address(0) % 16 == 0);
  memset(p, on_stack, size);
}

void leave_if(int64_t leave) {
  if (leave) pthread_exit(NULL);
}

static void *unwinding(void *out) {
  clean_up(out, 10);
  return NULL;
}

int main(void) {
  for (int n = -5; n < 110; n++)
    CHECK(classify(n) == (n == -1 ? 1 : n == -2 || n == 2 || n == 3 ? 2 : n == 0 || (n >= 100 && n <= 102) ? 3 : 0));
  CHECK(classify(INT64_MIN) == 1 && classify(1ll << 32) == 1 && classify(INT64_MAX) == 2 && classify((1ll << 32) + 2) == 0);
  CHECK(interpret("\2\2\1\2") == 10);
  CHECK(stack(10001) == 12);

  int64_t cleaned = 0;
  pthread_t thread;
  pthread_create(&thread, NULL, unwinding, &cleaned);
  pthread_join(thread, NULL);
  CHECK(cleaned == 40);
  puts("ok");
}
