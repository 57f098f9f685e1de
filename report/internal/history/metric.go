package history

import (
	"database/sql"

	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A Metric is something that has a trend.
type Metric int

// The main metrics. The others have no name outside [AllMetrics].
const (
	Instructions Metric = iota
	CodeBytes
	CompileTime
)

// Metrics lists the main metrics.
var Metrics = []Metric{Instructions, CodeBytes, CompileTime}

// AllMetrics lists every metric.
func AllMetrics() (all []Metric) {
	for m := range metrics {
		all = append(all, Metric(m))
	}
	return all
}

var metrics = []struct {
	name    string
	unit    string // "ns", "bytes", or empty for a count
	noisy   bool   // it depends on the machine
	encoded bool   // it depends on the code generator
	of      func(*store.Totals) sql.NullInt64
}{
	{name: "instructions", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Instructions) }},
	{name: "code bytes", encoded: true, of: func(t *store.Totals) sql.NullInt64 { return t.CodeBytes }},
	{name: "compile time", unit: "ns", noisy: true, of: func(t *store.Totals) sql.NullInt64 { return t.CompileNS }},
	{name: "blocks", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Blocks) }},
	{name: "loads", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Loads) }},
	{name: "stores", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Stores) }},
	{name: "calls", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Calls) }},
	{name: "guards", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Guards) }},
	{name: "heap allocations", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.HeapAllocations) }},
	{name: "indirect calls", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.IndirectCalls) }},
	{name: "retains", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Retains) }},
	{name: "releases", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.Releases) }},
	{name: "frame state", of: func(t *store.Totals) sql.NullInt64 { return store.Known(t.FrameState) }},
	{name: "spills", encoded: true, of: func(t *store.Totals) sql.NullInt64 { return knownIf(t.CodegenNS.Valid, t.Spills) }},
	{name: "frame bytes", encoded: true, of: func(t *store.Totals) sql.NullInt64 { return knownIf(t.CodegenNS.Valid, t.FrameBytes) }},
	{name: "instructions executed", of: func(t *store.Totals) sql.NullInt64 { return knownIf(t.ExecutedBefore > 0, t.Executed) }},
	{name: "code generation time", unit: "ns", noisy: true, encoded: true, of: func(t *store.Totals) sql.NullInt64 { return t.CodegenNS }},
	{name: "peak memory", unit: "bytes", noisy: true, of: func(t *store.Totals) sql.NullInt64 { return t.PeakBytes }},
}

func knownIf(known bool, n int64) sql.NullInt64 { return sql.NullInt64{Int64: n, Valid: known} }

func (m Metric) String() string { return metrics[m].name }

// Unit returns "ns" or "bytes", or nothing if the name says it.
func (m Metric) Unit() string { return metrics[m].unit }

// Noisy reports whether two runs of the same code differ.
func (m Metric) Noisy() bool { return metrics[m].noisy }

// Spell returns a value as people read it.
func (m Metric) Spell(value float64) string {
	if m.Unit() == "ns" {
		return text.Duration(int64(value))
	}
	return text.Count(int64(value))
}

func (m Metric) of(t store.Totals) sql.NullInt64 {
	if t.Functions == t.Failed {
		return sql.NullInt64{}
	}
	return metrics[m].of(&t)
}
