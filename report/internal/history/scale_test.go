package history

import (
	"testing"

	"github.com/optbench/optbench/internal/conditions"
)

func TestOnlyWhatLacksMoreThanUsualIsOffTheScale(t *testing.T) {
	// Each digit is how many functions a point lacks.
	for lacking, want := range map[string]string{"00100": "..x..", "011": ".xx", "01": ".x", "22322": "..x..", "011111": "......", "1": "."} {
		var trend Trend
		for _, digit := range lacking {
			failed := int64(digit - '0')
			trend.Points = append(trend.Points, Point{Incomplete: failed > 0, basis: basis{conditions: new(conditions.Record), failed: failed}})
		}
		trend.markOffScale()
		got := ""
		for _, p := range trend.Points {
			got += map[bool]string{true: "x", false: "."}[p.OffScale]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", lacking, got, want)
		}
	}
}
