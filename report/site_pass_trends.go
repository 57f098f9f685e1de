package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
)

// passHistory is how many points the trends of passes and rewrites have.
const passHistory = 60

// A passLine is a trend of one pass in the making. Its values are by position in the history.
type passLine struct {
	chartLine
	values map[int]int64
}

// passLines returns the trends of each pass and rewrite. A run that lacks
// a pass has no point; one in which a rewrite of it never fired has 0.
func (s *site) passLines(ctx context.Context, d *chartData, g trendGroup) ([]chartLine, error) {
	trend := g.Trends[metric.CompileTime]
	skipped := max(0, len(trend.Points)-passHistory)
	var places []chartPoint
	lines := map[[2]string]*passLine{}
	present := map[string][]int{} // the positions that have each pass
	for i, p := range trend.Points[skipped:] {
		place := d.place(trend, p)
		place.From -= skipped
		places = append(places, place)

		set := func(pass, name, axis, unit string, value int64) {
			key := [2]string{text.Clean(pass), text.Clean(name)}
			if lines[key] == nil {
				lines[key] = &passLine{chartLine{Pass: key[0], Name: key[1], Axis: axis, Unit: unit}, map[int]int64{}}
			}
			lines[key].values[i] = value
			if at := present[key[0]]; len(at) == 0 || at[len(at)-1] != i {
				present[key[0]] = append(at, i)
			}
		}
		series, _ := p.Run.Find(g.Workload.Name, g.Pipeline)
		steps, err := s.db.Passes(ctx, series)
		rewrites, rewritesErr := s.db.Rewrites(ctx, series)
		if err := cmp.Or(err, rewritesErr); err != nil {
			return nil, err
		}
		for _, pass := range byPass(steps) {
			set(pass.Pass, "time", "time", "ns", pass.NS)
			if pass.Runs > 0 {
				set(pass.Pass, "instructions removed", "instructions removed", "", pass.Removed)
			}
		}
		for _, r := range rewrites {
			set(r.Pass, "rewrite "+r.Rewrite, "times fired", "", r.Count)
		}
	}
	var all []chartLine
	for _, key := range slices.SortedFunc(maps.Keys(lines), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		all = append(all, lines[key].at(present[key[0]], places))
	}
	return all, nil
}

// at returns the line with a point at each of some positions. It breaks where others lie between.
func (l *passLine) at(positions []int, places []chartPoint) chartLine {
	line := l.chartLine
	for i, position := range positions {
		point := places[position]
		point.Value = float64(l.values[position])
		point.From = slices.Index(positions, point.From)
		if i > 0 && positions[i-1] != position-1 {
			point.Break = cmp.Or(point.Break, "pipeline")
		}
		line.Points = append(line.Points, point)
	}
	return line
}
