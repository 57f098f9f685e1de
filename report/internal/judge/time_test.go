package judge

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/store"
)

// The expected values are worked out from a table of Student's t: with 3 degrees
// of freedom, it is 5.841 at 0.995 and 2.353 at 0.95.
func TestInterval(t *testing.T) {
	var base, head []int64
	for _, log := range []float64{0.04, 0.06, 0.04, 0.06} { // a mean of 0.05, and a standard error of 0.01/√3
		base, head = append(base, 1e9), append(head, int64(1e9*math.Exp(log)))
	}
	got := onePart(base, head).interval(2, 5)
	for _, pair := range [][2]float64{{got.Change, 5.132}, {got.Low, 1.646}, {got.High, 8.738}, {got.Visible, 6.941}} {
		if math.Abs(pair[0]-pair[1]) > 0.002 {
			t.Errorf("got %.3f, want %.3f", pair[0], pair[1])
		}
	}
	for limit, want := range map[float64]Status{1: Fail, 2: Undecided, 9: Pass} {
		if status := (Check{Interval: got}).against(limit); status != want {
			t.Errorf("at a limit of %v%% it is %s, want %s", limit, status, want)
		}
	}
}

// Among forty series that did not change, some would nearly always cross a limit of 0 without a correction.
func TestManyComparisons(t *testing.T) {
	const gates, series, rounds = 200, 40, 8
	random := rand.New(rand.NewPCG(1, 2))
	alarms := map[int]int{}
	for range gates {
		fired := map[int]int{}
		for range series {
			var base, head []int64
			for range rounds {
				base, head = append(base, 1e9), append(head, int64(1e9*math.Exp(0.03*random.NormFloat64())))
			}
			for _, comparisons := range []int{1, series} {
				if onePart(base, head).interval(0, comparisons).Low > 0 {
					fired[comparisons] = 1
				}
			}
		}
		alarms[1], alarms[series] = alarms[1]+fired[1], alarms[series]+fired[series]
	}
	if alarms[series] > gates/20 || alarms[1] < gates/2 {
		t.Errorf("of %d gates, %d were false alarms, and %d would be without the correction", gates, alarms[series], alarms[1])
	}
}

func onePart(base, head []int64) Turns {
	return Turns{Base: [][]int64{base}, Head: [][]int64{head}, Scales: []float64{1}}
}

// unevenParts has one huge function with a fifth of the time, and thirty parts that are a third of the rest.
func unevenParts(random *rand.Rand, hugeRatio, hugeNoise float64) (t Turns) {
	add := func(rounds int, ns, scale, ratio, noise float64) {
		var base, head []int64
		for range rounds {
			base, head = append(base, int64(ns)), append(head, int64(ns*ratio*math.Exp(noise*random.NormFloat64())))
		}
		t.Base, t.Head, t.Scales = append(t.Base, base), append(t.Head, head), append(t.Scales, scale)
	}
	add(3, 9e8, 1, hugeRatio, hugeNoise)
	for range 30 {
		add(2, 4e7, 3, 1, 0.02)
	}
	return t
}

func TestUnevenParts(t *testing.T) {
	const gates = 500
	random := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		name               string
		ratio, noise, want float64
		failures           int // at a limit of 2%, at least
	}{
		{"no change", 1, 0.02, 0, 0},
		{"the huge function is noisy", 1, 0.2, 0, 0},
		{"only the huge function is slower", 2, 0.02, 20, gates * 95 / 100},
	} {
		missed, failures := 0, 0
		for range gates {
			got := unevenParts(random, c.ratio, c.noise).interval(2, 1)
			if got.Low > c.want || got.High < c.want {
				missed++
			}
			if got.Low > 2 {
				failures++
			}
		}
		// Welch's interval is approximate, and most so where one part of three rounds has all the noise.
		if missed > gates*8/100 || failures < c.failures || c.want == 0 && failures > gates/25 {
			t.Errorf("%s: of %d intervals at 95%%, %d miss the true change, and %d fail", c.name, gates, missed, failures)
		}
	}
}

func TestOneUnluckyRoundAmongManyParts(t *testing.T) {
	timing := unevenParts(rand.New(rand.NewPCG(5, 6)), 1, 0.005)
	timing.Head[1][0] = timing.Head[1][0] * 14 / 10
	if got := timing.interval(2, 27); got.Low < -2 || got.High > 3 {
		t.Errorf("the interval is %.1f%% to %.1f%%", got.Low, got.High)
	}
}

func TestASlowdownOfEverySecondRoundCountsInFull(t *testing.T) {
	got := onePart(slices.Repeat([]int64{100}, 8), slices.Repeat([]int64{100, 500}, 4)).interval(2, Looks)
	if math.Abs(got.Change-200) > 1e-6 || got.Low < 2 {
		t.Errorf("three times the total shows as %+v", got)
	}
}

// timedVerdict has one series, a limit of 2% on its time, and four rounds in which the base took 1000.
func timedVerdict(head ...int64) (*Verdict, *side) {
	series := &compare.Series{Head: store.Series{Workload: "w", Pipeline: "p"}, HeadPipeline: store.Pipeline{Scope: store.ModuleScope}, Compared: 1}
	series.Head.Totals = map[metric.Key]store.Total{metric.CompileTime: {Measured: true}}
	s := &side{Baseline: Baseline{Limits: []Limit{{Metric: metric.CompileTime, Percent: 2}}}, Comparison: &compare.Comparison{Series: []*compare.Series{series}}}
	v := &Verdict{sides: []*side{s}}
	timing := onePart([]int64{1000, 1000, 1000, 1000}, head)
	timing.Metric, timing.Workload, timing.Pipeline = metric.CompileTime, "w", "p"
	v.SetTurns(0, []Turns{timing})
	return v, s
}

func TestTooCloseToCallIsInTheHeadline(t *testing.T) {
	v, s := timedVerdict(990, 1060, 1000, 1050)
	for _, accepted := range [][]Acceptance{nil, {{Subject: Subject(metric.CompileTime), Ceiling: 5, Reason: "within the interval too"}}} {
		s.Accepted = accepted
		if !v.Undecided(0, metric.CompileTime, "w") || !strings.Contains(v.Headline(), "but compile time in w / p is too close to call: it changed by -") {
			t.Errorf("with %v accepted: %s", accepted, v.Headline())
		}
	}
}

func TestAnUndecidedTime(t *testing.T) {
	narrow, wide := []int64{990, 1060, 1000, 1050}, []int64{950, 1200, 1000, 1150}
	for name, c := range map[string]struct {
		head    []int64
		counted int64 // against 1000; 0 for no count
		lost    float64
		want    Status
	}{
		"passes if a large slowdown is ruled out": {narrow, 0, 0, Pass},
		"cannot pass otherwise":                   {wide, 0, 0, Unjudged},
		"even if the counts are level":            {wide, 1000, 0, Unjudged},
		"passes by counts":                        {narrow, 1010, 0, Pass},
		"fails by counts":                         {narrow, 1030, 0, Fail},
		"fails by counts however wide":            {wide, 1030, 0, Fail},
		"cannot pass if much work failed":         {narrow, 0, 0.3, Unjudged},
	} {
		v, s := timedVerdict(c.head...)
		s.turns[0].Lost = c.lost
		if c.counted > 0 {
			s.Series[0].Totals = map[metric.Key]compare.Total{metric.CompileInstructions: {Change: compare.Change{Base: 1000, Head: c.counted}}}
		}
		if v.Status() != c.want {
			t.Errorf("%s: %s", name, v.Headline())
		}
	}
}

func TestExactlyTheLimitPasses(t *testing.T) {
	for head, want := range map[int64]Status{1_007: Pass, 1_008: Fail} {
		c := Check{}
		if c.Base, c.Head = 1_000, head; c.against(0.7) != want {
			t.Errorf("from 1,000 to %d at 0.7%% is not a %s", head, want)
		}
	}
}
