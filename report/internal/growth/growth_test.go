package growth

import (
	"math"
	"testing"

	"github.com/optbench/optbench/store"
)

func TestOnlyAQuadraticPassIsFlagged(t *testing.T) {
	var totals []store.SizeTotal
	add := func(pass string, classes int, ns func(size int64) int64) {
		for class := range classes {
			totals = append(totals, store.SizeTotal{Pass: pass, Class: class, Functions: 3, Instructions: 3 << class, NS: 3 * ns(1<<class)})
		}
	}
	add("linear, with one slow class", 13, func(size int64) int64 { return size + size/4096*1e6 })
	add("quadratic", 13, func(size int64) int64 { return size * size })
	add("too few", 7, func(size int64) int64 { return size * size })
	for i, c := range Curves(totals) {
		if want := []float64{1, 2, 0}[i]; math.Abs(c.Exponent-want) > 1e-9 || c.Superlinear() != (want == 2) {
			t.Errorf("%s has the exponent %v", c.Pass, c.Exponent)
		}
	}
}
