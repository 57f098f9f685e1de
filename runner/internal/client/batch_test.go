package client

import (
	"slices"
	"testing"

	"github.com/optbench/optbench/runner/internal/protocol"
)

func TestBatchesCoverAModule(t *testing.T) {
	sizes := append([]int{1, 3 * BatchInstructions}, slices.Repeat([]int{1}, BatchFunctions+1)...)
	var got []int
	for _, b := range Batches(protocol.Module{}, sizes, BatchInstructions) {
		got = append(got, len(b.Functions))
	}
	if want := []int{1, 1, BatchFunctions, 1}; !slices.Equal(got, want) {
		t.Errorf("got batches of %v functions, want %v", got, want)
	}
}
