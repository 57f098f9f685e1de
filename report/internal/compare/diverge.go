package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// Codegen stands for the pass when the optimised IR is the same, and its size is not.
const Codegen = "codegen"

// findPasses gives their passes to so many of the functions that gained something, the worst
// first, or to all for 0.
func (s *Series) findPasses(ctx context.Context, db *store.Store, limit int) error {
	if limit == NoTraces {
		return nil
	}
	left := cmp.Or(limit, len(s.Functions))
	for _, f := range s.Functions {
		if left == 0 {
			break
		}
		if !f.wantsPass() {
			continue
		}
		if _, err := s.Diverge(ctx, db, f); err != nil {
			return err
		}
		left--
	}
	return s.loadEvents(ctx, db)
}

// Diverge gives a function its account and returns its pass, or "" if the stored traces do not say.
func (s *Series) Diverge(ctx context.Context, db *store.Store, f *Function) (_ string, err error) {
	switch {
	case f.Pass != "" || !s.traceable(f):
	case f.Base.OutputHash == f.Head.OutputHash && len(f.Absorbed)+len(f.GaveUp) == 0:
		if f.Kind == LostSize || slices.ContainsFunc(f.Moved(), isOfCodegen) {
			f.Pass = Codegen
		}
	case s.tracedInRun() == [2]bool{}:
		f.Account, err = ModuleAccount(ctx, db, [2]store.Series{s.Base, s.Head}, f.Module, f.Name)
	case !s.hasCommand():
		f.Account, err = s.functionAccount(ctx, db, f)
	}
	if f.Account != nil {
		f.Pass = f.Account.Pass()
	}
	return f.Pass, err
}

func isOfCodegen(key metric.Key) bool { return key.Metric().Source == metric.Codegen }

// tracedInRun reports for each side whether its run has kept a trace of every function.
func (s *Series) tracedInRun() [2]bool {
	return [2]bool{s.BasePipeline.Scope != store.ModuleScope, s.HeadPipeline.Scope != store.ModuleScope}
}

// traceable reports whether both sides took the function from the same IR to IR.
func (s *Series) traceable(f *Function) bool {
	return !s.Opaque && f.Base != nil && f.Head != nil && !failed(f.Base) && !failed(f.Head) && f.Base.InputHash == f.Head.InputHash
}

// ModuleAccount returns that of a function under two compilers of whole modules, or nil if their stored traces do not say.
func ModuleAccount(ctx context.Context, db *store.Store, pair [2]store.Series, module, function string) (*blame.Account, error) {
	var failure error
	account := blame.Find(function, func(function string) (sides [2]blame.Trace, known bool) {
		for side, series := range pair {
			var err error
			if sides[side], err = db.FunctionTrace(ctx, series, module, function); err != nil {
				failure = cmp.Or(failure, unlessMissing(err))
				return sides, false
			}
		}
		return sides, true
	})
	return account, failure
}

// functionAccount is for built-in passes, of which at least one side's take a function at a time. So no callee is to blame.
func (s *Series) functionAccount(ctx context.Context, db *store.Store, f *Function) (*blame.Account, error) {
	base, baseErr := loadTrace(ctx, db, s.Base, s.BasePipeline, f.Base)
	head, headErr := loadTrace(ctx, db, s.Head, s.HeadPipeline, f.Head)
	if err := cmp.Or(baseErr, headErr); err != nil {
		return nil, unlessMissing(err)
	}
	return blame.Find(f.Name, func(function string) ([2]blame.Trace, bool) { return [2]blame.Trace{base, head}, function == f.Name }), nil
}

func unlessMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func loadTrace(ctx context.Context, db *store.Store, series store.Series, pipeline store.Pipeline, r *store.Result) (blame.Trace, error) {
	if pipeline.Scope == store.ModuleScope {
		return db.FunctionTrace(ctx, series, r.Module, r.Function)
	}
	t := blame.Trace{Hash: r.InputHash, Instructions: r.InstructionsBefore, Pipeline: pipeline.Steps, Ordered: true}
	if len(pipeline.Steps) == 0 {
		return t, nil
	}
	steps, err := db.Trace(ctx, series, store.TraceKey{Input: r.InputHash, Output: r.OutputHash})
	run := blame.Run{Hash: t.Hash, Instructions: t.Instructions}
	for _, step := range steps {
		if step.Step >= len(pipeline.Steps) {
			continue
		}
		if step.Hash != run.Hash {
			run.Hash, run.Instructions = step.Hash, step.Instructions
			t.Uncounted = t.Uncounted || step.Instructions == 0
		}
		run.Pass, run.Step = pipeline.Steps[step.Step], step.Step
		t.Runs = append(t.Runs, run)
	}
	return t, err
}
