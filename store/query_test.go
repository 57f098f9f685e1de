//go:build cgo

package store

import (
	"errors"
	"math"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/internal/testenv"
)

func withStatus(r Result, status Status) Result {
	r.Status = status
	return r
}

func unsized(function, reason string) Result {
	r := okResult(function, 10)
	delete(r.Values, metric.CodeBytes)
	r.NoSize = reason
	return r
}

func TestViewInThePlainShell(t *testing.T) {
	shell, s := testenv.Tool(t, "sqlite3"), newStore(t)
	good := okResult("f", 2)
	good.OutputHash = math.MaxUint64 - 1
	record(t, s, good, Result{Module: "m", Function: "g", Status: Crash, InstructionsBefore: 7}, Result{Module: "m", Function: "h", Status: Removed})
	got := testenv.Run(t, nil, shell, "-header", "-list", "-nullvalue", "NULL", s.path, `SELECT * FROM results ORDER BY function`)
	equal(t, "view", string(got), `run_id|label|commit_sha|workload|module|function|pipeline|status|instructions_before|instructions|code_bytes|compile_ns|output_hash
1|NULL|NULL|w|m|f|O2|ok|100|2|8|2000|fffffffffffffffe
1|NULL|NULL|w|m|g|O2|crash|7|NULL|NULL|NULL|NULL
1|NULL|NULL|w|m|h|O2|removed|0|0|NULL|NULL|NULL
`)
}

func TestTotalsLeaveOutFailures(t *testing.T) {
	s := newStore(t)
	wrong, slow := withStatus(okResult("wrong", 1), Miscompile), withStatus(okResult("slow", 1), Timeout)
	doubtful := unsized("a", "rare")
	doubtful.Check.Verdict = Inconclusive
	series := record(t, s, fullResult(), wrong, slow, doubtful, unsized("b", "usual"), unsized("c", "usual"),
		Result{Function: "gone", Status: Removed, InstructionsBefore: 1000})
	equal(t, "tally", series.Tally, Tally{
		Functions: 7, Failed: 2, Removed: 1, InstructionsBefore: 1301, Checked: 1, Inconclusive: 1, BlocksChecked: 12, BlocksReached: 13, ExecutedBefore: 14,
	})
	equal(t, "instructions", series.Totals[metric.Instructions], Total{Value: 32, Measured: true, Functions: 4})
	equal(t, "code bytes", series.Totals[metric.CodeBytes], Total{Value: 9, Measured: true, Functions: 1})
	equal(t, "unsized", series.Unsized(), 3)
	failures, err := s.Failures(t.Context(), series, 1)
	must(t, err)
	equal(t, "failures", failures, []Result{slow})
	reasons, err := s.Unsized(t.Context(), series)
	must(t, err)
	equal(t, "reasons", reasons, []Reason{{"usual", 2}, {"rare", 1}})
}

func TestPassTotalsAddUpAcrossBatches(t *testing.T) {
	b := Batch{
		Workload: "w", Pipeline: "O2", Values: metric.Values{metric.CodegenTime: 7},
		Passes:   []PassTotal{{1, "dce", 1, 2, 3, -4}, {0, "gvn", 1, 0, 0, 0}},
		Rewrites: []RewriteTotal{{"dce", "dead", 1}, {"gvn", "load", 5}},
	}
	s := newStore(t)
	w := begin(t, s, b)
	must(t, errors.Join(w.Add(t.Context(), b), w.Add(t.Context(), b)))
	series := finish(t, w)
	passes, err := s.Passes(t.Context(), series)
	must(t, err)
	equal(t, "passes", passes, []PassTotal{{0, "gvn", 3, 0, 0, 0}, {1, "dce", 3, 6, 9, -12}})
	rewrites, err := s.Rewrites(t.Context(), series)
	must(t, err)
	equal(t, "rewrites", rewrites, []RewriteTotal{{"gvn", "load", 15}, {"dce", "dead", 3}})
	equal(t, "code generation", series.Totals[metric.CodegenTime].Value, 21)
}

func TestTheTotalsViewSaysWhatIsIncomplete(t *testing.T) {
	s := newStore(t)
	own := okResult("f", 1)
	own.Values["Bailouts.Hot"] = 0
	record(t, s, okResult("f", 1), Result{Function: "gone", Status: Removed})
	record(t, s, own, unsized("g", "why"))
	record(t, s, unsized("g", "why"))
	record(t, s, okResult("f", 1), withStatus(okResult("g", 5), Miscompile))
	equal(t, "totals", table(t, s, `SELECT * FROM totals WHERE metric != 'compile_time' ORDER BY run_id, metric`), []string{
		"1 w O2 code_bytes 4 1", "1 w O2 instructions 1 1",
		"2 w O2 Bailouts.Hot 0 0", "2 w O2 code_bytes 4 0", "2 w O2 instructions 11 1",
		"3 w O2 code_bytes <nil> 0", "3 w O2 instructions 10 1",
		"4 w O2 code_bytes 4 0", "4 w O2 instructions 1 0",
	})
}

func TestModulesAddTheirTimesAndKeepTheGreatestPeak(t *testing.T) {
	s := newStore(t)
	modules := []ModuleResult{
		{"a", 1 << 63, true, metric.Values{metric.CompileTime: 10, metric.PeakMemory: 9}, "", 1, 0},
		{"b", 7, false, metric.Values{metric.CompileTime: 1, metric.PeakMemory: 8}, "", 2, 0},
		{"broken", 0, false, nil, "stderr", 0, 0},
	}
	w := begin(t, s, Batch{Modules: modules[:1]})
	must(t, w.Add(t.Context(), Batch{Workload: "w", Pipeline: "O2", Modules: modules[1:]}))
	series := finish(t, w)
	equal(t, "time", series.Totals[metric.CompileTime], Total{Value: 11, Measured: true, Modules: 2})
	equal(t, "memory", series.Totals[metric.PeakMemory], Total{Value: 9, Measured: true, Modules: 2})
	got, err := s.Modules(t.Context(), series)
	must(t, err)
	equal(t, "modules", got, modules)
}
