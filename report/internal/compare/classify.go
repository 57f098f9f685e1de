package compare

import (
	"cmp"
	"context"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// inputOf returns 0 for a function that is absent, or that a command created.
func inputOf(r *store.Result) uint64 {
	if r == nil {
		return 0
	}
	return r.InputHash
}

func failed(r *store.Result) bool { return r != nil && r.Status.Failed() }

func leftNoOutput(r *store.Result) bool { return failed(r) && r.Status != store.Miscompile }

func (s *Series) surveyModule(functions []*Function) {
	for _, f := range functions {
		before, after := inputOf(f.Base), inputOf(f.Head)
		onOneSide := before == 0 || after == 0
		if before != after && (onOneSide || !s.anyInput) {
			s.edited[f.Module] = true
		}
		if failed(f.Base) || failed(f.Head) {
			s.failed[f.Module] = true
		}
		if leftNoOutput(f.Base) || leftNoOutput(f.Head) {
			s.unfinished[f.Module] = true
		}
	}
}

// classify gives the functions of a module their kinds, and adds to the totals those that belong there.
func (s *Series) classify(ctx context.Context, db *store.Store, functions []*Function, all sums) error {
	s.surveyModule(functions)
	var counted []*Function
	for _, f := range functions {
		if f.Kind = s.admit(f); f.series != nil {
			counted = append(counted, f)
		}
	}
	if s.wholeModules() {
		if err := s.netInlining(ctx, db, counted); err != nil {
			return err
		}
	}
	for _, f := range counted {
		f.Kind = s.count(f, all)
	}
	return nil
}

// admit gives its series to a function that counts towards the totals. For any
// other it returns the kind that sets it apart, or none if it is not worth listing.
func (s *Series) admit(f *Function) Kind {
	s.surveyVerdict(f)

	// What an optimiser creates on one side only is its own doing, if it finished the same module on both.
	// Beside a miscompile that counts as growth, but never as a gain.
	hasNoInput := inputOf(f.Base)|inputOf(f.Head) == 0
	finished := !s.failed[f.Module] || (f.Base == nil && !s.unfinished[f.Module])
	created := hasNoInput && !s.edited[f.Module] && finished
	_, headHasModule := s.wholes[1][f.Module]
	switch {
	case failed(f.Head) && failed(f.Base) && (f.Head.Status != store.Miscompile || f.Base.Status == store.Miscompile):
		s.StillFailing++
		return ""
	case failed(f.Head):
		f.Pass = f.Head.Pass
		return NewlyFailing
	case f.Head == nil && failed(f.Base) && hasNoInput && (headHasModule || f.Module == store.Program):
		return Fixed // a variable, a whole module or a program, which has a result only while it fails
	case (s.Opaque || f.Name == store.Unowned) && s.failed[f.Module] && (f.Base == nil || f.Head == nil) && !failed(f.Base):
		return "" // the failure of its module says all
	case s.BasePipeline.Foreign != s.HeadPipeline.Foreign:
		return "" // the sides have no count in common
	case f.Head == nil && !created:
		return Removed
	case f.Base == nil && !created:
		return Added
	case failed(f.Base) && f.Base.Status == store.Miscompile && f.Inconclusive():
		s.StillFailing++ // nothing shows that it is mended
		return ""
	case failed(f.Base):
		return Fixed
	case s.anyInput:
	case inputOf(f.Base) != inputOf(f.Head):
		return InputChanged
	case s.wholeModules() && s.edited[f.Module] && f.Base.OutputHash != f.Head.OutputHash:
		return InputChanged // it may have inlined what was edited
	}
	f.series = s
	return ""
}

// count adds a function to the totals. It returns no kind for one that is not worth listing.
func (s *Series) count(f *Function, all sums) Kind {
	s.Compared++
	for _, key := range s.keys {
		t := all[key]
		change, paired := f.Change(key)
		switch {
		case s.byModule(key):
		case paired && f.inlined && change == Change{}: // its callers stand for it
		case paired && f.Inconclusive() && !t.Metric.Noisy:
			t.addInconclusive(change)
		case paired:
			t.add(change)
		case has(f.Base, key) || has(f.Head, key):
			t.Unpaired++
		}
		switch t.Metric.Group {
		case metric.Operations:
			f.operations = cmp.Or(f.operations, change.Delta())
		case metric.Own:
			f.own = cmp.Or(f.own, change.Delta())
		}
	}
	f.Instructions, _ = f.Change(metric.Instructions)
	f.CodeBytes, _ = f.Change(metric.CodeBytes)

	lostSize := has(f.Base, metric.CodeBytes) && !gone(f.Head) && !has(f.Head, metric.CodeBytes)
	switch move := cmp.Or(f.Instructions.Delta(), f.CodeBytes.Delta(), f.operations, f.own); {
	case f.inlined:
		return Inlined
	case lostSize && s.alike(metric.CodeBytes):
		return LostSize
	case move > 0:
		return Regressed
	case move < 0 && f.Inconclusive():
		return Unverified
	case move < 0:
		return Improved
	case len(f.Moved()) > 0:
		s.Recounted++
		return Rewritten
	case outputOf(f.Base) != outputOf(f.Head):
		return Rewritten
	}
	return ""
}

func has(r *store.Result, key metric.Key) bool {
	if r == nil {
		return false
	}
	_, found := r.Values[key]
	return found
}

func outputOf(r *store.Result) uint64 {
	if r == nil {
		return 0
	}
	return r.OutputHash
}
