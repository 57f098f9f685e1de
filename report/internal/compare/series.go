package compare

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A Series compares one workload under one pipeline on each side.
type Series struct {
	Base, Head                 store.Series
	BasePipeline, HeadPipeline store.Pipeline
	Synthetic                  bool

	Instructions, CodeBytes Metric
	Tallies                 [len(Tallies)]Metric // with no geometric mean, since the stored totals do not say how many are 0
	Executed                Metric               // over the functions that were checked on the same inputs
	CompileNS               Metric               // stored times, which show trends and prove nothing

	Functions    []*Function // those that differ, by [ByMove] and then by name; see [Options.Listed]
	StillFailing int64
	Grown        int64 // functions with either size larger
	Spread       Spread
	counts       map[Kind]int64

	anyInput, sizes, times bool
	edited                 map[string]bool // modules whose input differs
	failed                 map[string]bool // modules with a function that differs and failed
}

// Name says which series it is, fit for printing.
func (s *Series) Name() string {
	if s.Base.Pipeline == s.Head.Pipeline {
		return seriesName(s.Head.Workload, s.Head.Pipeline)
	}
	return seriesName(s.Head.Workload, s.Base.Pipeline) + " → " + text.Clip(s.Head.Pipeline, 60)
}

// Of returns the functions of a kind, in their order.
func (s *Series) Of(kind Kind) []*Function {
	return slices.DeleteFunc(slices.Clone(s.Functions), func(f *Function) bool { return f.Kind != kind })
}

// Count returns how many functions are of a kind, listed or not.
func (s *Series) Count(kind Kind) int64 { return s.counts[kind] }

// wholeModules reports whether a side optimises each module as one.
func (s *Series) wholeModules() bool { return s.BasePipeline.Command || s.HeadPipeline.Command }

func (s *Series) load(ctx context.Context, db *store.Store, listed int) error {
	s.counts, s.edited, s.failed = map[Kind]int64{}, map[string]bool{}, map[string]bool{}
	rest, trimmed := remainder{Totals: s.Base.Totals}, 0
	err := s.eachModule(ctx, db, func(functions []*Function) {
		s.surveyModule(functions)
		for _, f := range functions {
			if f.Base != nil {
				rest.subtract(f.Base)
			}
			if f.Kind = s.classify(f); f.Kind != "" {
				s.list(f)
			}
		}
		if listed > 0 && len(s.Functions) > trimmed+listed {
			s.trim(listed)
			trimmed = len(s.Functions)
		}
	})
	if err != nil {
		return err
	}
	s.trim(listed)
	s.addShared(rest)
	if !s.Base.CodeBytes.Valid || !s.Head.CodeBytes.Valid || !s.sizes {
		s.CodeBytes = Metric{}
	}
	return s.addTimes(ctx, db)
}

// A remainder is the totals of the base, less the results that the head lacks.
type remainder struct {
	store.Totals
	tallied [len(Tallies)]int64 // in those results
}

func (rest *remainder) subtract(r *store.Result) {
	rest.Functions--
	switch {
	case r.Status.Failed():
		rest.Failed--
		return
	case r.Status == store.Removed:
		rest.Removed--
	case !r.CodeBytes.Valid:
		rest.Unsized--
	}
	if r.Check.Verdict == store.Same {
		rest.Checked, rest.Executed = rest.Checked-1, rest.Executed-r.Check.Executed
	}
	for t, tally := range Tallies {
		rest.tallied[t] += tally.Of(&r.Counts)
	}
	rest.Instructions -= r.Instructions
	rest.CodeBytes.Int64 -= r.CodeBytes.Int64
}

// addShared adds the results that both sides have.
func (s *Series) addShared(rest remainder) {
	for t, tally := range Tallies {
		s.Tallies[t].addEqual(rest.Functions-rest.Failed, 0, tally.Of(&rest.Counts)-rest.tallied[t])
	}
	s.StillFailing += rest.Failed
	s.Executed.addEqual(rest.Checked, 0, rest.Executed)
	s.Instructions.addEqual(rest.Functions-rest.Failed, rest.Removed, rest.Instructions)
	s.CodeBytes.addEqual(rest.Functions-rest.Failed-rest.Unsized, rest.Removed, rest.CodeBytes.Int64)
}

// inputOf returns 0 for a function that is absent, or that a command created.
func inputOf(r *store.Result) uint64 {
	if r == nil {
		return 0
	}
	return r.InputHash
}

func failed(r *store.Result) bool { return r != nil && r.Status.Failed() }

func (s *Series) surveyModule(functions []*Function) {
	for _, f := range functions {
		if before, after := inputOf(f.Base), inputOf(f.Head); before != after && (!s.anyInput || before == 0 || after == 0) {
			s.edited[f.Module] = true
		}
		if failed(f.Base) || failed(f.Head) {
			s.failed[f.Module] = true
		}
	}
}

// classify adds a function to the totals if it belongs there. It returns no kind for one that is not worth listing.
func (s *Series) classify(f *Function) Kind {
	// What a command creates on one side only is its own doing, if it finished the same module on both.
	created := s.wholeModules() && inputOf(f.Base)|inputOf(f.Head) == 0 && !s.edited[f.Module] && !s.failed[f.Module]
	switch {
	case failed(f.Head) && failed(f.Base) && (f.Head.Status != store.Miscompile || f.Base.Status == store.Miscompile):
		s.StillFailing++
		return ""
	case failed(f.Head):
		f.Pass = f.Head.Pass
		return NewlyFailing
	case f.Head == nil && !created:
		return Removed
	case f.Base == nil && !created:
		return Added
	case failed(f.Base):
		return Fixed
	case s.anyInput:
	case inputOf(f.Base) != inputOf(f.Head):
		return InputChanged
	case s.wholeModules() && s.edited[f.Module] && f.Base.OutputHash != f.Head.OutputHash:
		return InputChanged // it may have inlined what was edited
	}
	return s.measure(f)
}

func (s *Series) measure(f *Function) Kind {
	gone := &store.Result{Status: store.Removed}
	base, head := cmp.Or(f.Base, gone), cmp.Or(f.Head, gone)
	sized := func(r *store.Result) bool { return s.sizes && (r.CodeBytes.Valid || r.Status == store.Removed) }

	f.Instructions = Change{base.Instructions, head.Instructions}
	s.Instructions.add(f.Instructions)
	for t, tally := range Tallies {
		f.Tallies[t] = Change{tally.Of(&base.Counts), tally.Of(&head.Counts)}
		s.Tallies[t].add(f.Tallies[t])
	}
	if sized(base) && sized(head) {
		f.CodeBytes = Change{base.CodeBytes.Int64, head.CodeBytes.Int64}
		s.CodeBytes.add(f.CodeBytes)
	}
	if b, h := base.Check, head.Check; b.Verdict == store.Same && h.Verdict == store.Same && b.ExecutedBefore == h.ExecutedBefore {
		s.Executed.add(Change{b.Executed, h.Executed})
	}
	if s.times && base.CompileNS.Valid && head.CompileNS.Valid {
		s.CompileNS.add(Change{base.CompileNS.Int64, head.CompileNS.Int64})
	}
	switch move := cmp.Or(f.Instructions.Delta(), f.CodeBytes.Delta(), f.tallyMove()); {
	case s.sizes && base.CodeBytes.Valid && !sized(head):
		return LostSize
	case move > 0:
		return Regressed
	case move < 0:
		return Improved
	case base.OutputHash != head.OutputHash:
		return Rewritten
	}
	return ""
}

func (s *Series) addTimes(ctx context.Context, db *store.Store) error {
	switch {
	case !s.times:
		return nil
	case !s.wholeModules():
		return db.EachSharedTime(ctx, s.Base, s.Head, func(base, head int64) { s.CompileNS.add(Change{base, head}) })
	}
	bases, err := moduleTimes(ctx, db, s.Base, s.BasePipeline)
	if err != nil {
		return err
	}
	heads, err := moduleTimes(ctx, db, s.Head, s.HeadPipeline)
	for _, module := range slices.Sorted(maps.Keys(heads)) {
		if base, ok := bases[module]; ok && !s.failed[module] && (s.anyInput || !s.edited[module]) {
			s.CompileNS.add(Change{base, heads[module]})
		}
	}
	return err
}

func moduleTimes(ctx context.Context, db *store.Store, series store.Series, pipeline store.Pipeline) (map[string]int64, error) {
	times := map[string]int64{}
	if !pipeline.Command {
		return times, db.EachResult(ctx, series, func(r store.Result) error {
			times[r.Module] += r.CompileNS.Int64
			return nil
		})
	}
	modules, err := db.Modules(ctx, series)
	for _, m := range modules {
		if m.CompileNS.Valid && m.Message == "" {
			times[m.Module] = m.CompileNS.Int64
		}
	}
	return times, err
}
