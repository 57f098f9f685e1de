#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) printf("line %d: %s\n", __LINE__, #condition)
