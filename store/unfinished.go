package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/conditions"
)

// A Partial is a run that does not count: one that is unfinished, or a shard that is not merged here.
type Partial struct {
	Run
	Live    bool  // a process is at work on it
	Results int64 // stored so far
}

// Partials returns the partial runs, by id.
func (s *Store) Partials(ctx context.Context) ([]Partial, error) {
	runs, err := s.runs(ctx, `finished IS NULL OR shards > 0 AND uid NOT IN (`+mergedShards+`)`, 0, math.MaxInt64)
	partials := make([]Partial, len(runs))
	for i := 0; i < len(runs) && err == nil; i++ {
		partials[i] = Partial{Run: runs[i], Live: claim.Held(s.claimPath(runs[i].UID))}
		err = s.db.QueryRowContext(ctx, `SELECT count(*) FROM series CROSS JOIN sample ON series_id = id WHERE run_id = ?`, runs[i].ID).
			Scan(&partials[i].Results)
	}
	return partials, s.wrap(err)
}

func (s *Store) unfinished(ctx context.Context) ([]Run, error) {
	runs, err := s.runs(ctx, `finished IS NULL`, 0, math.MaxInt64)
	return runs, s.wrap(err)
}

// claimPrefix begins the names of the files that writers lock, one for each run.
func (s *Store) claimPrefix() string {
	resolved, _ := filepath.EvalSymlinks(s.path) // so that all names of a database agree
	return cmp.Or(resolved, s.path) + "-run-"
}

func (s *Store) claimPath(uid string) string {
	return fmt.Sprintf("%s%016x", s.claimPrefix(), xxhash.Sum64String(uid))
}

// glance is longer than anyone holds a claim just to see whether it is free.
const glance = 250 * time.Millisecond

// claim makes a run this process's own, waiting so long for its owner to let go.
func (s *Store) claim(ctx context.Context, uid string, wait time.Duration) (*claim.Claim, error) {
	return s.await(ctx, claim.Take, uid, wait)
}

func (s *Store) await(ctx context.Context, take func(path string) (*claim.Claim, error), uid string, wait time.Duration) (*claim.Claim, error) {
	for start := time.Now(); ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		c, err := take(s.claimPath(uid))
		if !errors.Is(err, claim.ErrHeld) || time.Since(start) >= wait {
			return c, s.wrap(err)
		}
	}
	return nil, ctx.Err()
}

// reread returns a run as it is now, or nil. Until a run is claimed, anything may become of it.
func (s *Store) reread(ctx context.Context, uid string) (*Run, error) {
	var id int64
	if err := s.db.QueryRowContext(ctx, `SELECT ifnull(max(id), 0) FROM run WHERE uid = ?`, uid).Scan(&id); err != nil {
		return nil, s.wrap(err)
	}
	runs, err := s.runs(ctx, `1`, id, id)
	if len(runs) == 0 || runs[0].UID != uid {
		return nil, s.wrap(err)
	}
	return &runs[0], s.wrap(err)
}

// remove discards a partial run, unless it is live or has been finished since it was read.
func (s *Store) remove(ctx context.Context, run Run) (removed bool, err error) {
	c, err := s.claim(ctx, run.UID, 0)
	if errors.Is(err, claim.ErrHeld) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer c.Remove()
	now, err := s.reread(ctx, run.UID)
	if err != nil || now == nil || !now.Finished.Equal(run.Finished) {
		return false, err
	}
	return true, s.discard(ctx, now.ID)
}

// tidy removes what killed writers left that is of no use to anyone.
func (s *Store) tidy(ctx context.Context) error {
	dir, prefix := filepath.Split(s.claimPrefix())
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // they take no space, so failing to is no harm
	for _, entry := range entries {
		if digits, ok := strings.CutPrefix(entry.Name(), prefix); ok && len(digits) == 16 && strings.Trim(digits, "0123456789abcdef") == "" {
			if c, err := claim.Take(dir + entry.Name()); err == nil {
				c.Remove()
			}
		}
	}
	return s.removeUnfinished(ctx, func(run Run) bool { return !run.Resumable })
}

func (s *Store) removeUnfinished(ctx context.Context, unwanted func(Run) bool) error {
	runs, err := s.unfinished(ctx)
	for _, run := range runs {
		if err == nil && unwanted(run) {
			_, err = s.remove(ctx, run)
		}
	}
	return err
}

// supersedes reports whether r, once finished, has done what an unfinished run set out to do.
func (r *Run) supersedes(other Run) bool {
	return other.ID < r.ID && other.Shard == r.Shard && other.Label == r.Label && other.Config == r.Config
}

// Resume takes up the latest unfinished run that measures exactly what run
// describes, and has its label unless that is empty. If there is no unfinished
// run of that shard and label, the error matches [ErrNotFound].
func (s *Store) Resume(ctx context.Context, run Run) (*Writer, error) {
	runs, err := s.unfinished(ctx)
	if err != nil {
		return nil, err
	}
	var refusal error
	for _, old := range slices.Backward(runs) {
		otherLabel := run.Label != "" && old.Label != run.Label
		if !old.Resumable || old.Shard != run.Shard || otherLabel {
			continue
		}
		if what := old.Conditions().Difference(run.Conditions(), conditions.ToResume...); what != "" {
			refusal = cmp.Or(refusal, fmt.Errorf("run %d cannot be resumed: the %s changed since it began", old.ID, what))
			continue
		}
		w, err := s.reopen(ctx, old.UID, Part{Started: run.Started, Machine: run.Machine, Jobs: run.Jobs})
		if errors.Is(err, claim.ErrHeld) {
			refusal = cmp.Or(refusal, fmt.Errorf("run %d cannot be resumed: another process is still at work on it", old.ID))
		} else if !errors.Is(err, ErrNotFound) {
			return w, err
		}
	}
	return nil, cmp.Or(refusal, errNothingToResume)
}

var errNothingToResume = fmt.Errorf("an unfinished run: %w", ErrNotFound)

func (s *Store) reopen(ctx context.Context, uid string, here Part) (*Writer, error) {
	c, err := s.claim(ctx, uid, glance)
	if err != nil {
		return nil, err
	}
	run, err := s.reread(ctx, uid)
	if err != nil || run == nil || !run.Finished.IsZero() || !run.Resumable {
		c.Remove()
		return nil, cmp.Or(err, errNothingToResume)
	}
	parts := run.parts()
	if last := parts[len(parts)-1]; last.Machine != here.Machine || last.Jobs != here.Jobs {
		run.Parts = append(parts, here)
	}
	w := s.newWriter(ctx, *run, c)
	w.part = max(0, len(run.Parts)-1)
	err = s.write(ctx, func(tx *sql.Tx) error { return errors.Join(insertParts(ctx, tx, run), w.readPlace(ctx, tx)) })
	if err != nil {
		w.end()
		return nil, err
	}
	return w, nil
}

// readPlace gives a writer what one that began the run would know.
func (w *Writer) readPlace(ctx context.Context, tx *sql.Tx) error {
	err := w.readSeries(ctx, tx)
	if err == nil {
		w.resumed, err = collect(ctx, tx, func(n *int) []any { return []any{n} }, `SELECT number FROM unit WHERE run_id = ? ORDER BY number`, w.run.ID)
	}
	return err
}

// HasUnit reports whether a unit was stored before the run was resumed.
func (w *Writer) HasUnit(number int) bool {
	_, found := slices.BinarySearch(w.resumed, number)
	return found
}

// Suspend ends the writer and leaves the run unfinished, for [Store.Resume]. It
// tries for a moment to write what is pending; a unit that it cannot write is
// only measured again. Once the writer has ended it does nothing.
func (w *Writer) Suspend() {
	defer time.AfterFunc(3*time.Second, w.cancel).Stop()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.ended {
		_ = w.flush(w.background)
	}
	w.end()
}
