package runner

import (
	"slices"
	"testing"

	"github.com/optbench/optbench/runner/engine"
)

func TestWorkersKeepToAModuleAndThenShareTheLargest(t *testing.T) {
	weighing := func(weights ...int) (units []unit) {
		for _, weight := range weights {
			units = append(units, unit{Unit: engine.Unit{Weight: weight}})
		}
		return units
	}
	q := newQueue([][]unit{weighing(1), {}, weighing(10, 30, 20), weighing(5, 6)})
	var groups [2]*group
	var got []int
	for _, worker := range []int{0, 1, 1, 1, 1, 0, 0, 1} {
		var u unit
		u, groups[worker] = q.next(groups[worker])
		got = append(got, u.Weight)
	}
	if want := []int{30, 6, 5, 1, 20, 10, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
