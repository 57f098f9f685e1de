package turns

import (
	"math/rand/v2"
	"testing"
)

func TestDisturbedTurnsAreTakenAgain(t *testing.T) {
	const ms = 1_000_000
	for name, c := range map[string]struct {
		tries [][2]int64
		want  [2]int64
	}{
		"a small gap stands":              {[][2]int64{{20 * ms, 21 * ms}}, [2]int64{20 * ms, 21 * ms}},
		"so does a tiny turn":             {[][2]int64{{1000, 3000}}, [2]int64{1000, 3000}},
		"a pause of the head goes":        {[][2]int64{{2 * ms, 9 * ms}, {3 * ms, 2 * ms}, {2 * ms, 2 * ms}, {2 * ms, 2 * ms}}, [2]int64{2 * ms, 2 * ms}},
		"a pause of the base goes":        {[][2]int64{{9 * ms, 2 * ms}, {2 * ms, 3 * ms}, {2 * ms, 2 * ms}, {2 * ms, 2 * ms}}, [2]int64{2 * ms, 2 * ms}},
		"a slowdown stays":                {[][2]int64{{2 * ms, 5 * ms}, {2 * ms, 4 * ms}}, [2]int64{2 * ms, 5 * ms}},
		"so does one of every second try": {[][2]int64{{2 * ms, 9 * ms}, {2 * ms, 2 * ms}, {2 * ms, 8 * ms}}, [2]int64{2 * ms, 9 * ms}},
	} {
		taken := 0
		got, err := new(retaker).take(func(try int) (readings, error) {
			taken++
			return readings{{c.tries[try][0]}, {c.tries[try][1]}}, nil
		})
		if err != nil || taken != len(c.tries) || [2]int64{got[0][0], got[1][0]} != c.want {
			t.Errorf("%s: %v after %d tries, %v", name, got, taken, err)
		}
	}
}

func TestTakingTurnsAgainDoesNotShrinkASlowdown(t *testing.T) {
	random, s := rand.New(rand.NewPCG(1, 2)), new(retaker)
	noisy := func(ns float64) int64 {
		if random.IntN(3) == 0 {
			ns *= 1 + 0.3*random.ExpFloat64()
		}
		return int64(ns * (1 + 0.03*random.NormFloat64()))
	}
	var base, head float64
	for range 20_000 {
		got, _ := s.take(func(int) (readings, error) { return readings{{noisy(2e6)}, {noisy(2.1e6)}}, nil })
		base, head = base+float64(got[0][0]), head+float64(got[1][0])
	}
	if change := 100 * (head/base - 1); change < 4.75 || change > 5.25 {
		t.Errorf("a slowdown of 5%% shows as %.2f%%", change)
	}
}
