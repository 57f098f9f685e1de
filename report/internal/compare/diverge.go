package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/store"
)

// Codegen stands for the pass when the optimised IR is the same, and its size is not.
const Codegen = "codegen"

func (s *Series) findPasses(ctx context.Context, db *store.Store, limit int) (err error) {
	left := cmp.Or(limit, len(s.Functions))
	for _, f := range s.Functions {
		if left <= 0 {
			break
		}
		if !f.wantsPass() {
			continue
		}
		if f.Pass, err = s.Diverge(ctx, db, f); err != nil {
			return err
		}
		left--
	}
	return nil
}

// Diverge returns the first pass after which a function differs between the
// sides, or "" if the stored traces do not say. [Load] asks it of those that grew.
func (s *Series) Diverge(ctx context.Context, db *store.Store, f *Function) (string, error) {
	switch {
	case s.Opaque || f.Base == nil || f.Head == nil || failed(f.Base) || failed(f.Head) || f.Base.InputHash != f.Head.InputHash:
		return "", nil
	case f.Base.OutputHash == f.Head.OutputHash:
		return Codegen, nil
	case s.wholeModules():
		return "", nil
	}
	base, err := loadPath(ctx, db, s.Base, s.BasePipeline, f.Base)
	head, headErr := loadPath(ctx, db, s.Head, s.HeadPipeline, f.Head)
	if err = cmp.Or(err, headErr); errors.Is(err, store.ErrNotFound) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return diverge(&base, &head), nil
}

// A path is what is left of a trace.
type path struct {
	passes []string
	hash   uint64
	steps  []store.TraceStep
}

func loadPath(ctx context.Context, db *store.Store, series store.Series, pipeline store.Pipeline, r *store.Result) (p path, err error) {
	p = path{passes: pipeline.Steps, hash: r.InputHash}
	if len(pipeline.Steps) > 0 {
		p.steps, err = db.Trace(ctx, series, store.TraceKey{Input: r.InputHash, Output: r.OutputHash})
	}
	return p, err
}

// advance goes past the next pass that changed the function, if there is one,
// and also returns those before it that left the function alone.
func (p *path) advance() (idle []string, changer string) {
	for len(p.steps) > 0 {
		step := p.steps[0]
		p.steps = p.steps[1:]
		if step.Step >= len(p.passes) {
			continue
		}
		if step.Hash != p.hash {
			p.hash = step.Hash
			return idle, p.passes[step.Step]
		}
		idle = append(idle, p.passes[step.Step])
	}
	return idle, ""
}

// diverge follows both paths from change to change, so that pipelines with
// different passes line up too, and names the pass at which they part.
func diverge(base, head *path) string {
	for {
		baseIdle, baseChanger := base.advance()
		headIdle, headChanger := head.advance()
		if base.hash == head.hash && baseChanger+headChanger != "" {
			continue
		}
		// A pass that got the same function on both sides, and changed it on one.
		stopped, started := slices.Index(headIdle, baseChanger), slices.Index(baseIdle, headChanger)
		switch {
		case stopped >= 0 && (started < 0 || stopped <= started):
			return baseChanger
		case started >= 0:
			return headChanger
		case baseChanger != "" && len(baseIdle) <= len(headIdle) && slices.Contains(base.passes, headChanger):
			return baseChanger // the head left it out here
		}
		return cmp.Or(headChanger, baseChanger)
	}
}

// A Blame adds up the functions that grew and first diverge at one pass.
type Blame struct {
	Pass                    string
	Functions               int64
	Instructions, CodeBytes int64 // gained
}

// Blames returns the known passes of those functions that grew, the costliest first.
func Blames(functions []*Function) []Blame {
	var blames []Blame
	for _, f := range functions {
		if !f.Grew() || f.Pass == "" {
			continue
		}
		at := slices.IndexFunc(blames, func(b Blame) bool { return b.Pass == f.Pass })
		if at < 0 {
			at, blames = len(blames), append(blames, Blame{Pass: f.Pass})
		}
		blames[at].Functions++
		blames[at].Instructions += f.Instructions.Delta()
		blames[at].CodeBytes += f.CodeBytes.Delta()
	}
	slices.SortStableFunc(blames, func(a, b Blame) int {
		return cmp.Or(cmp.Compare(b.Instructions, a.Instructions), cmp.Compare(b.CodeBytes, a.CodeBytes))
	})
	return blames
}
