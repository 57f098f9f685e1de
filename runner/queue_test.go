package runner

import (
	"slices"
	"testing"

	"github.com/optbench/optbench/store"
)

func TestWorkersKeepToAModuleAndThenShareTheLargest(t *testing.T) {
	q := newQueue([][]unit{{{weight: 1}}, {}, {{weight: 10}, {weight: 30}, {weight: 20}}, {{weight: 5}, {weight: 6}}})
	var groups [2]*group
	var got []int
	for _, worker := range []int{0, 1, 1, 1, 1, 0, 0, 1} {
		var u unit
		u, groups[worker] = q.next(groups[worker])
		got = append(got, u.weight)
	}
	if want := []int{30, 6, 5, 1, 20, 10, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBatchesCoverAModule(t *testing.T) {
	m := new(module)
	m.survey.Instructions = append([]int{1, 3 * batchInstructions}, slices.Repeat([]int{1}, batchFunctions+1)...)
	var got []int
	for _, u := range (&passEngine{described: make([]store.Pipeline, 1)}).units(m, batchInstructions) {
		got = append(got, u.results)
	}
	if want := []int{1, 1, batchFunctions, 1}; !slices.Equal(got, want) {
		t.Errorf("got batches of %v functions, want %v", got, want)
	}
}
