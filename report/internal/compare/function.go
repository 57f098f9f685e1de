package compare

import (
	"cmp"
	"math"

	"github.com/optbench/optbench/store"
)

// A Kind says how a function differs between the sides. The names are those of the JSON and CSV output.
type Kind string

// The first three kinds count towards the totals. The others are set apart.
const (
	Regressed Kind = "regressed" // more instructions, or else more code bytes, or else more of a [Tally]
	Improved  Kind = "improved"
	Rewritten Kind = "rewritten" // another output, of the same size

	NewlyFailing Kind = "newly_failing"
	LostSize     Kind = "lost_size" // a failure too, but its instructions still count
	Fixed        Kind = "fixed"
	InputChanged Kind = "input_changed"
	Added        Kind = "added" // to the corpus
	Removed      Kind = "removed"
)

// Kinds lists every kind, the most pressing first.
var Kinds = []Kind{NewlyFailing, LostSize, Regressed, Improved, Rewritten, Fixed, InputChanged, Added, Removed}

// A Function is one whose results differ.
type Function struct {
	Module, Name string
	Kind         Kind
	Base, Head   *store.Result // nil on a side that lacks it

	// Each is zero unless it counts towards the series' total. A function that
	// a command deleted, or did not create, has a size of 0 on that side.
	Instructions, CodeBytes Change
	Tallies                 [len(Tallies)]Change

	// Pass is the pass at which the sides first diverge, or the one that failed. It may be unknown.
	Pass string
}

// A Change is one number on both sides.
type Change struct{ Base, Head int64 }

// Delta returns by how much the number grew.
func (c Change) Delta() int64 { return c.Head - c.Base }

// Growth returns the change as a fraction of the base. From a base of 0 it is 0 or +Inf, and never NaN.
func (c Change) Growth() float64 {
	if c.Head == c.Base {
		return 0
	}
	return float64(c.Delta()) / float64(c.Base)
}

// Grew reports whether either size of the function rose.
func (f *Function) Grew() bool { return f.Instructions.Delta() > 0 || f.CodeBytes.Delta() > 0 }

func (f *Function) wantsPass() bool { return f.Grew() || f.GainedOperations() || f.Kind == LostSize }

// ByMove orders functions by how far they moved, the farthest first.
func ByMove(a, b *Function) int {
	size := func(c Change) int64 { return max(c.Delta(), -c.Delta()) }
	return cmp.Or(cmp.Compare(size(b.Instructions), size(a.Instructions)), cmp.Compare(size(b.CodeBytes), size(a.CodeBytes)),
		cmp.Compare(size(Change{Head: b.tallyMove()}), size(Change{Head: a.tallyMove()})))
}

// A Metric adds up one measure over the items that have it on both sides.
type Metric struct {
	Change
	Items           int64 // functions, or modules for the time of a command; 0 if there is nothing to compare
	Smaller, Larger int64 // in the head

	logs     float64 // of the ratios
	positive int64
}

func (m *Metric) add(c Change) {
	m.Base, m.Head, m.Items = m.Base+c.Base, m.Head+c.Head, m.Items+1
	if c.Head < c.Base {
		m.Smaller++
	} else if c.Head > c.Base {
		m.Larger++
	}
	if c.Base > 0 && c.Head > 0 {
		m.logs, m.positive = m.logs+math.Log(float64(c.Head)/float64(c.Base)), m.positive+1
	}
}

// addEqual adds items that are the same on both sides, some of them zero.
func (m *Metric) addEqual(items, zeros, sum int64) {
	m.Base, m.Head, m.Items, m.positive = m.Base+sum, m.Head+sum, m.Items+items, m.positive+items-zeros
}

// Same returns how many items did not move.
func (m Metric) Same() int64 { return m.Items - m.Smaller - m.Larger }

// Geomean returns the geometric mean of head over base, in which every item
// weighs the same. Items that are 0 on a side have no ratio; with no others it is 1.
func (m Metric) Geomean() float64 { return math.Exp(m.logs / float64(max(m.positive, 1))) }
