package judge

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The expected values are worked out from a table of Student's t: with 3 degrees
// of freedom, it is 5.841 at 0.995 and 2.353 at 0.95.
func TestInterval(t *testing.T) {
	timing := Timing{}
	for _, log := range []float64{0.04, 0.06, 0.04, 0.06} { // a mean of 0.05, and a standard error of 0.01/√3
		timing.Base, timing.Head = append(timing.Base, 1e9), append(timing.Head, int64(1e9*math.Exp(log)))
	}
	got := timing.interval(2, 5)
	for _, pair := range [][2]float64{{got.Change, 5.127}, {got.Low, 1.641}, {got.High, 8.733}, {got.Visible, 6.941}} {
		if math.Abs(pair[0]-pair[1]) > 0.002 {
			t.Errorf("got %.3f, want %.3f", pair[0], pair[1])
		}
	}
	for limit, want := range map[float64]Status{1: Fail, 2: Undecided, 9: Pass} {
		if status := (Check{Time: got}).against(limit); status != want {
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
			var timing Timing
			for range rounds {
				timing.Base, timing.Head = append(timing.Base, 1e9), append(timing.Head, int64(1e9*math.Exp(0.03*random.NormFloat64())))
			}
			for _, comparisons := range []int{1, series} {
				if timing.interval(0, comparisons).Low > 0 {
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

func TestExactlyTheLimitPasses(t *testing.T) {
	for head, want := range map[int64]Status{1_007: Pass, 1_008: Fail} {
		c := Check{}
		if c.Base, c.Head = 1_000, head; c.against(0.7) != want {
			t.Errorf("from 1,000 to %d at 0.7%% is not a %s", head, want)
		}
	}
}
