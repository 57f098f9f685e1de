/* Part of optbench's starter corpus: structs, pointers, a switch and indirect calls. It includes no header. */

enum { PUSH, ADD, SUBTRACT, MULTIPLY, DUPLICATE, JUMP_IF_ZERO, CALL, HALT };

struct machine {
  long stack[64];
  int depth;
  long (*host)(long);
};

static void push(struct machine *m, long x) { m->stack[m->depth++ & 63] = x; }

static long pop(struct machine *m) { return m->stack[--m->depth & 63]; }

long execute(struct machine *m, const unsigned char *code) {
  const unsigned char *pc = code;
  long x;
  for (;;) {
    switch (*pc++) {
    case PUSH: push(m, *pc++); break;
    case ADD: x = pop(m); push(m, pop(m) + x); break;
    case SUBTRACT: x = pop(m); push(m, pop(m) - x); break;
    case MULTIPLY: x = pop(m); push(m, pop(m) * x); break;
    case DUPLICATE: x = pop(m); push(m, x); push(m, x); break;
    case JUMP_IF_ZERO: pc = pop(m) ? pc + 1 : code + *pc; break;
    case CALL: push(m, m->host(pop(m))); break;
    default: return pop(m);
    }
  }
}

struct node {
  struct node *left, *right;
  int key;
};

void insert(struct node **tree, struct node *n) {
  while (*tree) tree = n->key < (*tree)->key ? &(*tree)->left : &(*tree)->right;
  n->left = n->right = 0;
  *tree = n;
}

int height(const struct node *tree) {
  int left, right;
  if (!tree) return 0;
  left = height(tree->left);
  right = height(tree->right);
  return 1 + (left > right ? left : right);
}
