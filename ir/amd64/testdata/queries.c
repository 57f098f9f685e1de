#include "check.h"

int through_a_phi(int), through_logic(_Bool), fortified(void *, int64_t);
void sizes(int64_t *, _Bool);

int main(void) {
  int64_t got[7], want[] = {36, 21, -1, 30, -1, 0, 0};
  CHECK(through_a_phi(12) == 12 && through_logic(1) && fortified(got, 8));
  sizes(got, 1);
  CHECK(!memcmp(got, want, sizeof want));
  puts("ok");
}
