package report

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/chart"
	"github.com/optbench/optbench/report/internal/growth"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

type passesPage struct {
	Run       *history.Run
	Tradeoffs []chartImage
	Tables    []passTable
	Ablations []ablationTable
	Data      *chartData // with a group for each table
}

// A passTable is what the passes of one series cost and achieved.
type passTable struct {
	Workload store.Workload
	Pipeline string
	NS       int64 // of all passes
	Passes   []passRow
	Steps    []store.PassTotal // if a pass stands at several
	Rewrites []store.RewriteTotal
	Growth   *chartImage
}

type passRow struct {
	store.PassTotal
	Curve growth.Curve
}

func (s *site) writePasses(ctx context.Context) error {
	page := passesPage{Data: s.newChartData(), Run: s.history.Latest}
	if page.Run != nil {
		if err := s.addTradeoffs(&page); err != nil {
			return err
		}
	}
	for _, g := range s.groups {
		if g.Retired {
			continue
		}
		if err := s.addPassTable(ctx, &page, g); err != nil {
			return err
		}
	}
	ablations, err := s.db.Ablations(ctx)
	if err != nil {
		return err
	}
	for _, a := range ablations {
		page.Ablations = append(page.Ablations, newAblationTable(a))
	}
	return writePage(s, "passes.html", "passes.html", page)
}

func (s *site) addTradeoffs(page *passesPage) error {
	for _, workload := range page.Run.Workloads {
		timed := slices.DeleteFunc(slices.Clone(page.Run.Series), func(s store.Series) bool {
			return s.Workload != workload.Name || !s.Totals[metric.CompileTime].Measured
		})
		if len(timed) == 0 {
			continue
		}
		path := imagePath("passes", workload.Name, "", "pipelines")
		if err := s.writeWith(path, func(w io.Writer) error { return chart.Pipelines(w, workload, timed) }); err != nil {
			return err
		}
		alt := "The size that each pipeline reaches on " + text.Clean(workload.Name) + ", against its compile time"
		page.Tradeoffs = append(page.Tradeoffs, chartImage{path, alt, chart.Width, chart.Height})
	}
	return nil
}

func (s *site) addPassTable(ctx context.Context, page *passesPage, g trendGroup) error {
	series, _ := page.Run.Find(g.Workload.Name, g.Pipeline)
	steps, err := s.db.Passes(ctx, series)
	if err != nil || len(steps) == 0 {
		return err
	}
	rewrites, rewritesErr := s.db.Rewrites(ctx, series)
	sizes, sizesErr := s.db.Sizes(ctx, series)
	lines, linesErr := s.passLines(ctx, page.Data, g)
	if err := cmp.Or(rewritesErr, sizesErr, linesErr); err != nil {
		return err
	}
	t, curves := passTable{Workload: g.Workload, Pipeline: g.Pipeline, Rewrites: rewrites}, growth.Curves(sizes)
	for _, total := range byPass(steps) {
		row := passRow{PassTotal: total}
		if at := slices.IndexFunc(curves, func(c growth.Curve) bool { return c.Pass == total.Pass }); at >= 0 {
			row.Curve = curves[at]
		}
		t.NS, t.Passes = t.NS+total.NS, append(t.Passes, row)
	}
	if len(steps) > len(t.Passes) {
		t.Steps = steps
	}
	if len(curves) > 0 {
		alt := text.Clean(g.Workload.Name+", "+g.Pipeline) + ": the time of each pass against the size of a function"
		t.Growth = &chartImage{imagePath("passes", g.Workload.Name, g.Pipeline, "growth"), alt, chart.Width, chart.Height}
		err = s.writeWith(t.Growth.Path, func(w io.Writer) error { return chart.Growth(w, g.Workload, g.Pipeline, curves) })
	}
	page.Tables, page.Data.Groups = append(page.Tables, t), append(page.Data.Groups, lines)
	return err
}

// byPass adds up the steps of each pass, and puts the slowest first.
func byPass(steps []store.PassTotal) (passes []store.PassTotal) {
	for _, step := range steps {
		at := slices.IndexFunc(passes, func(p store.PassTotal) bool { return p.Pass == step.Pass })
		if at < 0 {
			at, passes = len(passes), append(passes, store.PassTotal{Pass: step.Pass})
		}
		p := &passes[at]
		p.Runs, p.Changed, p.NS, p.Removed = p.Runs+step.Runs, p.Changed+step.Changed, p.NS+step.NS, p.Removed+step.Removed
	}
	slices.SortStableFunc(passes, func(a, b store.PassTotal) int { return cmp.Compare(b.NS, a.NS) })
	return passes
}
