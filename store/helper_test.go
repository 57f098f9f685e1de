//go:build cgo

package store

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optbench/optbench/internal/metric"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func openAt(tb testing.TB, path string) *Store {
	tb.Helper()
	s, err := Open(tb.Context(), path)
	must(tb, err)
	tb.Cleanup(func() { must(tb, s.Close()) })
	return s
}

func newStore(tb testing.TB) *Store {
	tb.Helper()
	return openAt(tb, filepath.Join(tb.TempDir(), FileName))
}

func smallRun() Run {
	return Run{
		Codegen:   "amd64",
		Workloads: []Workload{{Name: "w", Kind: "files"}},
		Pipelines: []Pipeline{{Name: "O2", Definition: "gvn,dce", Steps: []string{"gvn", "dce"}}},
	}
}

func okResult(function string, instructions int64) Result {
	return Result{
		Module: "m", Function: function, Status: OK, InputHash: 1, OutputHash: uint64(instructions),
		InstructionsBefore: 100,
		Values:             metric.Values{metric.Instructions: instructions, metric.CodeBytes: 4 * instructions, metric.CompileTime: 1000 * instructions},
	}
}

// begin starts a small run, and writes a batch to its one series.
func begin(tb testing.TB, s *Store, b Batch) *Writer {
	tb.Helper()
	w, err := s.Begin(tb.Context(), smallRun())
	must(tb, err)
	b.Workload, b.Pipeline = "w", "O2"
	must(tb, w.Add(tb.Context(), b))
	must(tb, w.sync(tb.Context()))
	return w
}

func finish(tb testing.TB, w *Writer) Series {
	tb.Helper()
	must(tb, w.Finish(tb.Context()))
	series, err := w.store.Series(tb.Context(), w.RunID())
	must(tb, err)
	return series[0]
}

func record(tb testing.TB, s *Store, results ...Result) Series {
	tb.Helper()
	return finish(tb, begin(tb, s, Batch{Results: results}))
}

// table returns the rows of a query, as text.
func table(tb testing.TB, s *Store, query string) []string {
	tb.Helper()
	var lines []string
	must(tb, each(tb.Context(), s.db, func(rows *sql.Rows) error {
		columns, _ := rows.Columns()
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = &cells[i]
		}
		err := rows.Scan(cells...)
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(cells...)))
		return err
	}, query))
	return lines
}

func dump(tb testing.TB, s *Store) map[string][]string {
	tb.Helper()
	all := map[string][]string{}
	for _, name := range table(tb, s, `SELECT name FROM sqlite_schema WHERE type = 'table'`) {
		all[name] = table(tb, s, `SELECT * FROM `+name)
	}
	return all
}

func (s *Store) results(ctx context.Context, series Series) (all []Result, err error) {
	err = s.EachResult(ctx, series, func(r Result) error {
		all = append(all, r)
		return nil
	})
	return all, err
}
