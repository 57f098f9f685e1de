//go:build unix

package passes_test

import (
	"flag"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

var (
	growthSize = flag.Int("growth", 500_000, "the instructions of the larger function in BenchmarkGrowth")
	moduleSize = flag.Int("module-growth", 60_000, "the instructions of the larger module in BenchmarkModuleGrowth")
)

// everyPipeline returns O2, managed, the loop passes together, and each function pass alone.
func everyPipeline() []string {
	pipelines := []string{"O2", "managed", "sroa,loop-form,licm,loop-rotate,licm,indvars,unroll,loop-peel,partial-unroll"}
	for _, info := range passes.Builtin().Passes() {
		if info.Scope == pass.FunctionScope {
			pipelines = append(pipelines, info.Name)
		}
	}
	return pipelines
}

func TestExtremesStayValid(t *testing.T) {
	c := checker{driver: passes.NewDriver(passes.Builtin())}
	c.driver.Verify = true
	for _, e := range extremes {
		f := e.build(t, 600)
		for _, text := range everyPipeline() {
			if fault := c.check(f, parse(t, passes.Builtin(), text), true); fault != "" {
				t.Errorf("%s, -p %s: %s", e.name, text, fault)
			}
		}
	}
}

// BenchmarkGrowth reports by what factor time and memory grow when a function
// grows tenfold. Time is the process's CPU time. Memory is all that a new
// driver allocates, with its copy of the function.
//
//	go test ./passes -run '^$' -bench Growth -benchtime 3x
func BenchmarkGrowth(b *testing.B) {
	for _, e := range extremes {
		b.Run(e.name, func(b *testing.B) {
			small, large := e.build(b, *growthSize/10), e.build(b, *growthSize)
			for _, text := range everyPipeline() {
				b.Run(text, func(b *testing.B) {
					p := parse(b, passes.Builtin(), text)
					measureGrowth(b, func(side int) func(*passes.Driver) error {
						f := []*ir.Func{small, large}[side].Clone()
						return func(d *passes.Driver) error { return d.Run(p, f) }
					})
				})
			}
		})
	}
}

// BenchmarkModuleGrowth is like [BenchmarkGrowth] for O3 on whole modules. Memory includes reading them.
func BenchmarkModuleGrowth(b *testing.B) {
	p := parse(b, passes.Builtin(), "O3")
	for _, shape := range callGraphs {
		b.Run(shape.name, func(b *testing.B) {
			texts := [][]byte{shape.build(*moduleSize / 10), shape.build(*moduleSize)}
			measureGrowth(b, func(side int) func(*passes.Driver) error {
				m := parseModule(b, texts[side])
				return func(d *passes.Driver) error { return d.RunModule(p, m, 1) }
			})
		})
	}
}

// A preparer makes the small input, for side 0, or the large one, and returns the work on it.
type preparer func(side int) func(*passes.Driver) error

// measureGrowth takes the least of each cost, since noise only adds.
func measureGrowth(b *testing.B, prepare preparer) {
	var times [2]time.Duration
	var bytes [2]uint64
	for b.Loop() {
		for i := range times {
			if elapsed, allocated := costOf(b, prepare, i); times[i] == 0 || elapsed < times[i] {
				times[i], bytes[i] = elapsed, allocated
			}
		}
	}
	b.ReportMetric(float64(times[1]), "ns/op")
	b.ReportMetric(float64(times[1])/float64(max(times[0], 1)), "time-ratio")
	b.ReportMetric(float64(bytes[1])/float64(bytes[0]), "memory-ratio")
}

func costOf(b *testing.B, prepare preparer, side int) (elapsed time.Duration, allocated uint64) {
	var before, after runtime.MemStats
	driver := passes.NewDriver(passes.Builtin())
	runtime.ReadMemStats(&before)
	work := prepare(side)
	debug.FreeOSMemory() // or only the larger function would pay for fresh pages
	start := cpuTime(b)
	if err := work(driver); err != nil {
		b.Fatal(err)
	}
	elapsed = cpuTime(b) - start
	runtime.ReadMemStats(&after)
	return elapsed, after.TotalAlloc - before.TotalAlloc
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
