package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/optbench/optbench/internal/claim"
)

// ErrPruned is the cause of an error for the results of a run that has only its totals left.
var ErrPruned = errors.New("has no results of single functions, since `optbench prune` dropped them")

// needDetail returns an error if one of the series is pruned.
func needDetail(series ...Series) error {
	for _, s := range series {
		if s.Pruned {
			return fmt.Errorf("run %d %w", s.RunID, ErrPruned)
		}
	}
	return nil
}

// PruneOptions say which runs to spare. The latest run of each workload and
// pipeline is always spared, and so is any run that a process is at work on, or holds.
type PruneOptions struct {
	Keep     int           // spare so many of the latest runs
	Younger  time.Duration // spare the runs that ended less than this long ago
	Labelled bool          // do not spare runs that have a label
	Partial  bool          // do not spare recent runs that could be resumed, or shards that could be merged
	DryRun   bool          // change nothing
}

// partialGrace is how long a partial run may wait to be resumed or merged.
const partialGrace = 7 * 24 * time.Hour

// Pruned is what a prune did, or would do.
type Pruned struct {
	Runs     []Run // which lost their detail
	Removed  []Run // unfinished runs and shards, which are gone
	Labelled int   // runs that were spared only for their labels

	BytesBefore, BytesAfter int64
	Note                    string // why space was not returned, if it was not
}

// Prune drops the results of single functions from old runs, with all that only
// those used, and shrinks the file. Totals stay, and so trends do. If it is
// interrupted, the next prune finishes the work.
func (s *Store) Prune(ctx context.Context, options PruneOptions) (Pruned, error) {
	var p Pruned
	var errs [3]error
	p.BytesBefore, errs[0] = s.size(ctx)
	p.Runs, p.Labelled, errs[1] = s.oldRuns(ctx, options)
	p.Removed, errs[2] = s.stalePartials(ctx, options)
	if err := errors.Join(errs[:]...); err != nil || options.DryRun {
		return p, err
	}
	old := p.Runs
	p.Runs = nil
	for _, run := range old {
		if pruned, err := s.pruneUnlessHeld(ctx, run); err != nil {
			return p, err
		} else if pruned {
			p.Runs = append(p.Runs, run)
		}
	}
	stale := p.Removed
	p.Removed = nil
	for _, run := range stale {
		if removed, err := s.remove(ctx, run); err != nil {
			return p, err
		} else if removed {
			p.Removed = append(p.Removed, run)
		}
	}
	var err error
	if p.Note, err = s.shrink(ctx); err == nil {
		p.BytesAfter, err = s.size(ctx)
	}
	return p, err
}

func (s *Store) pruneUnlessHeld(ctx context.Context, run Run) (pruned bool, err error) {
	c, err := s.claim(ctx, run.UID, glance)
	if errors.Is(err, claim.ErrHeld) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer c.Remove()
	return true, s.dropDetail(ctx, run.ID)
}

// Hold keeps a finished run from being pruned, until release is called or the
// process ends. If it has been pruned already, the error matches [ErrPruned].
func (s *Store) Hold(ctx context.Context, run Run) (release func(), err error) {
	c, err := s.await(ctx, claim.Share, run.UID, patience)
	if err != nil {
		return nil, err
	}
	if err := s.CheckDetail(ctx, run.ID); err != nil {
		c.Leave()
		return nil, err
	}
	return c.Leave, nil
}

// CheckDetail returns an error that matches [ErrPruned] if a run is pruned by now. A prune
// marks a run before it drops anything, so without that error all that was read of it is whole.
func (s *Store) CheckDetail(ctx context.Context, run int64) error {
	var pruned bool
	if err := s.db.QueryRowContext(ctx, `SELECT pruned FROM run WHERE id = ?`, run).Scan(&pruned); err != nil {
		return s.wrap(err)
	}
	return needDetail(Series{RunID: run, Pruned: pruned})
}

func (s *Store) size(ctx context.Context) (bytes int64, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&bytes)
	return bytes, s.wrap(err)
}

func (s *Store) oldRuns(ctx context.Context, options PruneOptions) (old []Run, labelled int, err error) {
	runs, runsErr := s.Runs(ctx)
	detailed, detailErr := collect(ctx, s.db, func(id *int64) []any { return []any{id} }, `SELECT DISTINCT run_id FROM series JOIN run ON run.id = run_id
		WHERE pruned AND EXISTS (SELECT 1 FROM sample WHERE series_id = series.id)`)
	// By date, since a merge gives old runs new ids.
	slices.SortStableFunc(runs, func(a, b Run) int { return a.Finished.Compare(b.Finished) })
	seen := map[[2]string]bool{}
	for i, run := range slices.Backward(runs) {
		before := len(seen)
		for _, w := range run.Workloads {
			for _, p := range run.Pipelines {
				seen[[2]string{w.Name, p.Name}] = true
			}
		}
		switch {
		case run.Pruned && !slices.Contains(detailed, run.ID):
		case run.Pruned: // by a prune that was interrupted
			old = append(old, run)
		case len(seen) > before, len(runs)-i <= options.Keep, time.Since(run.Finished) < options.Younger:
		case run.Label != "" && !options.Labelled:
			labelled++
		default:
			old = append(old, run)
		}
	}
	slices.SortFunc(old, func(a, b Run) int { return int(a.ID - b.ID) })
	return old, labelled, errors.Join(runsErr, s.wrap(detailErr))
}

func (s *Store) stalePartials(ctx context.Context, options PruneOptions) ([]Run, error) {
	runs, runsErr := s.runs(ctx, `NOT (`+whole+`)`, 0, math.MaxInt64)
	merged, mergedErr := collect(ctx, s.db, func(uid *string) []any { return []any{uid} }, mergedShards+` ORDER BY 1`)
	return slices.DeleteFunc(runs, func(run Run) bool {
		_, used := slices.BinarySearch(merged, run.UID)
		useful := !used && !run.Pruned && (run.Resumable || !run.Finished.IsZero())
		waiting := useful && !options.Partial && time.Since(run.Started) < max(partialGrace, options.Younger)
		return waiting || claim.Held(s.claimPath(run.UID))
	}), s.wrap(errors.Join(runsErr, mergedErr))
}

// shrink returns a note if it has to leave the space in the file.
func (s *Store) shrink(ctx context.Context) (note string, err error) {
	// No run can begin or resume during a write, so none can come to rely on what is being deleted.
	err = s.write(ctx, func(tx *sql.Tx) error {
		runs, err := collect(ctx, tx, func(r *Run) []any { return []any{&r.ID, &r.UID} }, `SELECT id, uid FROM run WHERE finished IS NULL`)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if claim.Held(s.claimPath(run.UID)) {
				note = fmt.Sprintf("run %d is going on, so the file keeps its size; prune again when it has ended", run.ID)
				return nil
			}
		}
		if _, err := tx.ExecContext(ctx, dropUnused); err != nil {
			return err
		}
		return repack(ctx, tx)
	})
	if err != nil || note != "" {
		return note, err
	}
	err = whileBusy(ctx, func() error {
		_, err := s.db.ExecContext(ctx, `VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
		return err
	})
	if isFull(err) {
		return "there is no room to write the database anew, so the file keeps its size; later runs will use the space in it", nil
	}
	return "", s.wrap(err)
}

// dropUnused deletes the rows that runs share, where no run has them any more.
const dropUnused = `
	DELETE FROM outcome WHERE id NOT IN (SELECT outcome_id FROM sample);
	DELETE FROM module WHERE id NOT IN (SELECT module_id FROM outcome UNION SELECT module_id FROM module_sample);
	DELETE FROM trace WHERE id NOT IN (
		SELECT trace.id FROM (
			SELECT DISTINCT definition_id AS definition, outcome_id FROM series
			CROSS JOIN pipeline ON pipeline.run_id = series.run_id AND name = series.pipeline CROSS JOIN sample ON series_id = series.id)
		CROSS JOIN outcome ON outcome.id = outcome_id
		CROSS JOIN trace ON definition_id = definition AND trace.input_hash = outcome.input_hash AND trace.output_hash = outcome.output_hash);
	DELETE FROM trace AS old WHERE EXISTS (
		SELECT 1 FROM trace AS new
		WHERE (new.definition_id, new.input_hash, new.output_hash) = (old.definition_id, old.input_hash, old.output_hash) AND new.since_run > old.since_run
		AND NOT EXISTS (SELECT 1 FROM run WHERE id >= old.since_run AND id < new.since_run AND NOT pruned));
	DELETE FROM definition WHERE id NOT IN (SELECT definition_id FROM pipeline);
	DELETE FROM verdict WHERE output_hash NOT IN (SELECT output_hash FROM outcome);
	DELETE FROM listing WHERE hash NOT IN (SELECT output_hash FROM outcome);
	DELETE FROM pack WHERE id NOT IN (SELECT pack_id FROM listing)`

// repack writes anew the packs that are mostly listings which are gone.
func repack(ctx context.Context, tx *sql.Tx) error {
	type usage struct {
		pack, used int64
		head       []byte
	}
	packs, err := collect(ctx, tx, func(u *usage) []any { return []any{&u.pack, &u.used, &u.head} },
		`SELECT pack_id, used, substr(data, 1, 32) FROM (SELECT pack_id, sum(length) AS used FROM listing GROUP BY pack_id) JOIN pack ON id = pack_id`)
	if err != nil {
		return err
	}
	packs = slices.DeleteFunc(packs, func(u usage) bool { return 4*u.used >= 3*unpackedSize(u.head) })
	ids := jsonInts(len(packs), func(i int) int64 { return packs[i].pack })
	places, err := collect(ctx, tx, placeFields, selectPlaces+` WHERE pack_id IN (SELECT value FROM json_each(?)) ORDER BY pack_id, start`, ids)
	if err != nil {
		return err
	}
	reader := packReader{q: tx}
	for chunk := range slices.Chunk(places, fewestRows) {
		listings := make([]Listing, len(chunk))
		for i, at := range chunk {
			listings[i].Hash = at.hash
			if listings[i].Text, err = reader.text(ctx, at); err != nil {
				return err
			}
		}
		hashes := jsonInts(len(chunk), func(i int) int64 { return int64(chunk[i].hash) })
		if _, err := tx.ExecContext(ctx, `DELETE FROM listing WHERE hash IN (SELECT value FROM json_each(?))`, hashes); err != nil {
			return err
		}
		if err := writePacks(ctx, tx, packListings(listings)); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM pack WHERE id IN (SELECT value FROM json_each(?))`, ids)
	return err
}
