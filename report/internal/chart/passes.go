package chart

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/growth"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// painter plots by calling a function, with the place on the canvas of any values.
type painter func(c draw.Canvas, at func(x, y float64) vg.Point)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	paint(c, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
}

func setTicks(axis *plot.Axis, label string, ticks plot.ConstantTicks) {
	axis.Label.Text, axis.Min, axis.Max, axis.Tick.Marker = label, ticks[0].Value, ticks[len(ticks)-1].Value, ticks
}

// Pipelines draws the size of each series against its compile time, which all must
// have. The size is code bytes if they all have those for the same number of functions.
func Pipelines(w io.Writer, workload store.Workload, all []store.Series) error {
	key := metric.CodeBytes
	if slices.ContainsFunc(all, func(s store.Series) bool { return !s.Totals[key].Measured || s.Unsized() != all[0].Unsized() }) {
		key = metric.Instructions
	}
	size := func(s store.Series) float64 { return float64(s.Totals[key].Value) }
	time := func(s store.Series) float64 { return float64(s.Totals[metric.CompileTime].Value) }
	slowest, largest := 5.0, 5.0
	for _, s := range all {
		slowest, largest = max(slowest, time(s)), max(largest, size(s))
	}
	p := newPlot()
	unit, length := text.TimeUnit(slowest)
	setTicks(&p.X, "compile time ("+unit+")", roundTicks(0, 1.05*slowest, length))
	setTicks(&p.Y, key.Metric().Label, roundTicks(0, 1.05*largest, 1))
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint, Width: 0.75}}, painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		var labels []label
		for _, s := range all {
			l := label{at(time(s), size(s)), text.Clip(s.Pipeline, 20), lettering(11, ink)}
			originMarks[0].draw(c, l.at, 3.5)
			if s.Incomplete(key) {
				incompleteMark.draw(c, l.at, 3.5)
				l.text += " (incomplete)"
			}
			labels = append(labels, l)
		}
		drawLabels(c, labels)
	}))
	return encode(w, workloadName(workload)+": size against compile time", func(c draw.Canvas) { p.Draw(draw.Crop(c, 8, -20, 8, -36)) })
}

// A label names a point.
type label struct {
	at    vg.Point
	text  string
	style draw.TextStyle
}

// drawLabels puts each label beside its point, or as near as it is clear of the others, with a line to it.
func drawLabels(c draw.Canvas, labels []label) {
	const gap, height = 7, 12
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(b.at.Y, a.at.Y) })
	var taken []vg.Rectangle
	for _, l := range labels {
		taken = append(taken, vg.Rectangle{Min: l.at.Sub(vg.Point{X: 3, Y: 3}), Max: l.at.Add(vg.Point{X: 3, Y: 3})})
	}
	for _, l := range labels {
		width := l.style.Width(l.text)
		left, near := l.at.X+gap, l.at.X+gap-1
		if left+width > Width-2 {
			left, near = l.at.X-gap-width, l.at.X-gap+1
		}
		for try := range Height {
			y := l.at.Y + vg.Length((try+1)/2*(try%2*4-2))
			box := vg.Rectangle{Min: vg.Point{X: left, Y: y - height/2}, Max: vg.Point{X: left + width, Y: y + height/2}}
			if box.Min.Y < c.Min.Y || y > c.Max.Y || slices.ContainsFunc(taken, func(r vg.Rectangle) bool {
				return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
			}) {
				continue
			}
			if try > 2 {
				c.StrokeLine2(draw.LineStyle{Color: muted, Width: 0.4}, l.at.X, l.at.Y, near, y)
			}
			l.style.YAlign, taken = draw.YCenter, append(taken, box)
			c.FillText(l.style, vg.Point{X: left, Y: y + 1}, l.text)
			break
		}
	}
}

// Growth draws the time for each instruction against the size of a function, so that a
// linear pass is level. It names the steepest passes. There must be a curve.
func Growth(w io.Writer, workload store.Workload, pipeline string, curves []growth.Curve) error {
	const named = 5
	curves = slices.Clone(curves)
	slices.SortStableFunc(curves, func(a, b growth.Curve) int { return cmp.Compare(b.Exponent, a.Exponent) })
	var sizes, times []float64
	for _, curve := range curves {
		for _, p := range curve.Points {
			sizes, times = append(sizes, p.Instructions), append(times, p.NS/p.Instructions)
		}
	}
	p := newPlot()
	setTicks(&p.X, "instructions in the function", decades(sizes))
	setTicks(&p.Y, "ns for each instruction", decades(times))
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint, Width: 0.75}}, painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		var labels []label
		for i, curve := range slices.Backward(curves) {
			var line []vg.Point
			for _, p := range curve.Points {
				line = append(line, at(math.Log10(p.Instructions), math.Log10(p.NS/p.Instructions)))
			}
			style := draw.LineStyle{Color: pale, Width: 0.6}
			if curve.Superlinear() {
				style = draw.LineStyle{Color: red, Width: 1.4, Dashes: []vg.Length{4, 2}}
			} else if i < named {
				style = draw.LineStyle{Color: blue, Width: 1}
			}
			if c.StrokeLines(style, line); i < named {
				name := text.Clip(curve.Pass, 16)
				if curve.Exponent != 0 {
					name += fmt.Sprintf(" %.2f", curve.Exponent)
				}
				labels = append(labels, label{line[len(line)-1], name, lettering(10, style.Color)})
			}
		}
		drawLabels(c, labels)
	}))
	return encode(w, fmt.Sprintf("%s, %s: time of each pass against size", workloadName(workload), text.Clip(pipeline, 20)), func(c draw.Canvas) {
		c.FillText(lettering(10, muted), vg.Point{X: 10, Y: Height - 35}, "Level is linear. The steepest are named with their exponents, and dashed if too steep.")
		p.Draw(draw.Crop(c, 8, -80, 8, -46))
	})
}

// decades returns the powers of ten that enclose some values, at their logarithms.
func decades(values []float64) (ticks plot.ConstantTicks) {
	for power := math.Floor(math.Log10(slices.Min(values))); power <= math.Floor(math.Log10(slices.Max(values)))+1; power++ {
		tick := plot.Tick{Value: power, Label: fmt.Sprintf("%.*f", int(max(0, -power)), math.Pow(10, power))}
		if thousands := min(int(power)/3, 3); thousands > 0 {
			tick.Label = fmt.Sprintf("%.0f%c", math.Pow(10, power-3*float64(thousands)), " kMG"[thousands])
		}
		ticks = append(ticks, tick)
	}
	return ticks
}
