package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Looks is how often one gate may judge its times, with more rounds each time.
	Looks = 3
	// confidence is the chance that all the intervals of a gate, at all its looks, hold their true change.
	confidence = 0.95
	// power is the chance of failing on a slowdown of [Interval.Visible].
	power = 0.95
)

// A Timing is the CPU time of one series, whose work was cut into parts.
type Timing struct {
	Workload, Pipeline string
	Base, Head         [][]int64 // nanoseconds, by part and round
	Scales             []float64 // how many times its own work each part stands for
	Share              float64   // of the workload's instructions that the parts cover
}

// An Interval is a change of time, in percent.
type Interval struct {
	Change  float64 `json:"change_percent"`
	Low     float64 `json:"low_percent"`
	High    float64 `json:"high_percent"`
	Visible float64 `json:"smallest_visible_percent"` // the least slowdown that would very likely have failed
	Rounds  int     `json:"rounds"`
	Share   float64 `json:"share_timed"`
}

// SetTimings gives a baseline all the rounds that have been taken against it so far.
func (v *Verdict) SetTimings(baseline int, timings []Timing) { v.sides[baseline].timings = timings }

// Undecided returns the workloads on which more rounds against a baseline could settle a check.
func (v *Verdict) Undecided(baseline int) (workloads []string) {
	for _, c := range withStatus(v.timeChecks(v.sides[baseline]), Undecided) {
		workloads = append(workloads, c.Workload)
	}
	return slices.Compact(workloads)
}

func (v *Verdict) timeChecks(s *side) (checks []Check) {
	if _, gated := s.Limits[CompileTime]; !gated {
		return nil
	}
	for _, series := range s.Series {
		if !series.HeadPipeline.Command && len(series.HeadPipeline.Steps) == 0 {
			continue // its time is that of reading the clock
		}
		c := s.newCheck(series.Head, CompileTime)
		c.Status, c.Remark = Unjudged, "the sides have no work in common to take turns on"
		at := slices.IndexFunc(s.timings, func(t Timing) bool { return t.Workload == c.Workload && t.Pipeline == c.Pipeline })
		if at >= 0 && s.timings[at].usable() {
			t := s.timings[at]
			c.Base, c.Head = sumOfMeans(t.Base), sumOfMeans(t.Head)
			c.Time = t.interval(c.Limit, v.timedBaselines()*len(s.timings)*Looks)
			c.Status, c.Remark = c.against(c.Limit), ""
		}
		checks = append(checks, s.excuse(c))
	}
	return checks
}

func (v *Verdict) timedBaselines() (n int) {
	for _, s := range v.sides {
		if _, gated := s.Limits[CompileTime]; gated {
			n++
		}
	}
	return n
}

func (t Timing) usable() bool {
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
func (t Timing) interval(limit float64, comparisons int) *Interval {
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
func (t Timing) estimate() (logRatio, standardError, freedom float64) {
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
		if base, head, variance = base+before, head+after, variance+own; len(logs) == 2 {
			pooled, pooledParts = pooled+own, pooledParts+1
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
