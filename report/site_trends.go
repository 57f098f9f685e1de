package report

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/report/internal/chart"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// retiredTrends is how many series that the latest run lacks are still drawn.
const retiredTrends = 12

// A trendGroup is the charts of one workload and pipeline.
type trendGroup struct {
	Workload store.Workload
	Pipeline string
	Retired  bool // not in the latest run
	Charts   []chartImage
}

type chartImage struct {
	Path, Alt     string
	Width, Height int
}

// trendGroups lists the series of the latest run, and then the most recent others.
func (s *site) trendGroups() []trendGroup {
	var groups []trendGroup
	runs, seen := s.history.Runs, map[[2]string]bool{}
	latest := runs[len(runs)-1]
	for _, run := range slices.Backward(runs) {
		for _, series := range run.Series {
			if key := [2]string{series.Workload, series.Pipeline}; !seen[key] && len(groups) < len(latest.Series)+retiredTrends {
				seen[key] = true
				groups = append(groups, trendGroup{Workload: run.Workload(series.Workload), Pipeline: series.Pipeline, Retired: run != latest})
			}
		}
	}
	return groups
}

func (s *site) writeTrends(ctx context.Context) ([]trendGroup, error) {
	groups := s.trendGroups()
	drawing, ctx := errgroup.WithContext(ctx)
	drawing.SetLimit(runtime.GOMAXPROCS(0))
	for i := range groups {
		g := &groups[i]
		for _, metric := range history.Metrics {
			trend := s.history.Trend(g.Workload, g.Pipeline, metric)
			if len(trend.Points) == 0 {
				continue
			}
			g.Charts = append(g.Charts, chartImage{trendPath(trend), describeTrend(trend), chart.Width, chart.Height})
			drawing.Go(func() error { return s.writeTrend(ctx, trend) })
		}
	}
	return groups, drawing.Wait()
}

func (s *site) writeTrend(ctx context.Context, trend history.Trend) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var image bytes.Buffer
	if err := chart.Trend(&image, trend); err != nil {
		return err
	}
	return s.writeFile(trendPath(trend), image.Bytes())
}

// trendPath is the same in every report, so that links last, and holds no part of any name.
func trendPath(t history.Trend) string {
	series := xxhash.Sum64String(fmt.Sprintf("%q %q", t.Workload.Name, t.Pipeline))
	return fmt.Sprintf("trends/%016x-%s.png", series, strings.ReplaceAll(t.Metric.String(), " ", "-"))
}

// describeTrend is for those who cannot see the chart.
func describeTrend(t history.Trend) string {
	spell := text.Count
	if t.Metric == history.CompileTime {
		spell = text.Duration
	}
	at := func(p history.Point) string { return spell(int64(p.Median)) + " at " + t.Slots[p.Slot].Label() }
	if len(t.Points) == 1 {
		return chart.Title(t) + ", " + at(t.Points[0])
	}
	return fmt.Sprintf("%s, from %s to %s", chart.Title(t), at(t.Points[0]), at(t.Points[len(t.Points)-1]))
}
