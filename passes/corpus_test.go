package passes_test

import (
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

func TestLLVMAcceptsThePresets(t *testing.T) {
	for name, corpus := range map[string]func(testing.TB) []string{"reference": testenv.ReferenceCorpus, "public": testenv.PublicCorpus} {
		t.Run(name, func(t *testing.T) {
			assembler := testenv.LLVM(t, "llvm-as")
			for _, path := range corpus(t) {
				t.Run(filepath.Base(path), func(t *testing.T) {
					src, err := os.ReadFile(path)
					if err != nil {
						t.Fatal(err)
					}
					for _, preset := range []string{"O2", "O3"} {
						testenv.Run(t, optimisedText(t, src, preset), assembler, "--disable-output")
					}
				})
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
