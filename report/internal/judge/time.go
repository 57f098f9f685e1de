package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
)

const (
	// Looks is how often one gate may judge its times, with more rounds each time.
	Looks = 3
	// confidence is the chance that all the intervals of a gate, at all its looks, hold their true change.
	confidence = 0.95
	// power is the chance of failing on a slowdown of [Interval.Visible].
	power = 0.95
)

// Turns are the readings of a noisy metric on one series, whose work was cut into parts.
type Turns struct {
	Metric             metric.Key
	Workload, Pipeline string
	Base, Head         [][]int64 // by part and round
	Scales             []float64 // how many times its own work each part stands for
	Share              float64   // of the workload's instructions that the parts cover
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

func (v *Verdict) noisyChecks(s *side) (checks []Check) {
	for _, l := range s.Limits {
		m := l.Metric.Metric()
		for _, series := range s.Series {
			idle := series.HeadPipeline.Idle() && m.Key == metric.CompileTime // its time is that of reading the clock
			if m.Noisy && !idle {
				checks = append(checks, s.excuse(v.noisyCheck(s, series, l)))
			}
		}
	}
	return checks
}

func (v *Verdict) noisyCheck(s *side, series *compare.Series, l Limit) Check {
	at := slices.IndexFunc(s.turns, func(t Turns) bool {
		return t.Metric == l.Metric && t.Workload == series.Head.Workload && t.Pipeline == series.Head.Pipeline
	})
	if at < 0 {
		return s.unjudged(series, l, "the sides have no work in common to take turns on")
	}
	t := s.turns[at]
	if !t.usable() {
		c := s.unjudged(series, l, "its turns failed")
		c.blocks = series.Compared > 0 && len(t.Base) == 0
		return c
	}
	c := s.newCheck(series.Head, l)
	c.Base, c.Head = sumOfMeans(t.Base), sumOfMeans(t.Head)
	c.Interval = t.interval(c.Limit, v.noisyBaselines()*len(s.turns)*Looks)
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
	unusable := func(rounds []int64) bool { return len(rounds) < 2 || slices.Min(rounds) <= 0 }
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

// estimate weighs each part's ratio by its time. The round is the unit because
// all turns within one share two processes, and with them whatever makes one
// process faster than its twin. Noise is read only from the rounds of one part,
// so a slowdown that some parts have and others lack is not taken for noise.
// The degrees of freedom are Welch and Satterthwaite's. Parts with two rounds are
// pooled for that: each alone has one degree, and so one unlucky round would
// widen the interval a hundredfold.
func (t Turns) estimate() (logRatio, standardError, freedom float64) {
	var base, head, variance, squares, pooled, pooledParts float64
	for part, rounds := range t.Base {
		logs := make([]float64, len(rounds))
		for i := range logs {
			logs[i] = math.Log(float64(t.Head[part][i]) / float64(rounds[i]))
		}
		centre, spread := stat.MeanVariance(logs, nil)
		n, before := float64(len(logs)), t.Scales[part]*float64(mean(rounds))
		after := before * math.Exp(centre)
		own := after * after * spread / n
		base += before
		head += after
		variance += own
		if len(logs) == 2 {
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
