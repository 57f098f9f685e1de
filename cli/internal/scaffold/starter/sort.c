/* Part of optbench's starter corpus: loops over arrays, and recursion. It includes no header. */

static void swap(int *a, int *b) {
  int t = *a;
  *a = *b;
  *b = t;
}

void insertion_sort(int *v, int n) {
  int i, j;
  for (i = 1; i < n; i++) {
    int x = v[i];
    for (j = i; j > 0 && v[j - 1] > x; j--) v[j] = v[j - 1];
    v[j] = x;
  }
}

void quick_sort(int *v, int n) {
  int i, last = 0;
  if (n < 8) {
    insertion_sort(v, n);
    return;
  }
  swap(v, v + n / 2);
  for (i = 1; i < n; i++)
    if (v[i] < v[0]) swap(v + ++last, v + i);
  swap(v, v + last);
  quick_sort(v, last);
  quick_sort(v + last + 1, n - last - 1);
}

int binary_search(const int *v, int n, int x) {
  int low = 0, high = n;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (v[middle] < x)
      low = middle + 1;
    else
      high = middle;
  }
  return low < n && v[low] == x ? low : -1;
}

void multiply(double out[4][4], double a[4][4], double b[4][4]) {
  int i, j, k;
  for (i = 0; i < 4; i++)
    for (j = 0; j < 4; j++) {
      double sum = 0;
      for (k = 0; k < 4; k++) sum += a[i][k] * b[k][j];
      out[i][j] = sum;
    }
}
