// Package chart draws PNG files that explain themselves, so that they
// can be pasted anywhere. A trend holds one series on a scale of its own: beside
// O0, a step of 0.1% in O2 would not show. Shape tells points apart, and colour
// only repeats it.
package chart

import (
	"fmt"
	"image/color"
	"image/png"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// The size of a chart in points. It has two pixels to the point.
const (
	Width  = 440
	Height = 260
)

var (
	ink    = color.RGBA{0x1f, 0x23, 0x28, 0xff}
	muted  = color.RGBA{0x59, 0x63, 0x6e, 0xff}
	faint  = color.RGBA{0xe4, 0xe7, 0xeb, 0xff}
	blue   = color.RGBA{0x00, 0x62, 0xa8, 0xff}
	pale   = color.RGBA{0x94, 0xbf, 0xe0, 0xff}
	orange = color.RGBA{0xb0, 0x62, 0x00, 0xff}
	red    = color.RGBA{0xc4, 0x1e, 0x2e, 0xff}
)

func lettering(size vg.Length, c color.Color) draw.TextStyle {
	return draw.TextStyle{Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

// Title says what a trend is of.
func Title(t history.Trend) string {
	return fmt.Sprintf("%s, %s: %s", workloadName(t.Workload), text.Clip(t.Pipeline, 20), text.Clip(t.Metric.Label, 30))
}

func workloadName(w store.Workload) string {
	if w.Synthetic {
		return text.Clip(w.Name, 24) + " (synthetic)"
	}
	return text.Clip(w.Name, 24)
}

// Trend draws a trend, which must have a point.
func Trend(w io.Writer, t history.Trend) error {
	p := newPlot()
	setAxes(p, t)
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint, Width: 0.75}}, breaks(t), points(t))

	return encode(w, Title(t), func(canvas draw.Canvas) {
		p.Draw(draw.Crop(canvas, 8, -12, 8+drawLegend(canvas, t), -42)) // the labels of breaks go above
	})
}

func newPlot() *plot.Plot {
	p := plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = lettering(11, muted).Font, muted
		axis.Tick.Label.Font, axis.Tick.Label.Color = lettering(11, ink).Font, ink
		axis.Color, axis.Tick.Color = muted, muted
		axis.Label.Padding, axis.Tick.Length, axis.Padding = 5, 4, 0
	}
	return p
}

func encode(w io.Writer, title string, paint func(draw.Canvas)) error {
	image := vgimg.NewWith(vgimg.UseWH(Width, Height), vgimg.UseDPI(2*72))
	canvas, style := draw.New(image), lettering(13, ink)
	style.Font.Size *= min(1, (Width-20)/style.Width(title))
	canvas.FillText(style, vg.Point{X: 10, Y: Height - 21}, title)
	paint(canvas)
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, image.Image())
}
