package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/store"
)

// A Tally is a count of runtime operations, of which most functions have none.
type Tally struct {
	Key string // in the config, and in JSON and CSV
	Of  func(*store.Counts) int64
}

// Tallies lists them, in the order of [Series.Tallies] and [Function.Tallies].
var Tallies = [...]Tally{
	{"guards", func(c *store.Counts) int64 { return c.Guards }},
	{"heap_allocations", func(c *store.Counts) int64 { return c.HeapAllocations }},
	{"indirect_calls", func(c *store.Counts) int64 { return c.IndirectCalls }},
	{"retains", func(c *store.Counts) int64 { return c.Retains }},
	{"releases", func(c *store.Counts) int64 { return c.Releases }},
	{"frame_state", func(c *store.Counts) int64 { return c.FrameState }},
}

func (t Tally) words() string { return strings.ReplaceAll(t.Key, "_", " ") }

// GainedOperations reports whether any tally of the function rose.
func (f *Function) GainedOperations() bool {
	return slices.ContainsFunc(f.Tallies[:], func(c Change) bool { return c.Delta() > 0 })
}

// tallyMove returns the change of the first tally that has one.
func (f *Function) tallyMove() int64 {
	for _, c := range f.Tallies {
		if c.Delta() != 0 {
			return c.Delta()
		}
	}
	return 0
}

// operations spells the tallies that changed.
func (f *Function) operations() string {
	var parts []string
	for i, c := range f.Tallies {
		if c.Delta() != 0 {
			parts = append(parts, fmt.Sprintf("%s %d → %d", Tallies[i].words(), c.Base, c.Head))
		}
	}
	return strings.Join(parts, ", ")
}
