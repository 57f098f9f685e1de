/* Link with xxhash.ll. It hashes inputs of every length up to 4,000 bytes, each with the last hash as its seed. */
#include <stdio.h>
#include <xxhash.h>

int main(void) {
  static unsigned char data[4000];
  for (unsigned i = 0; i < sizeof data; i++) data[i] = i * i / 3;
  XXH32_hash_t narrow = 0;
  XXH64_hash_t wide = 0, third = 0;
  for (int repeat = 0; repeat < 10; repeat++) {
    for (size_t length = 0; length <= sizeof data; length++) {
      narrow = XXH32(data, length, narrow);
      wide = XXH64(data, length, wide);
      third = XXH3_64bits_withSeed(data, length, third) ^ XXH3_128bits_withSeed(data, length, third).high64;
    }
  }
  printf("%08x %016llx %016llx\n", narrow, (unsigned long long)wide, (unsigned long long)third);
}
