/* Link with stb_sprintf.ll. It formats many numbers, and prints some of them and a checksum of all. */
#include <stdio.h>
#include <stb/stb_sprintf.h>

int main(void) {
  unsigned checksum = 0;
  for (int i = 1; i <= 100000; i++) {
    char line[200];
    int length = stbsp_snprintf(line, sizeof line, "%7d %#x %'lld %-6.3s|%+.4f %e %g", i, i * 40503u, i * 1000003LL, "letters" + i % 4, i / 7.0, i * 1e17, 1.0 / i);
    for (int at = 0; at < length; at++) checksum = checksum * 31 + line[at];
    if (i % 20000 == 1) puts(line);
  }
  printf("%08x\n", checksum);
}
