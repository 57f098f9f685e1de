package chart

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/store"
)

func TestValueTicksAreFewDistinctAndEncloseThePoints(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	magnitude := func() float64 { return math.Floor(math.Pow(10, 13*random.Float64()-1)) }
	for i := range 3000 {
		low := magnitude()
		high := low + magnitude()
		_, ticks := valueTicks(history.Trend{Metric: metric.All()[i%len(metric.All())], Points: []history.Point{{Min: low, Max: high}}})
		labels := map[string]bool{}
		for _, tick := range ticks {
			labels[tick.Label] = true
		}
		if n := len(ticks); n < 2 || n > 7 || len(labels) != n || ticks[0].Value < 0 || ticks[0].Value > low || ticks[n-1].Value < high {
			t.Fatalf("from %v to %v: %v", low, high, ticks)
		}
	}
}

func TestSlotLabelsDoNotCollide(t *testing.T) {
	const narrowestAxis = Width - 120
	run := &history.Run{Run: store.Run{Commit: store.Commit{SHA: "0000000"}}}
	var slots []history.Slot
	for n := 1; n <= 2000; n++ {
		slots = append(slots, history.Slot{Origin: history.Dirty, Runs: []*history.Run{run}})
		ticks := slotTicks(slots)
		if ticks[0].Value != float64(n-1) {
			t.Fatalf("%d slots: the last has no label", n)
		}
		if n == 1 {
			continue
		}
		gap := (ticks[0].Value - ticks[1].Value) / (1.04 * float64(n)) * narrowestAxis
		if width := lettering(11, ink).Width(ticks[0].Label); gap < float64(width)+4 {
			t.Fatalf("%d slots: labels %.0f wide are %.0f apart", n, width, gap)
		}
	}
}
