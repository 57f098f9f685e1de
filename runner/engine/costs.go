package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/store"
)

// A Countable engine can have valgrind count its instructions on a sample of a workload.
type Countable interface {
	// CountUnits returns work for about so long on one processor. That is reckoned from
	// the modules alone, and with no clock, so that every commit gets the same sample.
	CountUnits(workload []*Module, budget time.Duration) []Unit
}

// A PassTimer must do its work again to time its passes, and so does that on a sample of a workload.
type PassTimer interface {
	PassUnits(workload []*Module) []Unit
}

// A Profiler can say where the cost of some work lies.
type Profiler interface {
	// TimePasses returns the CPU time of each pass, or nothing if it cannot tell them apart.
	TimePasses(ctx context.Context, pipeline string, work Work) (map[string]int64, error)
	// Profile needs valgrind. It counts the passes too if that is asked for, and can be done.
	Profile(ctx context.Context, pipeline string, work Work, passes bool) (Profile, error)
}

// A Profile is instructions executed.
type Profile struct {
	Passes    map[string]int64
	Functions map[string]int64 // the compiler's own
}

// An Emitter can write all that a pipeline makes of a module, for a program to be linked from.
type Emitter interface {
	// Emit returns the path of an object or of IR, which is the stem with .o or .ll.
	// If the compiler fails, the error matches [ErrFailed].
	Emit(ctx context.Context, job Job, pipeline string, m *Module, stem string) (path string, err error)
}

// Sample returns as many modules as fit a budget. Their names decide which, so a sample changes little when a corpus grows.
func Sample[Cost int | time.Duration](modules []*Module, budget Cost, cost func(*Module) Cost) (sample []*Module) {
	byChance := func(a, b *Module) int { return cmp.Compare(xxhash.Sum64String(a.Name), xxhash.Sum64String(b.Name)) }
	for _, m := range slices.SortedStableFunc(slices.Values(modules), byChance) {
		if !m.IsEmpty() && cost(m) <= budget {
			sample, budget = append(sample, m), budget-cost(m)
		}
	}
	return sample
}

// Lightest returns the lightest module that is not empty, if there is one. It is the sample where none fits.
func Lightest(modules []*Module) []*Module {
	full := slices.DeleteFunc(slices.Clone(modules), (*Module).IsEmpty)
	slices.SortStableFunc(full, func(a, b *Module) int { return a.Weight() - b.Weight() })
	return full[:min(len(full), 1)]
}

// Weigh returns the weight of some modules.
func Weigh(modules []*Module) (weight int) {
	for _, m := range modules {
		if !m.IsEmpty() {
			weight += m.Weight()
		}
	}
	return weight
}

// NewCount returns the count of some work on a module. With none, it is one that was missed, and the host warns once.
func (h *Host) NewCount(m *Module, weight int, executed *int64, cause error) store.Count {
	c := store.Count{Module: m.Name, Weight: int64(weight), Missed: executed == nil}
	if c.Missed {
		h.MissCount(m.Name, cause)
	} else {
		c.Executed = *executed
	}
	return c
}

// MissCount notes that the counter failed.
func (h *Host) MissCount(what string, cause error) {
	h.missed.Do(func() {
		h.Doubt("instructions could not be counted on " + what)
		h.Log.Warnf("instructions could not be counted on %s: %v", what, cause)
	})
}
