package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Begin records the start of a run. The caller must finish or discard the
// writer; if it dies first, the run stays in the database, unseen.
func (s *Store) Begin(ctx context.Context, run Run) (*Writer, error) {
	run.UID, run.Finished = rand.Text(), time.Time{}
	if run.Started.IsZero() {
		run.Started = time.Now()
	}
	run.Workloads, run.Pipelines = slices.Clone(run.Workloads), slices.Clone(run.Pipelines)
	w := &Writer{store: s, run: run, series: map[[2]string]*pending{}, definitions: map[string]int64{}, flushed: time.Now()}
	err := s.write(ctx, func(tx *sql.Tx) error {
		if err := insertRun(ctx, tx, &w.run); err != nil {
			return err
		}
		if err := w.insertPipelines(ctx, tx); err != nil {
			return err
		}
		return w.insertWorkloads(ctx, tx)
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

func insertRun(ctx context.Context, tx *sql.Tx, r *Run) error {
	committed := sql.NullInt64{Int64: r.Commit.Time.Unix(), Valid: !r.Commit.Time.IsZero()}
	return tx.QueryRowContext(ctx, `
		INSERT INTO run (uid, label, started, commit_sha, parents, subject, committed, dirty, config, toolchain,
			host, os, arch, cpu, cores, memory_bytes, worker_hash, worker_revision, worker_modified, codegen, jobs,
			config_tracked, module_floor, outcome_floor, trace_floor)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
			(SELECT ifnull(max(id), 0) FROM module),
			(SELECT ifnull(max(id), 0) FROM outcome),
			(SELECT ifnull(max(id), 0) FROM trace))
		RETURNING id`,
		r.UID, r.Label, r.Started.UnixNano(), r.Commit.SHA, strings.Join(r.Commit.Parents, " "), r.Commit.Subject,
		committed, r.Dirty, r.Config, r.Toolchain,
		r.Machine.Host, r.Machine.OS, r.Machine.Arch, r.Machine.CPU, r.Machine.Cores, r.Machine.MemoryBytes,
		int64(r.Worker.Hash), r.Worker.Revision, r.Worker.Modified, r.Codegen, r.Jobs, r.ConfigTracked,
	).Scan(&r.ID)
}

func (w *Writer) insertPipelines(ctx context.Context, tx *sql.Tx) error {
	for position, p := range w.run.Pipelines {
		steps, err := json.Marshal(append([]string{}, p.Steps...))
		if err != nil {
			return err
		}
		var definition int64
		err = tx.QueryRowContext(ctx, `INSERT INTO definition (command, text, steps) VALUES (?, ?, ?)
			ON CONFLICT DO UPDATE SET command = command RETURNING id`, p.Command, p.Definition, string(steps)).Scan(&definition)
		if err != nil {
			return err
		}
		w.definitions[p.Name] = definition
		_, err = tx.ExecContext(ctx, `INSERT INTO pipeline (run_id, position, name, definition_id) VALUES (?, ?, ?, ?)`,
			w.run.ID, position, p.Name, definition)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) insertWorkloads(ctx context.Context, tx *sql.Tx) error {
	for position, load := range w.run.Workloads {
		_, err := tx.ExecContext(ctx, `INSERT INTO workload (run_id, position, name, kind, synthetic, digest) VALUES (?, ?, ?, ?, ?, ?)`,
			w.run.ID, position, load.Name, load.Kind, load.Synthetic, int64(load.Digest))
		if err != nil {
			return err
		}
		for _, p := range w.run.Pipelines {
			series := &pending{definition: w.definitions[p.Name]}
			err := tx.QueryRowContext(ctx, `INSERT INTO series (run_id, workload, pipeline) VALUES (?, ?, ?) RETURNING id`,
				w.run.ID, load.Name, p.Name).Scan(&series.id)
			if err != nil {
				return err
			}
			w.series[[2]string{load.Name, p.Name}] = series
			w.order = append(w.order, series)
		}
	}
	return nil
}
