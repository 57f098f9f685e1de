// Package judge holds a comparison against limits, and says whether the gate passes.
//
// Counts and sizes are exact, so any growth over a limit fails. Time and memory
// are not: they fail only when a whole confidence interval lies over the limit. A
// function that newly fails needs no limit. Each such test is a [Check], and every
// output format is a view of the one list of them.
package judge

import (
	"context"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/store"
)

// A Baseline is a run to hold the head against.
type Baseline struct {
	Run    store.Run
	Pinned string // the revision, if this is the start of a drift budget and not the merge base

	Pipelines [2]string // if set, the base's one pipeline, and the head's

	Limits   []Limit
	Accepted []Acceptance

	Focus Focus

	// Trace, if set, is asked in order for the worst regressions that have no stored trace.
	Trace compare.Tracer
	// Recheck, if set, is given the functions whose output changed in a compiler of whole modules, to check them more closely.
	Recheck func([]*Change) error
}

// Noisy returns the metrics that must be taken in turns.
func (b Baseline) Noisy() (keys []metric.Key) {
	for _, l := range b.Limits {
		if l.Metric.Metric().Noisy {
			keys = append(keys, l.Metric)
		}
	}
	return keys
}

// A Verdict is the gate's judgement of one run. The caller adds what it knows to the exported fields.
type Verdict struct {
	Notes        []string // sentences for the reader
	Caveats      []string // clauses for the first line of a gate that passes
	Obstacles    []string // clauses that say why it cannot pass
	Removed      []Removal
	AcceptedFile string // where the reader is told to paste entries
	Reducer      Reducer

	sides []*side // the merge base first
}

// A Removal is something that the base's config measures, and the head's does not. Its JSON keys are public.
type Removal struct {
	Kind     string `json:"kind"` // "workload", "pipeline", "program" or "corpus file"
	Name     string `json:"name"`
	Workload string `json:"workload,omitempty"` // of a file
}

type side struct {
	Baseline
	*compare.Comparison

	exact  []Check
	turns  []Turns
	counts map[place]count // that were taken to settle times
}

// Load judges the counts, sizes and failures of head. The first baseline is the merge base.
func Load(ctx context.Context, db *store.Store, head store.Run, baselines ...Baseline) (*Verdict, error) {
	v := new(Verdict)
	for _, b := range baselines {
		c, err := b.compare(ctx, db, head)
		if err != nil {
			return nil, err
		}
		// A stored run may have more workloads, which are no part of this gate.
		c.OnlyInBase = slices.DeleteFunc(c.OnlyInBase, func(s store.Series) bool { return head.Workload(s.Workload).Name == "" })

		s := &side{Baseline: b, Comparison: c, counts: map[place]count{}}
		if err := s.checkFailures(ctx, db); err != nil {
			return nil, err
		}
		for _, series := range c.Series {
			if err := s.askForPasses(ctx, db, series); err != nil {
				return nil, err
			}
			s.checkLimits(series)
		}
		s.noteUnmatched()
		v.sides = append(v.sides, s)
	}
	for _, series := range v.sides[0].OnlyInBase {
		if gone := (Removal{Kind: "pipeline", Name: series.Pipeline}); !slices.Contains(v.Removed, gone) {
			v.Removed = append(v.Removed, gone)
		}
	}
	return v, v.sides[0].FindChanges(ctx, db)
}

// Pairs returns the series that are set against each other, for one of the baselines.
func (v *Verdict) Pairs(baseline int) (pairs [][2]store.Series) {
	for _, s := range v.sides[baseline].Series {
		pairs = append(pairs, [2]store.Series{s.Base, s.Head})
	}
	return pairs
}

// Checks returns every check. Of the functions, it has only those that did not pass.
func (v *Verdict) Checks() (checks []Check) {
	for _, s := range v.sides {
		checks = slices.Concat(checks, s.exact, v.noisyChecks(s))
	}
	for i, c := range checks {
		checks[i] = c.withCause()
	}
	return checks
}

// Status returns [Pass], [Fail] or [Unjudged].
func (v *Verdict) Status() Status {
	switch checks := v.Checks(); {
	case len(withStatus(checks, Fail)) > 0:
		return Fail
	case v.obstacle(checks) != "":
		return Unjudged
	}
	return Pass
}

// Obstacle says why the gate cannot judge, if it cannot.
func (v *Verdict) Obstacle() string { return v.obstacle(v.Checks()) }

// obstacle says why a gate with no finding cannot pass, if it cannot. It never passes for want of anything to look at.
func (v *Verdict) obstacle(checks []Check) string {
	if len(v.Obstacles) > 0 {
		return v.Obstacles[0]
	}
	for _, s := range v.sides {
		if s.Compared() == 0 {
			return "no function has a result on both sides"
		}
		// A limit that the change takes out must not block that very change.
		asked := slices.DeleteFunc(slices.Clone(s.Limits), func(l Limit) bool { return l.Inherited || l.None })
		for _, l := range asked {
			if !s.headMeasures(l.Metric) {
				return fmt.Sprintf("no pipeline measures %s, which has a limit; %s", l.Metric, whatMeasures(l.Metric.Metric()))
			}
		}
		tested := func(c Check) bool {
			return c.Pinned == s.Pinned && c.Subject != Failure && c.Status != Unjudged && !c.unlimited
		}
		if len(asked) > 0 && !slices.ContainsFunc(checks, tested) {
			return "nothing that it gates could be compared"
		}
	}
	for _, c := range checks {
		if c.blocks {
			return fmt.Sprintf("%s in %s: %s", c.what(), c.series(), c.Remark)
		}
	}
	return ""
}

func (s *side) headMeasures(key metric.Key) bool {
	heads := slices.Clone(s.OnlyInHead)
	for _, series := range s.Series {
		heads = append(heads, series.Head)
	}
	return slices.ContainsFunc(heads, func(series store.Series) bool { return series.Totals[key].Measured })
}

func whatMeasures(m metric.Metric) string {
	switch {
	case m.Group == metric.Own:
		return "no table has a metric of that name"
	case m.Source == metric.Program && !m.Counted:
		return "it needs a workload with a `program` that runs rightly"
	case m.Source == metric.Program:
		return "it needs a workload with a `program` that runs rightly, and a hardware counter or valgrind, as `count` allows"
	case m.Counted:
		return "it needs a hardware counter or valgrind, as `count` allows"
	case m.Key == metric.CodegenTime:
		return "it needs `codegen: amd64`, and `passes` that see one function at a time"
	case m.Source == metric.Codegen:
		return "it needs a `codegen` that gives it"
	case m.Source == metric.Checker:
		return "it needs `check`, and functions that get a verdict"
	}
	return "take the limit out, or add a pipeline that does"
}
