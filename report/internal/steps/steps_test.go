package steps

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// noisy returns synthetic times with 2% of noise, of which one in fifty is half as long again.
func noisy(random *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		if values[i] = 1e9 * (1 + 0.02*random.NormFloat64()); random.IntN(50) == 0 {
			values[i] *= 1.5
		}
	}
	return values
}

func TestNoiseIsSeldomAStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{10, 30, 300} {
		alarms := 0
		for range 500 {
			alarms += min(1, len(Find(noisy(random, n))))
		}
		if t.Logf("%d values: %d of 500 series have a false step", n, alarms); alarms > 15 {
			t.Fail()
		}
	}
}

func TestStepsAreFound(t *testing.T) {
	random, found := rand.New(rand.NewPCG(3, 4)), 0
	for range 200 {
		values := noisy(random, 200)
		for i := 100; i < 120; i++ {
			values[i] *= 1.06
		}
		steps := Find(values)
		if len(steps) == 2 && math.Abs(float64(steps[0].At-100)) <= 2 && math.Abs(float64(steps[1].At-120)) <= 2 && steps[0].Ratio > 1 && steps[1].Ratio < 1 {
			found++
		}
	}
	if t.Logf("a slowdown of 6%% for 20 values is placed within 2 at both ends in %d of 200 series", found); found < 180 {
		t.Fail()
	}
}

func TestSeriesWithoutNoise(t *testing.T) {
	flat := slices.Repeat([]float64{100}, longest+10)
	if steps := Find(append(flat, 200, 200)); steps != nil {
		t.Errorf("two values made the steps %v", steps)
	}
	if steps := Find(append(flat, 200, 200, 200)); len(steps) != 1 || steps[0].At != len(flat) || math.Abs(steps[0].Ratio-2) > 1e-9 {
		t.Errorf("got %v", steps)
	}
}
