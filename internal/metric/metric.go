// Package metric is the one table of what optbench measures.
//
// Limits, totals, comparisons, trends and exports all follow from a metric's
// row, so to add one is to add its row to table.go, and the code that counts it.
// Less is better for every metric. A value may be absent, and absent is never 0.
package metric

import (
	"cmp"
	"maps"
	"slices"
)

// A Key names a metric in the config, the database and every export.
type Key string

// A Metric is a row of the table.
type Metric struct {
	Key    Key
	Label  string
	Unit   Unit
	Noisy  bool // two runs of the same code differ, so a gate judges it only in turns
	Scope  Scope
	Source Source
	Group  Group

	Counted  bool // it is instructions executed: steady enough to store and judge, but two runs differ by up to [Jitter]
	Peak     bool // a total is the greatest value, and not the sum
	Positive bool // no function has 0 of it, so ratios have a geometric mean
}

// Jitter is the share by which a counted metric may move with no cause.
const Jitter = 0.001

// A Unit is what a value counts, if that is not what the label says.
type Unit string

// The units.
const (
	Nanoseconds Unit = "ns"
	Bytes       Unit = "bytes"
)

// A Scope is the smallest thing that can have a value. An engine may give one
// for something larger: the compile time of a command belongs to its module.
type Scope int

// The scopes.
const (
	Function Scope = iota
	Module
	Series // a workload under a pipeline
)

// A Source is what takes the measurement. Values compare only if that is the same on both sides.
type Source int

// The sources.
const (
	Output  Source = iota // it is counted in what the pipeline made
	Codegen               // the code generator
	Checker               // the behaviour checker, on inputs of its own
	Meter                 // a clock or counter round the work
	Program               // a clock or counter round the program that the outputs are linked into
)

// A Group says where a metric is shown.
type Group int

// The groups.
const (
	Detail     Group = iota // in a comparison if it changed
	Main                    // in every summary and comparison, and as a PNG trend
	Operations              // runtime operations: wherever there are any
	Own                     // a compiler's own, which the table lacks: in every comparison, and as a PNG trend
)

var (
	table     []Metric
	positions = map[Key]int{}
)

func define(m Metric) Key {
	positions[m.Key] = len(table)
	table = append(table, m)
	return m.Key
}

// All returns the table.
func All() []Metric { return slices.Clone(table) }

// Keys returns those of the rows that match, in the table's order.
func Keys(matches func(Metric) bool) (keys []Key) {
	for _, m := range table {
		if matches(m) {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

// In returns the keys of a group.
func In(group Group) []Key { return Keys(func(m Metric) bool { return m.Group == group }) }

// Metric returns the row of a key. One that the table lacks, as from a user's
// compiler or the worker of a later commit, is taken for an exact count of a function.
func (k Key) Metric() Metric {
	if at, known := positions[k]; known {
		return table[at]
	}
	return Metric{Key: k, Label: string(k), Group: Own}
}

// Compare orders keys as the table does, and then the others by name.
func Compare(a, b Key) int {
	position := func(k Key) int {
		if at, known := positions[k]; known {
			return at
		}
		return len(table)
	}
	return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(a, b))
}

// Combine adds a value to a total.
func (m Metric) Combine(total, value int64) int64 {
	if m.Peak {
		return max(total, value)
	}
	return total + value
}

// Static reports whether it is an exact property of a function's code, of which a deleted function has 0.
func (m Metric) Static() bool {
	return !m.Noisy && m.Scope == Function && (m.Source == Output || m.Source == Codegen)
}

// Exact reports whether two runs of the same code have the very same value.
func (m Metric) Exact() bool { return !m.Noisy && !m.Counted }

// Count returns the metric that counts the work which a time measures, or "".
func (k Key) Count() Key {
	return map[Key]Key{CompileTime: CompileInstructions, RunTime: RunInstructions}[k]
}

// Values are the measurements of one thing. A metric that was not measured has no entry.
type Values map[Key]int64

// Add combines a value with any that is there already.
func (v *Values) Add(key Key, value int64) {
	if *v == nil {
		*v = Values{}
	}
	(*v)[key] = key.Metric().Combine((*v)[key], value)
}

// SortedKeys returns the keys of some maps, each once, in the order of [Compare].
func SortedKeys[V any](all ...map[Key]V) (keys []Key) {
	for _, values := range all {
		keys = slices.AppendSeq(keys, maps.Keys(values))
	}
	slices.SortFunc(keys, Compare)
	return slices.Compact(keys)
}
