package compare

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/store"
)

// A trace is stored once for an input, a definition and an output, by the first
// program that got there. A later one may reach the same output by another way.
// So a trace is certain only if it was just replayed, or if no program but
// those of the two runs has run the definition.

// A Replayer has each side's own program store anew the traces of some results, and reports whether both did.
type Replayer func(base, head store.Series, inBase, inHead []store.Result) bool

// weighTraces settles any doubt by a replay. Failing that, it reads what the runs themselves recorded.
func (s *Series) weighTraces(ctx context.Context, db *store.Store, strangers []store.Run, replay Replayer) error {
	s.doubted = slices.ContainsFunc(strangers, func(run store.Run) bool {
		return slices.ContainsFunc(run.Pipelines, func(p store.Pipeline) bool {
			return len(p.Steps) > 0 && (p.Definition == s.BasePipeline.Definition || p.Definition == s.HeadPipeline.Definition)
		})
	})
	var inBase, inHead []store.Result
	for _, f := range s.Functions {
		if f.wantsTraces() {
			inBase, inHead = append(inBase, *f.Base), append(inHead, *f.Head)
		}
	}
	// A run that was discarded may have left traces too, so a replay does not wait for doubt.
	if s.wholeModules() || replay != nil && (len(inHead) == 0 || replay(s.Base, s.Head, inBase, inHead)) {
		s.doubted = false
	}
	if !s.doubted {
		return nil
	}
	base, baseErr := db.Passes(ctx, s.Base)
	head, headErr := db.Passes(ctx, s.Head)
	for i := range min(len(base), len(head)) {
		if b, h := base[i], head[i]; b.Pass != h.Pass || b.Changed != h.Changed || b.Removed != h.Removed {
			break
		}
		s.agreedSteps = head[i].Step + 1
	}
	return errors.Join(baseErr, headErr)
}

func (f *Function) wantsTraces() bool {
	return f.wantsPass() && f.Base != nil && f.Head != nil && f.Base.InputHash == f.Head.InputHash && f.Base.OutputHash != f.Head.OutputHash
}

// strangers returns the runs of other programs, whose traces may stand for those of the two sides.
func (c *Comparison) strangers(ctx context.Context, db *store.Store) ([]store.Run, error) {
	runs, err := db.Runs(ctx)
	return slices.DeleteFunc(runs, func(r store.Run) bool { return sameProgram(r, c.Base) || sameProgram(r, c.Head) }), err
}

// PassesInDoubt reports whether replaying both sides could change the pass of a function that grew.
func (c *Comparison) PassesInDoubt() bool {
	return slices.ContainsFunc(c.Series, func(s *Series) bool {
		return s.doubted && slices.ContainsFunc(s.Functions, (*Function).wantsTraces)
	})
}

func sameProgram(a, b store.Run) bool {
	return a.Worker.Hash == b.Worker.Hash && a.Programs == b.Programs
}
