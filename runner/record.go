package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// ErrChanged is the cause of an error for a run whose code was changed while it was measured.
var ErrChanged = errors.New("the code changed during the run")

// Record measures the session, and returns the stored run. If the code changes meanwhile, nothing is stored.
func (s *Session) Record(ctx context.Context, db *store.Store) (store.Run, error) {
	w, err := db.Begin(ctx, s.newRun(ctx, time.Now()))
	if err != nil {
		return store.Run{}, err
	}
	change, err := s.fill(ctx, w)
	if err == nil && change != "" {
		err = fmt.Errorf("%w: %s", ErrChanged, change)
	}
	if err == nil {
		err = w.Finish(ctx)
	}
	if err != nil {
		return store.Run{}, errors.Join(err, w.Discard(ctx))
	}
	return db.Run(ctx, w.RunID())
}

// recordResumable keeps a run that fails as far as it got.
func (s *Session) recordResumable(ctx context.Context, db *store.Store, started time.Time) (Outcome, error) {
	run := s.newRun(ctx, started)
	run.Resumable = true
	w, err := s.openWriter(ctx, db, run)
	if err != nil {
		return Outcome{}, err
	}
	change, err := s.fill(ctx, w)
	if err == nil {
		err = w.Finish(ctx)
	}
	if err != nil {
		w.Suspend()
		s.log.Warnf("run %d is unfinished; the same command with --resume finishes it", w.RunID())
		return Outcome{}, err
	}
	if change != "" {
		s.log.Warnf("%v: %s; so it is stored as dirty, and stands for no commit", ErrChanged, change)
	}
	return outcomeOf(context.WithoutCancel(ctx), db, w.RunID())
}

func (s *Session) newRun(ctx context.Context, started time.Time) store.Run {
	run := s.Describe()
	run.Started, run.ConfigTracked = started, s.configTracked(ctx)
	if run.Commit.SHA != "" {
		run.Commit.Corrected = s.watch.Repo.CorrectedDate(ctx, run.Commit.SHA)
	}
	return run
}

// fill measures into a writer, and says how the code changed meanwhile, if it did.
func (s *Session) fill(ctx context.Context, w *store.Writer) (change string, err error) {
	if err := s.measure(ctx, s.workloadUnits(), w, engine.Job{Cache: w, Verdicts: w}); err != nil {
		return "", err
	}
	change, err = s.watch.Changed(ctx)
	w.Amend(s.watch.Dirty() || change != "", s.provenance())
	return change, err
}

func (s *Session) openWriter(ctx context.Context, db *store.Store, run store.Run) (*store.Writer, error) {
	if s.options.Resume {
		w, err := db.Resume(ctx, run)
		if err == nil {
			s.watch.Doubt("it was resumed") // nobody looked at the checkout when the first try ended
			s.log.Begin(fmt.Sprintf("resuming run %d", w.RunID()), 0)
			return w, nil
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, fmt.Errorf("%w; without --resume, a new run begins", err)
		}
		s.log.Warnf("there is no unfinished run to resume, so a new one begins")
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
		s.log.Warnf("unfinished runs: %d. `optbench runs` lists them, `run --resume` finishes one, and `prune --partial` removes them", abandoned)
	}
	return db.Begin(ctx, run)
}

// outcomeOf asks the store, since a run that was resumed has seen only some of its results.
func outcomeOf(ctx context.Context, db *store.Store, run int64) (Outcome, error) {
	all, err := db.Series(ctx, run)
	outcome := Outcome{RunID: run}
	for _, series := range all {
		outcome.Results += int(series.Functions)
		outcome.Failures += int(series.Failed)
	}
	return outcome, err
}
