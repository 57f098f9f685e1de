package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/chart"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// retiredTrends is how many series that the latest run lacks are still drawn.
const retiredTrends = 12

// A trendGroup is the trends of one workload and pipeline.
type trendGroup struct {
	Workload store.Workload
	Pipeline string
	Retired  bool // not in the latest run
	Opaque   bool // see [store.Run.Opaque]
	Trends   map[metric.Key]history.Trend
}

// mostCharts bounds those of one series, whose compiler may report many metrics.
const mostCharts = 16

// main returns the trends of the main metrics, of a compiler's own, and of data where the compiler lays that out.
func (g trendGroup) main() (trends []history.Trend) {
	for _, key := range metric.SortedKeys(g.Trends) {
		group := key.Metric().Group
		if group == metric.Main || group == metric.Own || (key == metric.DataBytes && g.Opaque) {
			trends = append(trends, g.Trends[key])
		}
	}
	return trends[:min(len(trends), mostCharts)]
}

// points returns those of its first trend, which is of instructions unless the compiler reports none.
func (g trendGroup) points() []history.Point {
	if trends := g.main(); len(trends) > 0 {
		return trends[0].Points
	}
	return nil
}

type chartImage struct {
	Path, Alt     string
	Width, Height int
}

// Charts returns the group's PNG files.
func (g trendGroup) Charts() (images []chartImage) {
	for _, trend := range g.main() {
		images = append(images, chartImage{trendPath(trend), describeTrend(trend), chart.Width, chart.Height})
	}
	return images
}

// FirstCharts returns as many of those as fit side by side.
func (g trendGroup) FirstCharts() []chartImage {
	images := g.Charts()
	return images[:min(len(images), 3)]
}

// Single reports whether its trends have only one point so far.
func (g trendGroup) Single() bool { return len(g.points()) == 1 }

// trendGroups has the series of the latest run, and then the most recent others.
func (s *site) trendGroups() (groups []trendGroup) {
	latest, seen := s.history.Latest, map[[2]string]bool{}
	if latest == nil {
		return nil
	}
	for _, run := range slices.Backward(append(slices.Clip(s.history.Runs), latest)) {
		for _, series := range run.Series {
			key := [2]string{series.Workload, series.Pipeline}
			if seen[key] || len(groups) == len(latest.Series)+retiredTrends {
				continue
			}
			g := trendGroup{Workload: run.Workload(series.Workload), Pipeline: series.Pipeline, Retired: run != latest}
			g.Opaque = run.Opaque(series.Workload, series.Pipeline)
			g.Trends = s.history.Trends(g.Workload, g.Pipeline)
			seen[key] = true
			groups = append(groups, g)
		}
	}
	return groups
}

func (s *site) trendImages() (jobs []func(context.Context) error) {
	for _, g := range s.groups {
		for _, trend := range g.main() {
			jobs = append(jobs, func(context.Context) error {
				return s.writeWith(trendPath(trend), func(w io.Writer) error { return chart.Trend(w, trend) })
			})
		}
	}
	return jobs
}

// imagePath is the same in every report, so that links last, and holds no part of any name.
func imagePath(folder, workload, pipeline, kind string) string {
	series := xxhash.Sum64String(fmt.Sprintf("%q %q", workload, pipeline))
	return fmt.Sprintf("%s/%016x-%s.png", folder, series, strings.ReplaceAll(kind, " ", "-"))
}

func trendPath(t history.Trend) string {
	kind := t.Metric.Label
	if t.Metric.Group == metric.Own {
		kind = fmt.Sprintf("own %016x", xxhash.Sum64String(kind))
	}
	return imagePath("trends", t.Workload.Name, t.Pipeline, kind)
}

// describeTrend is for those who cannot see the chart.
func describeTrend(t history.Trend) string {
	at := func(p history.Point) string {
		return text.Value(t.Metric, int64(p.Median)) + " at " + t.Slots[p.Slot].Label()
	}
	if len(t.Points) == 1 {
		return chart.Title(t) + ", " + at(t.Points[0])
	}
	return fmt.Sprintf("%s, from %s to %s", chart.Title(t), at(t.Points[0]), at(t.Points[len(t.Points)-1]))
}

// A changePoint is a step in a main metric.
type changePoint struct {
	history.Trend
	Base, Head *history.Run
	Shift      float64
}

// Since returns the base's commit if others lie between it and the head's, and may have made the step.
func (c changePoint) Since() string {
	if base, head := c.Base.Commit.SHA, c.Head.Commit; head.SHA != "" && head.SHA != base && !slices.Contains(head.Parents, base) {
		return base
	}
	return ""
}

// changePoints returns them all, the newest first.
func (s *site) changePoints() (all []changePoint) {
	for _, g := range s.groups {
		for _, t := range g.main() {
			for _, p := range t.Points {
				if p.Shift != 0 {
					all = append(all, changePoint{t, t.Points[p.From].Run, p.Run, p.Shift})
				}
			}
		}
	}
	places := map[*history.Run]int{}
	for i, slot := range s.history.Slots {
		for _, run := range slot.Runs {
			places[run] = i
		}
	}
	slices.SortStableFunc(all, func(a, b changePoint) int { return cmp.Compare(places[b.Head], places[a.Head]) })
	return all
}

// chartData is what charts.js draws. Each element with a data-charts attribute offers one list of Groups.
type chartData struct {
	Runs        map[int64]chartRun `json:"runs"`
	Comparisons []string           `json:"comparisons"`
	Groups      [][]chartLine      `json:"groups"`
}

type chartRun struct {
	Label   string         `json:"label"`
	Subject string         `json:"subject,omitempty"`
	Date    string         `json:"date"`
	Origin  history.Origin `json:"origin,omitempty"`
}

type chartLine struct {
	Pass   string       `json:"pass,omitempty"` // if it is of one
	Name   string       `json:"name"`
	Axis   string       `json:"axis"`
	Unit   string       `json:"unit,omitempty"`
	Image  string       `json:"image,omitempty"`
	Points []chartPoint `json:"points"`
}

// A chartPoint has short keys, since a long history has a hundred thousand.
type chartPoint struct {
	Run        int64   `json:"r"`
	Slot       int     `json:"x"`
	Value      float64 `json:"y"`
	From       int     `json:"p"`
	Runs       int     `json:"n,omitempty"` // if there are several, as with Min and Max
	Min        float64 `json:"lo,omitempty"`
	Max        float64 `json:"hi,omitempty"`
	Shift      float32 `json:"shift,omitempty"`
	Break      string  `json:"break,omitempty"`
	Apart      bool    `json:"apart,omitempty"` // it cannot be compared with From
	Incomplete bool    `json:"incomplete,omitempty"`
	OffScale   bool    `json:"off,omitempty"`
}

func (s *site) newChartData() *chartData {
	d := &chartData{Runs: map[int64]chartRun{}, Comparisons: []string{}}
	for _, c := range s.comparisons {
		d.Comparisons = append(d.Comparisons, c.Name)
	}
	return d
}

// place returns a point with all but its values, and notes its run.
func (d *chartData) place(t history.Trend, p history.Point) chartPoint {
	if _, ok := d.Runs[p.Run.ID]; !ok {
		slot := t.Slots[p.Slot]
		d.Runs[p.Run.ID] = chartRun{
			slot.Label(), text.Clip(cmp.Or(p.Run.Commit.Subject, p.Run.Label), 200),
			cmp.Or(p.Run.Commit.Time, p.Run.Started).Format(dateLayout), slot.Origin,
		}
	}
	return chartPoint{
		Run: p.Run.ID, Slot: p.Slot, From: p.From, Break: p.Break,
		Apart: p.From >= 0 && !t.Comparable(p), Incomplete: p.Incomplete, OffScale: p.OffScale,
	}
}

func (d *chartData) line(t history.Trend) chartLine {
	label := text.Clean(t.Metric.Label)
	line := chartLine{Name: label, Axis: label, Unit: string(t.Metric.Unit)}
	if t.Metric.Group == metric.Main {
		line.Image = trendPath(t)
	}
	for _, p := range t.Points {
		point := d.place(t, p)
		point.Value, point.Shift = p.Median, float32(p.Shift)
		if p.Runs > 1 {
			point.Runs, point.Min, point.Max = p.Runs, p.Min, p.Max
		}
		line.Points = append(line.Points, point)
	}
	return line
}

type trendsPage struct {
	Groups []trendGroup
	Data   *chartData
}

func (s *site) writeTrends(context.Context) error {
	page := trendsPage{s.groups, s.newChartData()}
	for _, g := range s.groups {
		lines := []chartLine{}
		for _, key := range metric.SortedKeys(g.Trends) {
			lines = append(lines, page.Data.line(g.Trends[key]))
		}
		page.Data.Groups = append(page.Data.Groups, lines)
	}
	return writePage(s, "trends.html", "trends.html", page)
}
