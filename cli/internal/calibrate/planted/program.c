/* A program that counts primes. The pipeline defines EXTRA, which plants more work, and FIRST. */
#include <stdio.h>

static int primes_below(int limit) {
  int found = 0;
  for (int n = FIRST; n < limit; n++) {
    int divisor = 2;
    while (divisor * divisor <= n && n % divisor) divisor++;
    found += divisor * divisor > n;
  }
  return found;
}

int main(void) {
  volatile int limit = 40000, found = 0;
  for (int repeat = 0; repeat < 50 + EXTRA; repeat++) found = primes_below(limit);
  printf("%d\n", found);
}
