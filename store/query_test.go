//go:build cgo

package store

import (
	"database/sql"
	"errors"
	"math"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

func withStatus(r Result, status Status) Result {
	r.Status = status
	return r
}

func unsized(function, reason string) Result {
	r := okResult(function, 10)
	r.CodeBytes, r.NoSize = sql.NullInt64{}, reason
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
	equal(t, "totals", series.Totals, Totals{
		Functions: 7, Failed: 2, Removed: 1, Unsized: 3, InstructionsBefore: 1301, Counts: Counts{32, 3, 4, 5, 6, 7, 8, 18, 19, 20, 21},
		CodeBytes: Known(9), Spills: 10, FrameBytes: 11, Checked: 1, Inconclusive: 1,
		BlocksChecked: 12, BlocksReached: 13, ExecutedBefore: 14, Executed: 15, CompileNS: Known(30016),
	})
	failures, err := s.Failures(t.Context(), series, 1)
	must(t, err)
	equal(t, "failures", failures, []Result{slow})
	reasons, err := s.Unsized(t.Context(), series)
	must(t, err)
	equal(t, "reasons", reasons, []Reason{{"usual", 2}, {"rare", 1}})
}

func TestPassTotalsAddUpAcrossBatches(t *testing.T) {
	b := Batch{
		Workload: "w", Pipeline: "O2", CodegenNS: Known(7),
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
	equal(t, "code generation", series.CodegenNS, Known(21))
}

func TestPair(t *testing.T) {
	s := newStore(t)
	edited, namesake := okResult("edited", 1), okResult("shrinks", 1)
	edited.InputHash, namesake.Module = 2, "other"
	base := record(t, s, okResult("grows", 10), okResult("shrinks", 20), okResult("edited", 500), okResult("breaks", 500),
		okResult("dropped", 500), okResult("loses size", 10), unsized("gains size", "why"), withStatus(okResult("fixed", 0), Crash))
	head := record(t, s, okResult("grows", 13), okResult("shrinks", 19), edited, withStatus(okResult("breaks", 1), Miscompile),
		namesake, unsized("loses size", "why"), okResult("gains size", 10), okResult("fixed", 500))
	got, err := s.Pair(t.Context(), base, head)
	must(t, err)
	equal(t, "pairing", got, Pairing{
		Functions: 4, Smaller: 1, Larger: 1, InputChanged: 1, NewlyFailing: 1, LostSize: 1,
		Instructions: Sums{4, 50, 52}, CodeBytes: Sums{2, 120, 128}, CompileNS: Sums{4, 50000, 52000},
	})
}

func TestACommandsTimeBelongsToModules(t *testing.T) {
	s := newStore(t)
	in := func(module, function string, input uint64, status Status) Result {
		return Result{Module: module, Function: function, InputHash: input, Status: status}
	}
	costs := func(ns int64) []ModuleResult {
		return []ModuleResult{{"broken", Known(100 * ns), Known(7), "stderr", 0}, {"edited", Known(10 * ns), Known(9), "", 1}, {"same", Known(ns), Known(8), "", 2}}
	}
	base := finish(t, begin(t, s, Batch{Modules: costs(1), Results: []Result{in("same", "f", 1, OK), in("edited", "f", 1, OK), in("broken", "f", 1, OK)}}))
	head := finish(t, begin(t, s, Batch{Modules: costs(2), Results: []Result{
		in("same", "f", 1, Removed), in("same", "created", 0, OK), in("edited", "f", 2, OK), in("broken", "f", 1, Crash),
	}}))
	equal(t, "time and memory", []sql.NullInt64{base.CompileNS, base.PeakBytes}, []sql.NullInt64{Known(111), Known(9)})
	modules, err := s.Modules(t.Context(), head)
	must(t, err)
	equal(t, "modules", modules, costs(2))
	pairing, err := s.Pair(t.Context(), base, head)
	must(t, err)
	equal(t, "paired time", pairing.CompileNS, Sums{1, 1, 2})
}
