/* Part of optbench's starter corpus: bytes, bits, division and constant data. It includes no header. */

unsigned hash(const char *s) {
  unsigned h = 2166136261u;
  while (*s) h = (h ^ (unsigned char)*s++) * 16777619u;
  return h;
}

unsigned crc32(const unsigned char *p, int n) {
  unsigned crc = ~0u;
  int bit;
  while (n-- > 0) {
    crc ^= *p++;
    for (bit = 0; bit < 8; bit++) crc = (crc & 1) ? (crc >> 1) ^ 0xedb88320u : crc >> 1;
  }
  return ~crc;
}

long parse_number(const char *s) {
  long n = 0;
  int negative = *s == '-';
  if (negative || *s == '+') s++;
  for (; *s >= '0' && *s <= '9'; s++) n = n * 10 + (*s - '0');
  return negative ? -n : n;
}

/* Writes backwards from end, and returns the first digit. */
char *format_number(char *end, unsigned long n, unsigned base) {
  static const char digits[] = "0123456789abcdef";
  do {
    *--end = digits[n % base];
    n /= base;
  } while (n);
  return end;
}

int encode_utf8(unsigned char *out, unsigned c) {
  int n = c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
  int i;
  for (i = n - 1; i > 0; i--) {
    out[i] = 0x80 | (c & 0x3f);
    c >>= 6;
  }
  out[0] = n == 1 ? c : (0xff00 >> n) | c;
  return n;
}
