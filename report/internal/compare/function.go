package compare

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// A Kind says how a function differs between the sides. The names are those of the JSON and CSV output.
type Kind string

// The first five kinds count towards the totals. The others are set apart.
const (
	Regressed  Kind = "regressed"  // more instructions, or else more code bytes, or else more of a runtime operation or of a compiler's own metric
	Unverified Kind = "unverified" // it would be improved, but its check in the head was inconclusive
	Improved   Kind = "improved"
	Rewritten  Kind = "rewritten" // another output, or other counts, with the same size
	Inlined    Kind = "inlined"   // only one side has it, and it counts with the callers that hold its code on the other

	NewlyFailing Kind = "newly_failing"
	LostSize     Kind = "lost_size" // a failure too, but its instructions still count
	Fixed        Kind = "fixed"
	InputChanged Kind = "input_changed"
	Added        Kind = "added" // to the corpus
	Removed      Kind = "removed"
)

// Kinds lists every kind, the most pressing first.
var Kinds = []Kind{NewlyFailing, LostSize, Regressed, Unverified, Improved, Rewritten, Inlined, Fixed, InputChanged, Added, Removed}

// A Function is one whose results differ.
type Function struct {
	Module, Name string
	Kind         Kind
	Base, Head   *store.Result // nil on a side that lacks it

	// Those of [Function.Change], which order the functions.
	Instructions, CodeBytes Change
	operations              int64 // the change of the first runtime operation that has one
	own                     int64 // and of the compiler's own metrics

	// The callees that only the base has, and only the head. Its changes include its share of them.
	Absorbed, GaveUp []*Function
	shares           map[metric.Key]Change // which it got, or as such a callee gave
	inlined          bool                  // it is such a callee

	// Pass is the one that is charged with most of the change, or the one that failed. It may be unknown.
	Pass    string
	Account *blame.Account // nil unless both traces are stored, and were asked for

	series *Series // nil unless it counts towards the totals
}

// A Change is one number on both sides.
type Change struct{ Base, Head int64 }

// Delta returns by how much the number grew.
func (c Change) Delta() int64 { return c.Head - c.Base }

func (c Change) plus(other Change) Change { return Change{c.Base + other.Base, c.Head + other.Head} }

// Growth returns the change as a fraction of the base. From a base of 0 it is 0 or +Inf, and never NaN.
func (c Change) Growth() float64 {
	if c.Head == c.Base {
		return 0
	}
	return float64(c.Delta()) / float64(c.Base)
}

// Grew reports whether either size of the function rose.
func (f *Function) Grew() bool { return f.Instructions.Delta() > 0 || f.CodeBytes.Delta() > 0 }

// Change is like [Function.Own], but net of inlining: a caller has the counts of the callees that it absorbed or gave up.
func (f *Function) Change(key metric.Key) (Change, bool) {
	own, paired := f.Own(key)
	return own.plus(f.shares[key]), paired
}

// ownSize returns its own instructions, or its code bytes where those are not counted.
func (f *Function) ownSize() Change {
	size, counted := f.Own(metric.Instructions)
	if !counted {
		size, _ = f.Own(metric.CodeBytes)
	}
	return size
}

// Own returns a metric on both sides, if the function counts towards its total.
// One that an optimiser deleted, or did not create, has 0 of each static metric on that side.
func (f *Function) Own(key metric.Key) (Change, bool) {
	m := key.Metric()
	if f.series == nil || m.Scope != metric.Function || !slices.Contains(f.series.keys, key) {
		return Change{}, false
	}
	base, inBase := valueOf(f.Base, m)
	head, inHead := valueOf(f.Head, m)
	if !inBase || !inHead {
		return Change{}, false
	}
	if m.Source == metric.Checker && f.Base.Check.ExecutedBefore != f.Head.Check.ExecutedBefore {
		return Change{}, false // the checker compared the sides on different inputs
	}
	return Change{base, head}, true
}

func valueOf(r *store.Result, m metric.Metric) (int64, bool) {
	if gone(r) {
		return 0, m.Static()
	}
	value, has := r.Values[m.Key]
	return value, has
}

func gone(r *store.Result) bool { return r == nil || r.Status == store.Removed }

// OnBothSides reports whether each side's output has the function.
func (f *Function) OnBothSides() bool { return !gone(f.Base) && !gone(f.Head) }

// Moved returns the exact metrics in which the function differs.
func (f *Function) Moved() (keys []metric.Key) {
	if f.series == nil {
		return nil
	}
	for _, key := range f.series.keys {
		if change, _ := f.Change(key); change.Delta() != 0 && !key.Metric().Noisy {
			keys = append(keys, key)
		}
	}
	return keys
}

// Gained reports whether the function has more of any of the metrics.
func (f *Function) Gained(keys ...metric.Key) bool {
	return slices.ContainsFunc(keys, func(key metric.Key) bool {
		change, _ := f.Change(key)
		return change.Delta() > 0
	})
}

func (f *Function) wantsPass() bool { return f.Kind == LostSize || f.Gained(f.Moved()...) }

func distance(delta int64) int64 { return max(delta, -delta) }

// ByMove orders functions by how far they moved, the farthest first.
func ByMove(a, b *Function) int {
	farther := func(x, y int64) int { return cmp.Compare(distance(y), distance(x)) }
	return cmp.Or(
		farther(a.Instructions.Delta(), b.Instructions.Delta()),
		farther(a.CodeBytes.Delta(), b.CodeBytes.Delta()),
		farther(a.operations, b.operations),
		farther(a.own, b.own))
}
