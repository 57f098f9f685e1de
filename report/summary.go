package report

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/overview"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// summaryFailures is how many failures of one series the terminal lists.
const summaryFailures = 10

// Summary prints a finished run for a terminal: the totals of each workload and
// pipeline, their change since the previous comparable run, and the failures.
func Summary(ctx context.Context, w io.Writer, db *store.Store, runID int64) error {
	runs, err := db.Runs(ctx)
	if err != nil {
		return err
	}
	h := history.Outline(runs)
	at := slices.IndexFunc(h.Runs, func(run *history.Run) bool { return run.ID == runID })
	if at < 0 {
		return fmt.Errorf("run %d: %w", runID, store.ErrNotFound)
	}
	o, err := overview.Load(ctx, db, h, h.Runs[at], summaryFailures)
	if err != nil {
		return err
	}
	var out strings.Builder
	fmt.Fprintln(&out, strings.TrimSpace(overview.Describe(o.Run)+" "+text.Clip(o.Run.Commit.Subject, 72)))
	for _, workload := range o.Workloads {
		printWorkload(&out, workload)
		printSkipped(&out, o.Run.Skipped, workload.Name)
	}
	if unchecked := o.Unchecked(); unchecked != "" {
		fmt.Fprintf(&out, "\n%s", unchecked)
	}
	fmt.Fprintf(&out, "\n%s\n", o.Verdict())
	_, err = io.WriteString(w, out.String())
	return err
}

func printWorkload(out *strings.Builder, w overview.Workload) {
	fmt.Fprintf(out, "\n%s", text.Clean(w.Name))
	if w.Synthetic {
		out.WriteString(" (synthetic)")
	}
	columns := []text.Column{{Heading: "pipeline"}, {Heading: "functions", Right: true}, {Heading: "failed", Right: true}, {Heading: "instructions in", Right: true}}
	for _, m := range w.Metrics() {
		heading := m.Label
		if m.Key == metric.Instructions && w.HasBefore() {
			heading = "out"
		}
		columns = append(columns, text.Column{Heading: heading, Right: true}, text.Column{Heading: "change", Right: true})
	}
	var rows [][]string
	for _, row := range w.Rows {
		cells := []string{row.Pipeline, text.Count(row.Functions), "", row.Before()}
		if row.Failed > 0 {
			cells[2] = text.Count(row.Failed)
		}
		for _, m := range w.Metrics() {
			figure := row.Figure(m)
			cells = append(cells, figure.Value, figure.Change)
		}
		rows = append(rows, cells)
	}
	fmt.Fprintf(out, "\n%s", text.Table("  ", columns, rows))
	for _, note := range w.Notes() {
		fmt.Fprintf(out, "  %s\n", note)
	}
	for _, row := range w.Rows {
		printFailures(out, row)
	}
}

func printFailures(out *strings.Builder, row overview.Row) {
	for _, f := range row.Failures {
		status, message := f.Words()
		where := text.Name(f.Function, 200) + " in " + text.Clean(f.Module)
		if f.Unplaced {
			where = "all of " + text.Clean(f.Module)
		} else if f.Functions > 1 {
			where += ", and with it the module"
		}
		fmt.Fprintf(out, "  FAILED %s: %s: %s", text.Clean(row.Pipeline), where, status)
		if f.Pass != "" {
			fmt.Fprintf(out, " in pass %s", text.Clean(f.Pass))
		}
		if message != "" {
			fmt.Fprintf(out, ": %s", text.Clip(message, 200))
		}
		out.WriteString("\n")
		if _, input, ok := strings.Cut(f.Message, "\ninput: "); ok && f.Status == store.Miscompile {
			fmt.Fprintf(out, "    input: %s\n", text.Clip(input, 200))
		}
	}
	if more := row.MoreFailures(); more > 0 {
		fmt.Fprintf(out, "  FAILED %s: and %s more\n", text.Clean(row.Pipeline), text.Count(more))
	}
}

func printSkipped(out *strings.Builder, all []store.Skipped, workload string) {
	files := slices.DeleteFunc(slices.Clone(all), func(s store.Skipped) bool { return s.Workload != workload })
	for _, s := range files[:min(len(files), summaryFailures)] {
		fmt.Fprintf(out, "  SKIPPED %s: %s\n", text.Clean(s.Module), text.Clip(s.Cause, 200))
	}
	if more := len(files) - summaryFailures; more > 0 {
		fmt.Fprintf(out, "  SKIPPED and %s more\n", text.Count(int64(more)))
	}
}
