package managed_test

import (
	"fmt"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/passtest"
)

func TestFiles(t *testing.T) { passtest.Run(t) }

// The time for each check should not grow with the length of the block.
func BenchmarkLowerRuntime(b *testing.B) {
	registry := passes.Builtin()
	pipeline, err := registry.Parse("lower-runtime")
	if err != nil {
		b.Fatal(err)
	}
	for _, checks := range []int{1_000, 100_000} {
		b.Run(fmt.Sprint(checks), func(b *testing.B) {
			m := ir.NewModule()
			f := m.DefineFunc(ir.GlobalInfo{Name: "chase", Sig: m.PlainSig(ir.Ptr, ir.Ptr)})
			build, p := f.AtEnd(f.NewBlock()), f.Param(0)
			for range checks {
				build.Runtime(ir.OpCheckNil, ir.Void, nil, p)
				p = build.Load(ir.Ptr, p)
			}
			build.Ret(p)
			driver, work := passes.NewDriver(registry), new(ir.Func)
			for b.Loop() {
				work.CopyFrom(f)
				if err := driver.Run(pipeline, work); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*checks), "ns/check")
		})
	}
}
