package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// ErrNotFound is the cause of an error for something that is not stored.
var ErrNotFound = errors.New("not found")

// whole selects the runs that count: those that are finished, and no shards.
const whole = `finished IS NOT NULL AND shards = 0`

// Runs returns every finished run that is no shard, by id.
func (s *Store) Runs(ctx context.Context) ([]Run, error) {
	runs, err := s.runs(ctx, whole, 0, math.MaxInt64)
	return runs, s.wrap(err)
}

// Run returns one of [Store.Runs], or an error that matches [ErrNotFound].
func (s *Store) Run(ctx context.Context, id int64) (Run, error) {
	runs, err := s.runs(ctx, whole, id, id)
	if err == nil && len(runs) == 0 {
		err = fmt.Errorf("run %d: %w", id, ErrNotFound)
	}
	if err != nil {
		return Run{}, s.wrap(err)
	}
	return runs[0], nil
}

// runs reads the runs that meet a condition, with ids from first to last. What
// describes a run is written with it, so the queries need no transaction.
func (s *Store) runs(ctx context.Context, condition string, first, last int64) ([]Run, error) {
	var runs []Run
	err := each(ctx, s.db, func(rows *sql.Rows) error {
		run, err := scanRun(rows)
		runs = append(runs, run)
		return err
	}, `SELECT id, uid, label, started, finished, commit_sha, parents, subject, committed, corrected, dirty, config, toolchain,
			host, os, arch, cpu, cores, memory_bytes, worker_hash, worker_revision, worker_modified, codegen, jobs, config_tracked,
			shard, shards, provenance, pruned, resumable
		FROM run WHERE id BETWEEN ? AND ? AND (`+condition+`) ORDER BY id`, first, last)
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	first, last = runs[0].ID, runs[len(runs)-1].ID
	byID := make(map[int64]*Run, len(runs))
	for i := range runs {
		byID[runs[i].ID] = &runs[i]
	}
	return runs, errors.Join(s.readWorkloads(ctx, byID, first, last), s.readPipelines(ctx, byID, first, last),
		s.readOmissions(ctx, byID, first, last), s.readSkipped(ctx, byID, first, last), s.readParts(ctx, byID, first, last))
}

func scanRun(rows *sql.Rows) (Run, error) {
	var r Run
	var started int64
	var finished, committed, corrected sql.NullInt64
	var parents string
	var provenance []byte
	err := rows.Scan(&r.ID, &r.UID, &r.Label, &started, &finished, &r.Commit.SHA, &parents, &r.Commit.Subject, &committed, &corrected,
		&r.Dirty, &r.Config, &r.Toolchain,
		&r.Machine.Host, &r.Machine.OS, &r.Machine.Arch, &r.Machine.CPU, &r.Machine.Cores, &r.Machine.MemoryBytes,
		(*hash)(&r.Worker.Hash), &r.Worker.Revision, &r.Worker.Modified, &r.Codegen, &r.Jobs, &r.ConfigTracked,
		&r.Shard.Index, &r.Shard.Count, &provenance, &r.Pruned, &r.Resumable)
	if err == nil {
		err = json.Unmarshal(provenance, &r.Provenance)
	}
	r.Started = time.Unix(0, started).UTC()
	if finished.Valid {
		r.Finished = time.Unix(0, finished.Int64).UTC()
	}
	if committed.Valid {
		r.Commit.Time = time.Unix(committed.Int64, 0).UTC()
	}
	if corrected.Valid {
		r.Commit.Corrected = time.Unix(0, corrected.Int64).UTC()
	}
	if parents != "" {
		r.Commit.Parents = strings.Fields(parents)
	}
	return r, err
}

func (s *Store) readWorkloads(ctx context.Context, runs map[int64]*Run, first, last int64) error {
	return each(ctx, s.db, func(rows *sql.Rows) error {
		var id int64
		var w Workload
		err := rows.Scan(&id, &w.Name, &w.Kind, &w.Synthetic, (*hash)(&w.Digest))
		if run := runs[id]; run != nil {
			run.Workloads = append(run.Workloads, w)
		}
		return err
	}, `SELECT run_id, name, kind, synthetic, digest FROM workload WHERE run_id BETWEEN ? AND ? ORDER BY run_id, position`, first, last)
}

// readPipelines reads each definition once, since most runs have the same few.
func (s *Store) readPipelines(ctx context.Context, runs map[int64]*Run, first, last int64) error {
	type use struct {
		run, definition int64
		name            string
	}
	uses, err := collect(ctx, s.db, func(u *use) []any { return []any{&u.run, &u.definition, &u.name} },
		`SELECT run_id, definition_id, name FROM pipeline WHERE run_id BETWEEN ? AND ? ORDER BY run_id, position`, first, last)
	if err != nil {
		return err
	}
	definitions := map[int64]Pipeline{}
	err = each(ctx, s.db, func(rows *sql.Rows) error {
		var id int64
		var p Pipeline
		var steps []byte
		if err := rows.Scan(&id, &p.Kind, (*string)(&p.Scope), &p.Definition, &steps, &p.Foreign); err != nil {
			return err
		}
		err := json.Unmarshal(steps, &p.Steps)
		definitions[id] = p
		return err
	}, `SELECT id, kind, scope, text, steps, is_foreign FROM definition WHERE id IN (SELECT definition_id FROM pipeline WHERE run_id BETWEEN ? AND ?)`, first, last)
	for _, u := range uses {
		if run, p := runs[u.run], definitions[u.definition]; run != nil {
			p.Name, p.Steps = u.name, slices.Clone(p.Steps)
			run.Pipelines = append(run.Pipelines, p)
		}
	}
	return err
}

// readOmissions follows readPipelines.
func (s *Store) readOmissions(ctx context.Context, runs map[int64]*Run, first, last int64) error {
	return each(ctx, s.db, func(rows *sql.Rows) error {
		var id int64
		var position int
		var workload string
		err := rows.Scan(&id, &position, &workload)
		if run := runs[id]; run != nil && position < len(run.Pipelines) {
			run.Pipelines[position].Omits = append(run.Pipelines[position].Omits, workload)
		}
		return err
	}, `SELECT run_id, p.position, w.name FROM workload AS w JOIN pipeline AS p USING (run_id)
		WHERE run_id BETWEEN ? AND ? AND NOT EXISTS (SELECT 1 FROM series WHERE series.run_id = w.run_id AND workload = w.name AND pipeline = p.name)
		ORDER BY run_id, w.position`, first, last)
}

func (s *Store) readSkipped(ctx context.Context, runs map[int64]*Run, first, last int64) error {
	return each(ctx, s.db, func(rows *sql.Rows) error {
		var id int64
		var input Skipped
		err := rows.Scan(&id, &input.Workload, &input.Module, &input.Cause)
		if run := runs[id]; run != nil {
			run.Skipped = append(run.Skipped, input)
		}
		return err
	}, `SELECT run_id, workload, module, cause FROM skipped WHERE run_id BETWEEN ? AND ? ORDER BY run_id, position`, first, last)
}

func (s *Store) readParts(ctx context.Context, runs map[int64]*Run, first, last int64) error {
	return each(ctx, s.db, func(rows *sql.Rows) error {
		var id, started int64
		var p Part
		err := rows.Scan(&id, &p.UID, &p.Shard.Index, &p.Shard.Count, &started, &p.Jobs,
			&p.Machine.Host, &p.Machine.OS, &p.Machine.Arch, &p.Machine.CPU, &p.Machine.Cores, &p.Machine.MemoryBytes)
		if run := runs[id]; run != nil {
			p.Started = time.Unix(0, started).UTC()
			run.Parts = append(run.Parts, p)
		}
		return err
	}, `SELECT run_id, `+partColumns+` FROM part WHERE run_id BETWEEN ? AND ? ORDER BY run_id, position`, first, last)
}
