package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

// The slot costs three instructions and, without an optimiser, a store.
const sample = `target triple = "x86_64-unknown-linux-gnu"

define i32 @copy(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}
`

func TestTables(t *testing.T) {
	testenv.LLVM(t, "opt")
	testenv.LLVM(t, "llc")
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Chdir(testenv.Root())
	if err := os.WriteFile(filepath.Join(dir, "a|b.ll"), []byte(sample), 0o644); err != nil {
		t.Fatal(err)
	}
	for pipeline, rows := range map[string][]string{
		"O0": {`| a\|b.ll | 4 | 4 | 1 | 4.000 | 7 | 3 | 2.333 |`, "| `a\\|b.ll copy` | 4 | 1 | +3 |", "| `store` | 1 | 0 | +1 |"},
		"O2": {"| **total** | 4 | 1 | 1 | 1.000 | 3 | 3 | 1.000 |"},
		"O3": {"| **total** | 4 | 1 | 1 | 1.000 | 3 | 3 | 1.000 |"},
	} {
		var out strings.Builder
		if err := run(&out, options{passes: pipeline, bytes: true, opcodes: true, trail: 1}, []string{dir}); err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			if !strings.Contains(out.String(), row) {
				t.Errorf("-p %s lacks the row %s:\n%s", pipeline, row, &out)
			}
		}
	}
}

func TestSpeedTotals(t *testing.T) {
	var out strings.Builder
	printSpeeds(&out, options{turns: 1}, []speed{
		{"a.ll", cost{1, 1, 10}, cost{1, 0.5, 10}, cost{5, 5, 40}},
		{"b.ll", cost{1, 2, 20}, cost{1, 1.5, 20}, cost{15, 15, 30}},
	})
	if want := "| **total** | 2.000 | 20.000 | 0.100 | 20 | 40 | 0.500 | 1.500 |"; !strings.Contains(out.String(), want) {
		t.Errorf("there is no row %s:\n%s", want, &out)
	}
}
