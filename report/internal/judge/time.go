package judge

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

const (
	// Looks is how often one gate may judge its times, with more rounds each time.
	Looks = 4
	// confidence is the chance that all the intervals of a gate, at all its looks, hold their true change.
	confidence = 0.95
	// power is the chance of failing on a slowdown of [Interval.Visible].
	power = 0.95
	// large is the slowdown, in percent, that must be ruled out for a check that is undecided to pass.
	large = 20
	// mostLost is the share of the work that may fail in its turns.
	mostLost = 0.1
)

// Turns are the readings of a noisy metric on one series, whose work was cut into parts.
type Turns struct {
	Metric             metric.Key
	Workload, Pipeline string
	Base, Head         [][]int64      // by part and round
	Scales             []float64      // how many times its own work each part stands for
	Share              float64        // of the workload's instructions that the parts cover
	Lost               float64        // the share that work which failed in its turn stands for
	Modules            []store.Growth // the means of what was timed of each
}

// An Interval is a change of a noisy metric, in percent.
type Interval struct {
	Change  float64 `json:"change_percent"`
	Low     float64 `json:"low_percent"`
	High    float64 `json:"high_percent"`
	Visible float64 `json:"smallest_visible_percent"` // the least slowdown that would very likely have failed
	Rounds  int     `json:"rounds"`
	Share   float64 `json:"share_timed"`
}

// SetTurns gives a baseline all the rounds that have been taken against it so far.
func (v *Verdict) SetTurns(baseline int, turns []Turns) { v.sides[baseline].turns = turns }

// Undecided reports whether more rounds against a baseline could settle a check of a metric on a workload.
func (v *Verdict) Undecided(baseline int, key metric.Key, workload string) bool {
	return slices.ContainsFunc(v.noisyChecks(v.sides[baseline]), func(c Check) bool {
		return c.Status == Undecided && c.Metric == key && c.Workload == workload
	})
}

// WideOpen is like [Verdict.Undecided], for the checks in which even a large slowdown is not ruled out.
func (v *Verdict) WideOpen(baseline int, key metric.Key, workload string) bool {
	return slices.ContainsFunc(v.noisyChecks(v.sides[baseline]), func(c Check) bool {
		return c.Status == Undecided && c.blocks && c.Metric == key && c.Workload == workload
	})
}

func (v *Verdict) noisyChecks(s *side) (checks []Check) {
	for _, l := range s.Limits {
		for _, series := range s.Series {
			if !l.Metric.Metric().Noisy || !applies(l, series) {
				continue
			}
			c := s.excuse(v.noisyCheck(s, series, l))
			c.of = series
			accepted := c.Limit - l.Percent
			if c.Status == Undecided && c.Interval.High >= large+accepted {
				c.Remark, c.blocks = fmt.Sprintf("it changed by %s, so a slowdown of %d%% is not ruled out; raise gate.time_budget, or use a quieter machine", c.Interval, large), true
			}
			checks = append(checks, s.settle(c, series))
			if lost := s.turnsOf(series, l.Metric).Lost; lost > mostLost && c.Interval != nil {
				c := s.newCheck(series.Head, l)
				c.Status, c.Remark, c.blocks = Unjudged, text.Sample(min(lost, 1))+" of the work failed in its turns", !l.None
				checks = append(checks, c)
			}
		}
	}
	return checks
}

// turnsOf returns the zero Turns if none were taken.
func (s *side) turnsOf(series *compare.Series, key metric.Key) Turns {
	for _, t := range s.turns {
		if t.Metric == key && t.Workload == series.Head.Workload && t.Pipeline == series.Head.Pipeline {
			return t
		}
	}
	return Turns{}
}

func (v *Verdict) noisyCheck(s *side, series *compare.Series, l Limit) Check {
	t := s.turnsOf(series, l.Metric)
	switch {
	case l.Metric.Metric().Source == metric.Program && series.SameProgram():
		c := s.newCheck(series.Head, l)
		c.Remark = "the program has not changed"
		return c
	case t.Metric == "":
		return s.unjudged(series, l, "the sides have no work in common to take turns on")
	case !t.usable():
		c := s.unjudged(series, l, "its turns failed")
		c.blocks = series.Compared > 0 && !l.None
		return c
	}
	c := s.newCheck(series.Head, l)
	c.Base, c.Head = sumOfMeans(t.Base), sumOfMeans(t.Head)
	c.Interval = t.interval(l.Percent, v.noisyBaselines()*len(s.turns)*Looks)
	c.Status = c.against(c.Limit)
	return c
}

func (v *Verdict) noisyBaselines() (n int) {
	for _, s := range v.sides {
		if len(s.Noisy()) > 0 {
			n++
		}
	}
	return n
}

func (t Turns) usable() bool {
	unusable := func(rounds []int64) bool { return len(rounds) < 2 || mean(rounds) <= 0 }
	return len(t.Base) > 0 && !slices.ContainsFunc(slices.Concat(t.Base, t.Head), unusable)
}

func mean(values []int64) (sum int64) {
	for _, value := range values {
		sum += value
	}
	return sum / int64(len(values))
}

func sumOfMeans(parts [][]int64) (sum int64) {
	for _, rounds := range parts {
		sum += mean(rounds)
	}
	return sum
}

// interval is Student's, on the logarithm of the ratio of the totals, with Bonferroni's correction.
func (t Turns) interval(limit float64, comparisons int) *Interval {
	centre, standardError, freedom := t.estimate()
	student := distuv.StudentsT{Sigma: 1, Nu: freedom}
	reach := standardError * student.Quantile(1-(1-confidence)/2/float64(comparisons))
	// With hardly any freedom the reach is astronomical, and JSON has no infinity.
	percent := func(log float64) float64 { return 100 * math.Expm1(min(log, 100)) }
	return &Interval{
		Change: percent(centre), Low: percent(centre - reach), High: percent(centre + reach), Rounds: len(slices.Concat(t.Base...)), Share: t.Share,
		Visible: percent(math.Log1p(limit/100) + reach + standardError*student.Quantile(power)),
	}
}

// estimate takes the ratio of each part's totals, so that a round which is slow
// now and then counts in full, and weighs that by the part's time. The round is the unit because
// all turns within one share two processes, and with them whatever makes one
// process faster than its twin. Noise is read only from the rounds of one part,
// so a slowdown that some parts have and others lack is not taken for noise.
// The degrees of freedom are Welch and Satterthwaite's. Parts with two rounds are
// pooled for that: each alone has one degree, and so one unlucky round would
// widen the interval a hundredfold.
func (t Turns) estimate() (logRatio, standardError, freedom float64) {
	var base, head, variance, squares, pooled, pooledParts float64
	for part, rounds := range t.Base {
		ratio := float64(mean(t.Head[part])) / float64(mean(rounds))
		residuals := make([]float64, len(rounds))
		for i := range residuals {
			residuals[i] = t.Scales[part] * (float64(t.Head[part][i]) - ratio*float64(rounds[i]))
		}
		n, before := float64(len(rounds)), t.Scales[part]*float64(mean(rounds))
		after := before * ratio
		own := stat.Variance(residuals, nil) / n
		base += before
		head += after
		variance += own
		if len(rounds) == 2 {
			pooled += own
			pooledParts++
		} else {
			squares += own * own / (n - 1)
		}
	}
	squares += pooled * pooled / max(pooledParts, 1)
	if squares <= 0 {
		return math.Log(head / base), 0, 1
	}
	return math.Log(head / base), math.Sqrt(variance) / head, variance * variance / squares
}
