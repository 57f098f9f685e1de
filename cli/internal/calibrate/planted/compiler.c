/* A stand-in for a native compiler. It sorts the words of its input, and reports how many differ. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void toil(void);

static int by_text(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }

int main(void) {
  static char *words[1 << 20];
  char word[100];
  int count = 0, distinct = 0;
  while (count < 1 << 20 && scanf("%99s", word) == 1) words[count++] = strdup(word);
  qsort(words, count, sizeof *words, by_text);
  for (int i = 0; i < count; i++) distinct += i == 0 || strcmp(words[i - 1], words[i]);
  toil();
  printf("{\"function\": \"all\", \"instructions\": %d}\n", distinct);
}
