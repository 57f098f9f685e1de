package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/conditions"
)

// Begin records the start of a run. The caller must finish, suspend or discard
// the writer. If it dies first, the run stays unfinished: until the next Begin,
// unless it is resumable.
func (s *Store) Begin(ctx context.Context, run Run) (*Writer, error) {
	if shard := run.Shard; shard != (Shard{}) && (shard.Index < 0 || shard.Index >= shard.Count) {
		return nil, fmt.Errorf("there is no shard %s", shard)
	}
	if err := s.tidy(ctx); err != nil {
		return nil, err
	}
	run.UID, run.Finished, run.Pruned = rand.Text(), time.Time{}, false
	if run.Started.IsZero() {
		run.Started = time.Now()
	}
	c, err := s.claim(ctx, run.UID, patience)
	if err != nil {
		return nil, err
	}
	return s.begin(ctx, run, c)
}

// begin takes over the claim.
func (s *Store) begin(ctx context.Context, run Run, c *claim.Claim) (*Writer, error) {
	w := s.newWriter(ctx, run, c)
	err := s.write(ctx, func(tx *sql.Tx) error {
		if err := insertRun(ctx, tx, &w.run); err != nil {
			return err
		}
		if err := errors.Join(insertSkipped(ctx, tx, &w.run), insertParts(ctx, tx, &w.run)); err != nil {
			return err
		}
		if err := w.insertPipelines(ctx, tx); err != nil {
			return err
		}
		return w.insertWorkloads(ctx, tx)
	})
	if err != nil {
		w.end()
		return nil, err
	}
	return w, nil
}

func insertRun(ctx context.Context, tx *sql.Tx, r *Run) error {
	committed := sql.NullInt64{Int64: r.Commit.Time.Unix(), Valid: !r.Commit.Time.IsZero()}
	corrected := sql.NullInt64{Int64: r.Commit.Corrected.UnixNano(), Valid: !r.Commit.Corrected.IsZero()}
	return tx.QueryRowContext(ctx, `
		INSERT INTO run (uid, label, started, commit_sha, parents, subject, committed, corrected, dirty, config, toolchain,
			host, os, arch, cpu, cores, memory_bytes, worker_hash, worker_revision, worker_modified, codegen, jobs,
			config_tracked, shard, shards, provenance, pruned, resumable)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		RETURNING id`,
		r.UID, r.Label, r.Started.UnixNano(), r.Commit.SHA, strings.Join(r.Commit.Parents, " "), r.Commit.Subject,
		committed, corrected, r.Dirty, r.Config, r.Toolchain,
		r.Machine.Host, r.Machine.OS, r.Machine.Arch, r.Machine.CPU, r.Machine.Cores, r.Machine.MemoryBytes,
		int64(r.Worker.Hash), r.Worker.Revision, r.Worker.Modified, r.Codegen, r.Jobs, r.ConfigTracked,
		r.Shard.Index, r.Shard.Count, provenanceText(r.Provenance), r.Pruned, r.Resumable,
	).Scan(&r.ID)
}

func provenanceText(p conditions.Provenance) string {
	text, _ := json.Marshal(p) // strings always encode
	return string(text)
}

func insertSkipped(ctx context.Context, tx *sql.Tx, r *Run) error {
	position := -1
	return insert(ctx, tx, `INSERT INTO skipped (run_id, position, workload, module, cause)`, "", r.Skipped,
		func(args []any, s *Skipped) []any {
			position++
			return append(args, r.ID, position, s.Workload, s.Module, s.Cause)
		})
}

const partColumns = `uid, shard, shards, started, jobs, host, os, arch, cpu, cores, memory_bytes`

// insertParts adds those that are not stored yet.
func insertParts(ctx context.Context, tx *sql.Tx, r *Run) error {
	position := -1
	return insert(ctx, tx, `INSERT OR IGNORE INTO part (run_id, position, `+partColumns+`)`, "", r.Parts,
		func(args []any, p *Part) []any {
			position++
			return append(args, r.ID, position, p.UID, p.Shard.Index, p.Shard.Count, p.Started.UnixNano(), p.Jobs,
				p.Machine.Host, p.Machine.OS, p.Machine.Arch, p.Machine.CPU, p.Machine.Cores, p.Machine.MemoryBytes)
		})
}

func (w *Writer) insertPipelines(ctx context.Context, tx *sql.Tx) error {
	for position, p := range w.run.Pipelines {
		steps, err := json.Marshal(append([]string{}, p.Steps...))
		if err != nil {
			return err
		}
		var definition int64
		err = tx.QueryRowContext(ctx, `INSERT INTO definition (kind, scope, text, steps, is_foreign) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET kind = kind RETURNING id`, p.Kind, string(p.Scope), p.Definition, string(steps), p.Foreign).Scan(&definition)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO pipeline (run_id, position, name, definition_id) VALUES (?, ?, ?, ?)`,
			w.run.ID, position, p.Name, definition)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) insertWorkloads(ctx context.Context, tx *sql.Tx) error {
	for position, workload := range w.run.Workloads {
		_, err := tx.ExecContext(ctx, `INSERT INTO workload (run_id, position, name, kind, synthetic, digest) VALUES (?, ?, ?, ?, ?, ?)`,
			w.run.ID, position, workload.Name, workload.Kind, workload.Synthetic, int64(workload.Digest))
		if err != nil {
			return err
		}
		for _, p := range w.run.Pipelines {
			if slices.Contains(p.Omits, workload.Name) {
				continue
			}
			_, err := tx.ExecContext(ctx, `INSERT INTO series (run_id, workload, pipeline) VALUES (?, ?, ?)`, w.run.ID, workload.Name, p.Name)
			if err != nil {
				return err
			}
		}
	}
	return w.readSeries(ctx, tx)
}
