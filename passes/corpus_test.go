package passes_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

func readModule(tb testing.TB, path string) *ir.Module {
	tb.Helper()
	src, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	m, err := llvm.Parse(path, src, 1)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// optimised returns the text of a file after O2, verified after each pass.
func optimised(t *testing.T, path string) []byte {
	t.Helper()
	r, m := passes.Builtin(), readModule(t, path)
	d, p := passes.NewDriver(r), parse(t, r, "O2")
	d.Verify, d.OptNone = true, true
	for _, f := range m.Funcs() {
		if err := d.Run(p, f); err != nil {
			t.Fatal(err)
		}
	}
	var text bytes.Buffer
	if err := llvm.Print(&text, m, 1); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestLLVMAcceptsO2(t *testing.T) {
	for name, corpus := range map[string]func(testing.TB) []string{"reference": testenv.ReferenceCorpus, "public": testenv.PublicCorpus} {
		t.Run(name, func(t *testing.T) {
			assembler := testenv.LLVM(t, "llvm-as")
			for _, path := range corpus(t) {
				t.Run(filepath.Base(path), func(t *testing.T) { testenv.Run(t, optimised(t, path), assembler, "--disable-output") })
			}
		})
	}
}

// BenchmarkPresets times the passes, with a copy of each function, on SQLite.
func BenchmarkPresets(b *testing.B) {
	r, funcs := passes.Builtin(), readModule(b, testenv.ReferenceFile(b, "sqlite.ll")).Funcs()
	for _, name := range []string{"O1", "O2"} {
		b.Run(name, func(b *testing.B) {
			p, err := r.Parse(name)
			d, work, insts := passes.NewDriver(r), new(ir.Func), 0
			for b.Loop() {
				insts = 0
				for i := 0; i < len(funcs) && err == nil; i++ {
					work.CopyFrom(funcs[i])
					err = d.Run(p, work)
					insts += work.NumInsts()
				}
			}
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(insts), "instructions")
		})
	}
}
