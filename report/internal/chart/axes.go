package chart

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
)

func setAxes(p *plot.Plot, t history.Trend) {
	margin := max(0.5, 0.02*float64(len(t.Slots)))
	p.X.Min, p.X.Max = -margin, float64(len(t.Slots)-1)+margin
	p.X.Tick.Marker = slotTicks(t.Slots)
	p.X.Label.Text = "commit, oldest first"
	if slices.ContainsFunc(t.Slots, func(s history.Slot) bool { return s.Origin != history.Committed }) {
		p.X.Label.Text = "commit or run, oldest first"
	}

	var ticks plot.ConstantTicks
	p.Y.Label.Text, ticks = valueTicks(t)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = ticks[0].Value, ticks[len(ticks)-1].Value, ticks
}

// slotTicks labels the last slot, and as many before it as fit, evenly spaced.
func slotTicks(slots []history.Slot) plot.ConstantTicks {
	const gaps = 4
	stride := max(1, (len(slots)-1)/gaps)
	if (len(slots)-1)/stride > gaps {
		stride++
	}
	var ticks plot.ConstantTicks
	for at := len(slots) - 1; at >= 0; at -= stride {
		ticks = append(ticks, plot.Tick{Value: float64(at), Label: slots[at].Label()})
	}
	return ticks
}

// valueTicks returns the unit, and round values that enclose all the points that are not off the scale.
// The library's own ticks would spell two close counts alike, as 1.9e+06.
func valueTicks(t history.Trend) (label string, ticks plot.ConstantTicks) {
	low, high := math.Inf(1), 0.0
	for _, p := range t.Points {
		if !p.OffScale {
			low, high = min(low, p.Min), max(high, p.Max)
		}
	}
	label, unit := text.Clip(t.Metric.Label, 30), 1.0
	switch t.Metric.Unit {
	case metric.Nanoseconds:
		var name string
		name, unit = text.TimeUnit(high)
		label += " (" + name + ")"
	case metric.Bytes:
		label, unit = label+" (MB)", 1e6
	}
	margin := max(1, 0.05*(high-low))
	if t.Metric.Noisy {
		margin = max(margin, (0.1*high-(high-low))/2) // a narrower scale would make noise look like news
	}
	return label, roundTicks(max(0, low-margin), high+margin, unit)
}

// roundTicks returns about five round values that enclose a range, spelt in a unit.
func roundTicks(low, high, unit float64) (ticks plot.ConstantTicks) {
	step := roundStep((high - low) / 5)
	decimals := max(0, int(math.Ceil(-math.Log10(step/unit)-1e-9)))
	for i := math.Floor(low / step); i <= math.Ceil(high/step); i++ {
		tick := plot.Tick{Value: i * step, Label: text.Count(int64(i * step / unit))}
		if decimals > 0 {
			tick.Label = strconv.FormatFloat(i*step/unit, 'f', decimals, 64)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// roundStep returns the least whole 1, 2 or 5 times a power of ten that reaches least.
func roundStep(least float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, factor := range []float64{1, 2, 5} {
			if factor*power >= least {
				return factor * power
			}
		}
	}
}
