#include "check.h"

extern char triples[], nibbles[], flags[], *last;
char *lane_of_second(char *, int64_t);
long double second_extended(void);

int main(void) {
  char vectors[32];
  CHECK(!memcmp(triples, "\1\2\3\4\5\6\7\10\11", 9) && last == triples + 6);
  CHECK(!memcmp(nibbles, "\xE1\3", 2) && !memcmp(flags, "\xFF\1", 2));
  CHECK(lane_of_second(vectors, 2) == vectors + 16 + 10);
  CHECK(second_extended() == 3);
  puts("ok");
}
