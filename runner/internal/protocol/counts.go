package protocol

import "github.com/optbench/optbench/internal/metric"

// Counts are the static counts of a function. Those of the first release have
// fields of their own, which older runners read. Every later one is in More.
type Counts struct {
	Instructions    int64 `json:"instructions,omitempty"`
	Blocks          int64 `json:"blocks,omitempty"`
	Loads           int64 `json:"loads,omitempty"`
	Stores          int64 `json:"stores,omitempty"`
	Calls           int64 `json:"calls,omitempty"`
	Guards          int64 `json:"guards,omitempty"`
	HeapAllocations int64 `json:"heap_allocations,omitempty"`
	IndirectCalls   int64 `json:"indirect_calls,omitempty"`
	Retains         int64 `json:"retains,omitempty"`
	Releases        int64 `json:"releases,omitempty"`
	FrameState      int64 `json:"frame_state,omitempty"`

	More metric.Values `json:"metrics,omitempty"`
}

var countFields = map[metric.Key]func(*Counts) int64{
	metric.Instructions:    func(c *Counts) int64 { return c.Instructions },
	metric.Blocks:          func(c *Counts) int64 { return c.Blocks },
	metric.Loads:           func(c *Counts) int64 { return c.Loads },
	metric.Stores:          func(c *Counts) int64 { return c.Stores },
	metric.Calls:           func(c *Counts) int64 { return c.Calls },
	metric.Guards:          func(c *Counts) int64 { return c.Guards },
	metric.HeapAllocations: func(c *Counts) int64 { return c.HeapAllocations },
	metric.IndirectCalls:   func(c *Counts) int64 { return c.IndirectCalls },
	metric.Retains:         func(c *Counts) int64 { return c.Retains },
	metric.Releases:        func(c *Counts) int64 { return c.Releases },
	metric.FrameState:      func(c *Counts) int64 { return c.FrameState },
}

// Counted returns the metrics that a worker counts. A reply leaves out a count of 0,
// so only this list tells that from one that the worker lacks.
func (h Hello) Counted() []metric.Key {
	if h.Metrics == nil {
		return metric.SortedKeys(countFields)
	}
	return h.Metrics
}

// Values returns the counts of a worker that counts those metrics.
func (c *Counts) Values(counted []metric.Key) metric.Values {
	const others = 5 // a result will have its time, its code and what it executed too
	values := make(metric.Values, len(counted)+others)
	for _, key := range counted {
		if field, has := countFields[key]; has {
			values[key] = field(c)
		} else {
			values[key] = c.More[key]
		}
	}
	return values
}
