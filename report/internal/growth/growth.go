// Package growth says how the time of a pass grows with the size of a function.
//
// The exponent is the Theil-Sen slope of log time against log size: the median of
// the slopes between all pairs of size classes. One class in which the machine
// was busy, or which holds one odd function, does not move it.
package growth

import (
	"math"
	"slices"

	"github.com/optbench/optbench/store"
)

const (
	// Below this size, the fixed cost of a pass hides how it grows.
	smallest      = 32
	fewestClasses = 4
	// Steep is the exponent from which a pass is flagged. Caches alone take a linear pass to about 1.1.
	Steep = 1.25
)

// A Curve is the mean time of a pass in each class of size.
type Curve struct {
	Pass     string
	Points   []Point
	Exponent float64 // 0 if there are too few classes to say
}

// A Point is the mean function of a class.
type Point struct{ Instructions, NS float64 }

// Superlinear reports whether the pass grows clearly faster than its input.
func (c Curve) Superlinear() bool { return c.Exponent >= Steep }

// Curves returns a curve for each pass of totals that are sorted by pass and class.
func Curves(totals []store.SizeTotal) (curves []Curve) {
	for _, t := range totals {
		if t.Instructions <= 0 || t.NS <= 0 {
			continue
		}
		if len(curves) == 0 || curves[len(curves)-1].Pass != t.Pass {
			curves = append(curves, Curve{Pass: t.Pass})
		}
		c, n := &curves[len(curves)-1], float64(t.Functions)
		c.Points = append(c.Points, Point{float64(t.Instructions) / n, float64(t.NS) / n})
	}
	for i := range curves {
		curves[i].Exponent = exponent(curves[i].Points)
	}
	return curves
}

func exponent(points []Point) float64 {
	points = slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return p.Instructions < smallest })
	if len(points) < fewestClasses {
		return 0
	}
	var slopes []float64
	for i, a := range points {
		for _, b := range points[:i] {
			slopes = append(slopes, math.Log(a.NS/b.NS)/math.Log(a.Instructions/b.Instructions))
		}
	}
	slices.Sort(slopes)
	return slopes[len(slopes)/2]
}
