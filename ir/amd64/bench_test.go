//go:build unix

package amd64_test

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir/amd64"
)

// cpuTime returns what this process, or the children that it has waited for, spends in work.
func cpuTime(b *testing.B, who int, work func()) time.Duration {
	now := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := now()
	work()
	return now() - start
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted, result := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, x := range values {
		first, _ := slices.BinarySearch(sorted, x)
		end, _ := slices.BinarySearchFunc(sorted, x, func(a, b float64) int { return cmp.Or(cmp.Compare(a, b), -1) })
		result[i] = float64(first+end) / 2
	}
	return result
}

// BenchmarkAgainstLLC compares sizes with llc -O2 and CPU time with llc -O0, on
// the reference corpus after LLVM's scalar pipeline. Both sides are timed from
// text to object file.
func BenchmarkAgainstLLC(b *testing.B) {
	pipeline := string(readFile(b, testenv.Root("scripts", "corpus", "llvm-scalar-pipeline.txt")))
	var sources [][]byte
	var ours, theirs []float64
	var ourBytes, theirBytes, functions float64
	var g amd64.Generator
	for _, path := range testenv.ReferenceCorpus(b) {
		src := opt(b, readFile(b, path), pipeline)
		sources = append(sources, src)
		reference := functionsIn(b, llc(b, src, "-O2"))
		for _, f := range parse(b, src).Funcs() {
			peer, emitted := reference[f.Name()]
			if !emitted {
				continue
			}
			functions++
			if code, err := g.Compile(f); err == nil {
				ours, theirs = append(ours, float64(len(code.Bytes))), append(theirs, float64(len(peer)))
				ourBytes, theirBytes = ourBytes+float64(len(code.Bytes)), theirBytes+float64(len(peer))
			}
		}
	}
	var ourTime, theirTime time.Duration
	for b.Loop() {
		for _, src := range sources {
			theirTime += cpuTime(b, syscall.RUSAGE_CHILDREN, func() { llc(b, src, "-O0") })
			ourTime += cpuTime(b, syscall.RUSAGE_SELF, func() {
				if err := amd64.WriteObject(io.Discard, parse(b, src), 1); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*float64(len(ours))/functions, "%sized")
	b.ReportMetric(ourBytes/theirBytes, "bytes/llc-O2")
	b.ReportMetric(stat.Correlation(ranks(ours), ranks(theirs), nil), "rank-correlation")
	b.ReportMetric(ourTime.Seconds()/theirTime.Seconds(), "cpu/llc-O0")
}

func benchmarkCompile(b *testing.B, src []byte, pipeline string) {
	funcs := optimise(b, parse(b, src), pipeline).Funcs()
	var g amd64.Generator
	insts := 0
	b.ReportAllocs()
	spent := cpuTime(b, syscall.RUSAGE_SELF, func() {
		for b.Loop() {
			for _, f := range funcs {
				if _, err := g.Compile(f); err != nil {
					b.Fatal(err)
				}
				insts += f.NumInsts()
			}
		}
	})
	b.ReportMetric(float64(spent)/float64(insts), "cpu-ns/inst")
}

func BenchmarkCompile(b *testing.B) {
	for _, pipeline := range []string{"O0", "O2"} {
		b.Run("sqlite/"+pipeline, func(b *testing.B) {
			benchmarkCompile(b, readFile(b, testenv.ReferenceFile(b, "sqlite.ll")), pipeline)
		})
	}
	// The cost of an instruction should not grow with the function.
	for _, n := range []int{500, 5000, 50000} {
		b.Run("long-lives/"+strconv.Itoa(n), func(b *testing.B) { benchmarkCompile(b, longLives(n), "O0") })
	}
}
