package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/store"
)

// record measures and stores a run. If that fails, a resumable one is kept as far as it got.
func (s *session) record(ctx context.Context, db *store.Store, resumable bool) (Outcome, error) {
	run, err := s.describe()
	if err != nil {
		return Outcome{}, err
	}
	run.ConfigTracked, run.Resumable = host.Tracked(ctx, s.config.Dir, filepath.Base(s.config.Path)), resumable
	run.Commit.Corrected = s.checkout.CorrectedDate(ctx)
	if err := s.identify(ctx, &run); err != nil {
		return Outcome{}, err
	}
	if s.writer, err = s.openWriter(ctx, db, run); err != nil {
		return Outcome{}, err
	}
	err = s.measure(ctx)
	s.stopWorkers()
	if err == nil {
		err = s.writer.Finish(ctx)
	}
	switch {
	case err == nil:
		return outcomeOf(context.WithoutCancel(ctx), db, s.writer.RunID())
	case !resumable:
		return Outcome{}, errors.Join(err, s.writer.Discard(ctx))
	}
	s.writer.Suspend()
	s.warnf("run %d is unfinished; the same command with --resume finishes it", s.writer.RunID())
	return Outcome{}, err
}

func (s *session) openWriter(ctx context.Context, db *store.Store, run store.Run) (*store.Writer, error) {
	if run.Resumable && s.options.Resume {
		w, err := db.Resume(ctx, run)
		if err == nil {
			s.begin(fmt.Sprintf("resuming run %d", w.RunID()), 0)
			return w, nil
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, fmt.Errorf("%w; without --resume, a new run begins", err)
		}
		s.warnf("there is no unfinished run to resume, so a new one begins")
	}
	partials, err := db.Partials(ctx)
	if err != nil {
		return nil, err
	}
	abandoned := 0
	for _, p := range partials {
		if p.Resumable && !p.Live && p.Shard == run.Shard {
			abandoned++
		}
	}
	if abandoned > 0 {
		s.warnf("unfinished runs: %d. `optbench runs` lists them, `run --resume` finishes one, and `prune --partial` removes them", abandoned)
	}
	return db.Begin(ctx, run)
}

// outcomeOf asks the store, since a run that was resumed has seen only some of its results.
func outcomeOf(ctx context.Context, db *store.Store, run int64) (Outcome, error) {
	all, err := db.Series(ctx, run)
	outcome := Outcome{RunID: run}
	for _, series := range all {
		outcome.Results, outcome.Failures = outcome.Results+int(series.Functions), outcome.Failures+int(series.Failed)
	}
	return outcome, err
}
