// Just enough of a runtime for testdata/program. Nothing is freed, maps are
// lists, and a goroutine runs to its end as soon as it starts.
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int64_t i64;
typedef struct { char *data; i64 len; } String;
typedef struct { i64 first, second; } Pair;
typedef struct { double re, im; } Complex;
typedef struct { i64 id; void *code; } Method;
typedef struct Type { struct Type *self; i64 size; int32_t direct, count; Method methods[]; } Type;
typedef struct { Type **table; void *data; } Iface;
typedef struct Closure { void (*code)(struct Closure *); } Closure;

void *runtime$alloc(Type *type, i64 size) { return calloc(1, size + 1); }
void *runtime$cloneBytes(void *data, i64 len) { return memcpy(malloc(len + 1), data, len); }

// Panics.

typedef struct Deferred { Closure *call; struct Deferred *next; } Deferred;
typedef struct Frame { jmp_buf resume; struct Frame *outer; Deferred *deferred; } Frame;
_Static_assert(sizeof(Frame) <= 256, "lowered code reserves 256 bytes");

static Frame *innermost;
static Iface raised;

void runtime$enterFrame(Frame *f) { f->outer = innermost, f->deferred = NULL, innermost = f; }
void runtime$keepResult(Frame *f, void *variable) {}
__asm__(".globl runtime$markFrame\nruntime$markFrame: jmp _setjmp@PLT");

void runtime$defer(Frame *f, Closure *call) {
  f->deferred = runtime$cloneBytes(&(Deferred){call, f->deferred}, sizeof(Deferred));
}

_Noreturn void runtime$fail(int reason);

static void runDeferred(Frame *f) {
  while (f->deferred) {
    Closure *call = f->deferred->call;
    f->deferred = f->deferred->next;
    if (!call) runtime$fail(1);
    call->code(call);
  }
}

void runtime$leaveFrame(Frame *f) { runDeferred(f), innermost = f->outer; }

_Noreturn void runtime$panic(Type **table, void *data) {
  raised = (Iface){table, data};
  for (; innermost; innermost = innermost->outer) {
    runDeferred(innermost);
    if (!raised.table) _longjmp(innermost->resume, 1);
  }
  puts("panic");
  exit(2);
}

Iface runtime$recover(void) {
  Iface value = raised;
  raised = (Iface){0};
  return value;
}

_Noreturn void runtime$fail(int reason) {
  static Type error = {&error};
  runtime$panic(&error.self, NULL);
}

void runtime$go(Closure *call) { call->code(call); }

// Strings, slices and numbers.

bool runtime$equalBytes(void *x, void *y, i64 len) { return len == 0 || memcmp(x, y, len) == 0; }

i64 runtime$compareStrings(char *x, i64 n, char *y, i64 m) {
  int order = n && m ? memcmp(x, y, n < m ? n : m) : 0;
  return order ? order : n - m;
}

String runtime$concatStrings(char *x, i64 n, char *y, i64 m) {
  char *data = malloc(n + m + 1);
  memcpy(data, x, n), memcpy(data + n, y, m);
  return (String){data, n + m};
}

Pair runtime$decodeRune(unsigned char *s, i64 len, i64 i) {
  if (i >= len) return (Pair){0, i};
  if (s[i] < 0x80) return (Pair){s[i], i + 1};
  int size = s[i] >= 0xF8 ? 0 : s[i] >= 0xF0 ? 4 : s[i] >= 0xE0 ? 3 : s[i] >= 0xC2 ? 2 : 0;
  if (size == 0 || i + size > len) return (Pair){0xFFFD, i + 1};
  i64 rune = s[i] & 0x7F >> size;
  for (int k = 1; k < size; k++) rune = rune << 6 | (s[i + k] & 0x3F);
  return (Pair){rune, i + size};
}

String runtime$encodeRune(i64 rune) {
  if (rune < 0 || rune > 0x10FFFF || (rune >= 0xD800 && rune < 0xE000)) rune = 0xFFFD;
  int size = rune < 0x80 ? 1 : rune < 0x800 ? 2 : rune < 0x10000 ? 3 : 4;
  char *data = malloc(size);
  for (int k = size - 1; k > 0; k--, rune >>= 6) data[k] = 0x80 | (rune & 0x3F);
  data[0] = size == 1 ? rune : 0xFF00 >> size | rune;
  return (String){data, size};
}

String runtime$stringToRunes(unsigned char *s, i64 len) {
  int32_t *runes = malloc(4 * len + 1), count = 0;
  for (Pair at = {0}; at.second < len; runes[count++] = at.first) at = runtime$decodeRune(s, len, at.second);
  return (String){(char *)runes, count};
}

String runtime$runesToString(int32_t *runes, i64 len) {
  String all = {0};
  for (i64 i = 0; i < len; i++) {
    String one = runtime$encodeRune(runes[i]);
    all = runtime$concatStrings(all.data, all.len, one.data, one.len);
  }
  return all;
}

String runtime$growSlice(Type *elem, void *data, i64 len, i64 cap, i64 needed) {
  return (String){memcpy(runtime$alloc(elem, 2 * needed * elem->size), data, len * elem->size), 2 * needed};
}

// Smith's method, for finite operands.
Complex runtime$divideComplex(double a, double b, double c, double d) {
  if (__builtin_fabs(c) >= __builtin_fabs(d)) {
    double r = d / c, scale = c + r * d;
    return (Complex){(a + b * r) / scale, (b - a * r) / scale};
  }
  double r = c / d, scale = d + r * c;
  return (Complex){(a * r + b) / scale, (b * r - a) / scale};
}

// Types.

void **runtime$findTable(Type *iface, Type *type) {
  if (!type) return NULL;
  void **table = calloc(1 + iface->count, sizeof *table);
  table[0] = type;
  for (int i = 0; i < iface->count; i++) {
    for (int k = 0; k < type->count; k++)
      if (type->methods[k].id == iface->methods[i].id) table[1 + i] = type->methods[k].code;
    if (!table[1 + i]) return NULL;
  }
  return table;
}

bool runtime$equalIfaces(Type **t, void *x, Type **u, void *y);

// equalShape compares from *at to the end of a shape or of an array's element, and moves past both.
static bool equalShape(char **shape, char *x, char *y, i64 *at) {
  for (bool same = true;; ) {
    char kind = *(*shape)++;
    void *p = x + *at, *q = y + *at;
    i64 n = strtoll(*shape, shape, 10);
    String *s = p, *t = q;
    Iface *i = p, *j = q;
    switch (kind) {
    case 'b': same = runtime$equalBytes(p, q, n), *at += n; break;
    case '_': *at += n; break;
    case 'f': same = *(float *)p == *(float *)q, *at += 4; break;
    case 'd': same = *(double *)p == *(double *)q, *at += 8; break;
    case 's': same = runtime$compareStrings(s->data, s->len, t->data, t->len) == 0, *at += 16; break;
    case 'i': same = runtime$equalIfaces(i->table, i->data, j->table, j->data), *at += 16; break;
    case '[':
      for (char *elem = *shape + 1; same && n > 0; n--) *shape = elem, same = equalShape(shape, x, y, at);
      break;
    case '!': runtime$fail(0);
    default: return true;
    }
    if (!same) return false;
  }
}

bool runtime$equalValues(Type *type, void *x, void *y) {
  char *shape = (char *)(type->methods + type->count);
  return equalShape(&shape, x, y, &(i64){0});
}

bool runtime$equalIfaces(Type **t, void *x, Type **u, void *y) {
  if (!t || !u) return t == u;
  return *t == *u && ((*t)->direct ? runtime$equalValues(*t, &x, &y) : runtime$equalValues(*t, x, y));
}

// Maps.

typedef struct Entry { void *key, *elem; struct Entry *next; } Entry;
typedef struct { Type *key, *elem; Entry *first; i64 len; } Map;
typedef struct { Map *map; Entry *next; } Iterator;

static Entry **find(Map *m, void *key) {
  Entry **link = &m->first;
  while (*link && !runtime$equalValues(m->key, (*link)->key, key)) link = &(*link)->next;
  return link;
}

Map *runtime$makeMap(Type *key, Type *elem, i64 hint) { return runtime$cloneBytes(&(Map){key, elem}, sizeof(Map)); }
i64 runtime$mapLen(Map *m) { return m ? m->len : 0; }
void runtime$mapClear(Map *m) { if (m) m->first = NULL, m->len = 0; }
void runtime$mapRange(Iterator *it, Map *m) { *it = (Iterator){m, m ? m->first : NULL}; }

bool runtime$mapGet(Type *type, Map *m, void *key, void *elem) {
  runtime$equalValues(type, key, key); // panics where hashing would
  Entry *e = m ? *find(m, key) : NULL;
  return e && memcpy(elem, e->elem, m->elem->size);
}

void runtime$mapSet(Map *m, void *key, void *elem) {
  Entry **link = find(m, key);
  if (!*link) *link = runtime$cloneBytes(&(Entry){runtime$cloneBytes(key, m->key->size)}, sizeof(Entry)), m->len++;
  (*link)->elem = runtime$cloneBytes(elem, m->elem->size);
}

void runtime$mapDelete(Type *type, Map *m, void *key) {
  Entry **link = m ? find(m, key) : NULL;
  if (link && *link) *link = (*link)->next, m->len--;
}

bool runtime$mapNext(Iterator *it, void *key, void *elem) {
  Entry *e = it->next;
  if (e) memcpy(key, e->key, it->map->key->size), memcpy(elem, e->elem, it->map->elem->size), it->next = e->next;
  return e;
}

// Channels, which never have to block.

typedef struct { i64 size, cap, len; bool closed; char items[]; } Chan;
typedef struct { Chan *chan; void *elem; i64 sends; } Case;

Chan *runtime$makeChan(Type *elem, i64 cap) {
  Chan *c = calloc(1, sizeof(Chan) + cap * elem->size);
  c->size = elem->size, c->cap = cap;
  return c;
}

i64 runtime$chanLen(Chan *c) { return c ? c->len : 0; }
i64 runtime$chanCap(Chan *c) { return c ? c->cap : 0; }
void runtime$chanClose(Chan *c) { c->closed = true; }
void runtime$chanSend(Chan *c, void *elem) { memcpy(c->items + c->size * c->len++, elem, c->size); }

bool runtime$chanRecv(Chan *c, void *elem) {
  if (c->len == 0) return false;
  memcpy(elem, c->items, c->size), memmove(c->items, c->items + c->size, c->size * --c->len);
  return true;
}

Pair runtime$select(Case *cases, i64 count, i64 blocks) {
  for (i64 i = 0; i < count; i++) {
    Chan *c = cases[i].chan;
    if (cases[i].sends && c->len < c->cap) return runtime$chanSend(c, cases[i].elem), (Pair){i, 0};
    if (!cases[i].sends && (c->len || c->closed)) return (Pair){i, runtime$chanRecv(c, cases[i].elem)};
  }
  return (Pair){-1, 0};
}

// Printing.

void runtime$printBool(i64 b) { fputs(b ? "true" : "false", stdout); }
void runtime$printInt(i64 n) { printf("%lld", (long long)n); }
void runtime$printUint(uint64_t n) { printf("%llu", (unsigned long long)n); }
void runtime$printString(char *data, i64 len) { fwrite(data, 1, len, stdout); }

void initPackages(void) __asm__("example.com/program.init");
void runProgram(void) __asm__("example.com/program.main");

int main(void) { initPackages(), runProgram(); }
