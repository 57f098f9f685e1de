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
)

var growthSize = flag.Int("growth", 500_000, "the instructions of the larger function in BenchmarkGrowth")

// everyPipeline returns O2, managed, and each pass alone.
func everyPipeline() []string {
	pipelines := []string{"O2", "managed"}
	for _, info := range passes.Builtin().Passes() {
		pipelines = append(pipelines, info.Name)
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
				b.Run(text, func(b *testing.B) { measureGrowth(b, parse(b, passes.Builtin(), text), small, large) })
			}
		})
	}
}

// measureGrowth takes the least of each cost, since noise only adds.
func measureGrowth(b *testing.B, p *passes.Pipeline, small, large *ir.Func) {
	var times [2]time.Duration
	var bytes [2]uint64
	for b.Loop() {
		for i, f := range []*ir.Func{small, large} {
			if elapsed, allocated := costOf(b, p, f); times[i] == 0 || elapsed < times[i] {
				times[i], bytes[i] = elapsed, allocated
			}
		}
	}
	b.ReportMetric(float64(times[1]), "ns/op")
	b.ReportMetric(float64(times[1])/float64(max(times[0], 1)), "time-ratio")
	b.ReportMetric(float64(bytes[1])/float64(bytes[0]), "memory-ratio")
}

func costOf(b *testing.B, p *passes.Pipeline, f *ir.Func) (elapsed time.Duration, allocated uint64) {
	var before, after runtime.MemStats
	driver := passes.NewDriver(passes.Builtin())
	runtime.ReadMemStats(&before)
	f = f.Clone()
	debug.FreeOSMemory() // or only the larger function would pay for fresh pages
	start := cpuTime(b)
	if err := driver.Run(p, f); err != nil {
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
