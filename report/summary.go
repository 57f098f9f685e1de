package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/overview"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

const (
	summaryWidth      = 120
	summaryFailures   = 10 // that are listed for each workload and pipeline
	summaryOwnMetrics = 8
)

type (
	// An Invocation says how the user calls optbench, for the commands that a summary or a site suggests.
	Invocation = overview.Invocation
	// A Measurement is how a run was made.
	Measurement = overview.Measurement
)

// A Summary is a finished run as text for a terminal. It is in two parts, so that the path of the report can go between.
type Summary struct {
	Results string // the verdict, what failed or was not measured, the totals and their changes
	Next    string // the commands to run next
}

// Summarise sets a run against the previous comparable one.
func Summarise(ctx context.Context, db *store.Store, runID int64, in Invocation) (Summary, error) {
	runs, err := db.Runs(ctx)
	if err != nil {
		return Summary{}, err
	}
	h := history.Outline(runs)
	at := slices.IndexFunc(h.Runs, func(run *history.Run) bool { return run.ID == runID })
	if at < 0 {
		return Summary{}, fmt.Errorf("run %d: %w", runID, store.ErrNotFound)
	}
	o, err := overview.Load(ctx, db, h, h.Runs[at], summaryFailures)
	if err != nil {
		return Summary{}, err
	}
	parts := slices.Concat([]string{summaryHead(o)}, summaryTables(o), []string{summaryNotes(o)})
	return Summary{strings.Join(parts, "\n"), summarySteps(o.Steps(in))}, nil
}

// summaryHead has all that says whether the run can be trusted.
func summaryHead(o *overview.Overview) string {
	var out strings.Builder
	title := strings.TrimSpace(overview.Describe(o.Run) + " " + o.Run.Commit.Subject)
	fmt.Fprintln(&out, text.Clip(title, summaryWidth))
	out.WriteString(text.Wrap(summaryWidth, o.Verdict()))
	for _, line := range o.FailureLines(summaryFailures) {
		fmt.Fprintf(&out, "  %s\n", line) // whole, so that grep finds all of it
	}
	for _, warning := range o.Warnings() {
		out.WriteString(text.Wrap(summaryWidth, warning))
	}
	return out.String()
}

// summaryTables returns the totals and the compiler's own metrics, in as many tables as the width takes.
// Runtime operations fill what room is left in the last one.
func summaryTables(o *overview.Overview) (tables []string) {
	var columns []overview.Column
	layOut := func(columns []overview.Column) string {
		t := o.Table("", columns)
		t.Sized = len(tables) == 0
		return summaryTable(t)
	}
	fits := func(c overview.Column) bool { return text.Width(layOut(append(columns, c))) <= summaryWidth }

	own := o.OwnColumns()
	for _, c := range slices.Concat(o.Totals().Columns, own[:min(len(own), summaryOwnMetrics)]) {
		if len(columns) > 0 && !fits(c) {
			tables = append(tables, layOut(columns))
			columns = nil
		}
		columns = append(columns, c)
	}
	for _, c := range o.OperationColumns() {
		if !fits(c) {
			break
		}
		columns = append(columns, c)
	}
	return append(tables, layOut(columns))
}

func summaryTable(t overview.Table) string {
	columns := []text.Column{{Heading: "pipeline"}}
	for _, c := range t.Columns {
		columns = append(columns, text.Column{Heading: c.Heading, Right: true}, text.Column{Heading: "change", Right: true})
	}
	var rows [][]string
	for _, w := range t.Workloads {
		for _, row := range w.Rows {
			cells := []string{row.Pipeline}
			for _, c := range t.Columns {
				figure := c.Cell(row)
				cells = append(cells, figure.Value, figure.Change)
			}
			rows = append(rows, cells)
		}
	}

	// The workloads share the columns, and their names go between the lines.
	lines := slices.Collect(strings.Lines(text.Table("  ", columns, rows)))
	at := 1
	for _, w := range t.Workloads {
		name := text.Clean(w.Name)
		if w.Synthetic {
			name += " (synthetic)"
		}
		if size := w.Size(); t.Sized && size != "" {
			name += ": " + size
		}
		lines = slices.Insert(lines, at, text.Wrap(summaryWidth, name))
		at += 1 + len(w.Rows)
	}
	return strings.Join(lines, "")
}

func summaryNotes(o *overview.Overview) string {
	notes := o.Notes()
	if more := len(o.OwnColumns()) - summaryOwnMetrics; more > 0 {
		notes = append(notes, fmt.Sprintf("The report has %d more of the compiler's own metrics.", more))
	}
	return text.Wrap(summaryWidth, notes...)
}

// summarySteps gives each command its purpose as a comment, where the line has room. The comments line up if they can.
func summarySteps(steps []overview.Step) string {
	const label, gap = "Next:   ", "  # "
	room := func(s overview.Step) int { return summaryWidth - len(label) - len(gap) - len(s.Purpose) }
	widest, leastRoom := 0, summaryWidth
	for _, s := range steps {
		if width := text.Width(s.Command); width <= room(s) {
			widest, leastRoom = max(widest, width), min(leastRoom, room(s))
		}
	}
	var out strings.Builder
	indent := label
	for _, s := range steps {
		out.WriteString(indent + s.Command)
		if width := text.Width(s.Command); width <= room(s) {
			out.WriteString(strings.Repeat(" ", max(0, min(widest, leastRoom)-width)) + gap + s.Purpose)
		}
		out.WriteString("\n")
		indent = strings.Repeat(" ", len(label))
	}
	return out.String()
}
