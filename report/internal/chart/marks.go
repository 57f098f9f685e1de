package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/optbench/optbench/report/internal/history"
)

// A mark is a kind of point.
type mark struct {
	name  string
	shape draw.GlyphDrawer
	color color.Color
}

var (
	originMarks = [...]mark{
		history.Committed:  {"commit", draw.CircleGlyph{}, blue},
		history.Dirty:      {"dirty tree", draw.PyramidGlyph{}, orange},
		history.OutsideGit: {"outside git", draw.BoxGlyph{}, muted},
	}
	incompleteMark = mark{"incomplete", crossGlyph{}, red}
	changeMark     = mark{"change point", diamondGlyph{}, ink}
	spreadMark     = mark{"range of runs", barGlyph{}, pale}
)

func (m mark) draw(c draw.Canvas, at vg.Point, radius vg.Length) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: m.color, Radius: radius, Shape: m.shape}, at)
}

// crossGlyph is bolder than the library's, and shows around another mark.
type crossGlyph struct{}

func (crossGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	line, r := draw.LineStyle{Color: style.Color, Width: 1.25}, 1.4*style.Radius
	c.StrokeLine2(line, at.X-r, at.Y-r, at.X+r, at.Y+r)
	c.StrokeLine2(line, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

// diamondGlyph shows around another mark.
type diamondGlyph struct{}

func (diamondGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 2 * style.Radius
	c.StrokeLines(draw.LineStyle{Color: style.Color, Width: 0.9},
		[]vg.Point{{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r}, {X: at.X - r, Y: at.Y}})
}

type barGlyph struct{}

func (barGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.StrokeLine2(draw.LineStyle{Color: style.Color, Width: style.Radius}, at.X, at.Y-2*style.Radius, at.X, at.Y+2*style.Radius)
}

// points plots the medians of a trend, their ranges and the line through them.
type points history.Trend

func (t points) Plot(c draw.Canvas, p *plot.Plot) {
	x, unbounded := p.Transforms(&c)
	y := func(value float64) vg.Length { return unbounded(min(max(value, p.Y.Min), p.Y.Max)) } // what is off the scale stands at its edge
	room := x(1) - x(0)
	at := func(point history.Point) vg.Point { return vg.Point{X: x(float64(point.Slot)), Y: y(point.Median)} }
	for _, point := range t.Points {
		if point.Min < point.Max {
			bar := draw.LineStyle{Color: pale, Width: min(3, max(room, 0.75))}
			c.StrokeLine2(bar, at(point).X, y(point.Min), at(point).X, y(point.Max))
		}
	}
	radius := min(3, max(room/2.5, 1.75))
	for _, line := range t.lines() {
		// Stroke by stroke: the rasteriser is slow on one long, jagged path.
		for i := 1; i < len(line); i++ {
			from, to := at(line[i-1]), at(line[i])
			c.StrokeLine2(draw.LineStyle{Color: blue, Width: min(1.5, max(room, 0.75))}, from.X, from.Y, to.X, to.Y)
		}
		for i, point := range line {
			// Where dots would merge, the line alone is clearer.
			if origin := t.Slots[point.Slot].Origin; room >= 4 || i == len(line)-1 || origin != history.Committed {
				originMarks[origin].draw(c, at(point), radius)
			}
		}
	}
	for _, point := range t.Points {
		if t.Slots[point.Slot].Origin == history.Dirty {
			originMarks[history.Dirty].draw(c, at(point), radius+1)
		}
		if point.Incomplete {
			incompleteMark.draw(c, at(point), radius)
		}
	}
	for _, point := range t.largestChanges() {
		changeMark.draw(c, at(point), 3)
	}
}

// largestChanges returns as many change points as can be marked without hiding the line.
func (t points) largestChanges() []history.Point {
	const marked = 12
	changes := slices.DeleteFunc(slices.Clone(t.Points), func(p history.Point) bool { return p.Shift == 0 })
	slices.SortStableFunc(changes, func(a, b history.Point) int { return cmp.Compare(math.Abs(b.Shift), math.Abs(a.Shift)) })
	return changes[:min(len(changes), marked)]
}

// lines returns the stretches between breaks. They pass by dirty runs, which
// are no step from one commit to the next.
func (t points) lines() [][]history.Point {
	lines := [][]history.Point{nil}
	for _, point := range t.Points {
		if point.Break != "" {
			lines = append(lines, nil)
		}
		if t.Slots[point.Slot].Origin != history.Dirty {
			lines[len(lines)-1] = append(lines[len(lines)-1], point)
		}
	}
	return lines
}

// breaks plots a dashed rule at each break of a trend, with its cause above.
type breaks history.Trend

func (t breaks) Plot(c draw.Canvas, p *plot.Plot) {
	const ruleGap, labelGap = 6, 6
	x, _ := p.Transforms(&c)
	style := lettering(10, muted)
	// From the right, so that in a crowd it is the newest that are shown.
	ruleLimit, labelLimit := c.Max.X, vg.Length(Width-2)
	for i, point := range slices.Backward(t.Points) {
		if point.Break == "" {
			continue
		}
		at := x(float64(t.Points[i-1].Slot+point.Slot) / 2)
		if at > ruleLimit {
			continue
		}
		c.StrokeLine2(draw.LineStyle{Color: muted, Width: 0.6, Dashes: []vg.Length{3, 3}}, at, c.Max.Y+2, at, c.Min.Y)
		ruleLimit = at - ruleGap
		width := style.Width(point.Break)
		if left := min(at-width/2, Width-2-width); left+width <= labelLimit {
			c.FillText(style, vg.Point{X: left, Y: c.Max.Y + 4}, point.Break)
			labelLimit = left - labelGap
		}
	}
}

// drawLegend explains the marks along the bottom, unless all are plain commits.
func drawLegend(c draw.Canvas, t history.Trend) (height vg.Length) {
	var marks []mark
	for origin, m := range originMarks {
		if slices.ContainsFunc(t.Slots, func(s history.Slot) bool { return s.Origin == history.Origin(origin) }) {
			marks = append(marks, m)
		}
	}
	if slices.ContainsFunc(t.Points, func(p history.Point) bool { return p.Min < p.Max }) {
		marks = append(marks, spreadMark)
	}
	if slices.ContainsFunc(t.Points, func(p history.Point) bool { return p.Incomplete }) {
		marks = append(marks, incompleteMark)
	}
	if len(points(t).largestChanges()) > 0 {
		marks = append(marks, changeMark)
	}
	if len(marks) == 1 && marks[0] == originMarks[history.Committed] {
		return 0
	}
	style, left := lettering(10.5, ink), vg.Length(16)
	style.YAlign = draw.YCenter
	height = 18
	for _, m := range marks {
		if left+style.Width(m.name)+12 > Width {
			left, height = 16, height+14
		}
		m.draw(c, vg.Point{X: left, Y: height - 6}, 3)
		c.FillText(style, vg.Point{X: left + 9, Y: height - 5}, m.name)
		left += style.Width(m.name) + 26
	}
	return height
}
