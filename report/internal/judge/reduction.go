package judge

import (
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/store"
)

// A Regression is a function of which the head leaves more than the base.
type Regression struct {
	Pair             [2]store.Series
	Module, Function string
	Metric           metric.Key
}

// A Reducer returns the line for a shell that reduces a regression.
type Reducer func(Regression) string

// regression returns the function that does most to fail the first check of a count or size, if its IR can be reduced.
func (s *side) regression() (Regression, bool) {
	for _, c := range withStatus(s.exact, Fail) {
		at := slices.IndexFunc(s.Series, func(series *compare.Series) bool {
			return series.Head.Workload == c.Workload && series.Head.Pipeline == c.Pipeline
		})
		if at < 0 || c.Subject == Failure || !c.Metric.Metric().Static() || s.Series[at].Opaque {
			continue
		}
		series := s.Series[at]
		var worst *compare.Function
		var most int64
		for _, f := range series.Functions {
			change, _ := f.Change(c.Metric)
			isChecked := c.Function == "" || (c.Module == f.Module && c.Function == f.Name)
			if isChecked && change.Delta() > most && f.OnBothSides() && f.Head.InputHash != 0 {
				worst, most = f, change.Delta()
			}
		}
		if worst != nil {
			return Regression{[2]store.Series{series.Base, series.Head}, worst.Module, worst.Name, c.Metric}, true
		}
	}
	return Regression{}, false
}

// reduction returns the command that reduces the worst regression against the merge base, or "".
func (v *Verdict) reduction() string {
	r, found := v.sides[0].regression()
	if !found || v.Reducer == nil {
		return ""
	}
	return v.Reducer(r)
}

func (v *Verdict) addReduction(p *page.Page) {
	if command := v.reduction(); command != "" {
		p.Paragraph("This shrinks the worst regression to a test case:")
		p.Listing("sh", command)
	}
}
