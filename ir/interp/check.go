package interp

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

// Version rises whenever a [Result] may change, so that stored ones can be told apart.
const Version = 8

// A Verdict is what a check concludes.
type Verdict uint8

// The verdicts.
const (
	Inconclusive Verdict = iota // nothing could be compared, or a difference may be no fault
	Same                        // on every input that was compared
	Differs
)

// String returns "inconclusive", "same" or "differs".
func (v Verdict) String() string { return [...]string{"inconclusive", "same", "differs"}[v] }

// A Result is the outcome of one check.
type Result struct {
	Verdict Verdict
	Reason  string // why it is inconclusive, or the first event that differs
	Input   string // on which it differs

	Inputs        int // on which the two agree
	Deoptimised   int // of those, the ones on which a guard failed, in either function
	BlocksReached int // of the original, by those inputs
	Blocks        int

	// The instructions that each function executed on those inputs, without markers.
	ExecutedBefore, ExecutedAfter int64
}

// A Finding is a Result with what the tracker needs besides.
type Finding struct {
	Result
	Excuse string // the name of the rule, if it is inconclusive although there is a difference
	Wide   bool   // it may rest on more of the two modules than the hashes of the functions cover
}

func inconclusive(f *ir.Func, reason string) Finding {
	return Finding{Result: Result{Reason: reason, Blocks: countBlocks(f)}}
}

// A Checker compares functions. The zero Checker is ready. It keeps its memory
// from one check to the next, and belongs to one goroutine.
type Checker struct {
	// FollowCalls lets a check run the bodies that the two modules hold, where an
	// optimiser seems to have inlined them or looked into them.
	FollowCalls bool

	units                []*unit // the modules met last, the latest first
	pair                 [2]*unit
	across               bool // of that pair: see workedAcrossFunctions
	earlierUnit          *unit
	lister, outputLister llvm.Lister
	session
}

// A Change is how the optimiser treated a function before it was changed itself.
type Change struct {
	Listing []byte   // of the earlier output, as [llvm.Lister] prints it
	Output  *ir.Func // that output in its module, if it is at hand
	Effort  int      // how many times the usual search to spend
}

// Check tests whether after behaves as before does. They may be in one module
// or in two, and neither is modified. Within one module the runs of before are
// kept, so checking it again costs only the replays, and against itself nothing.
func (c *Checker) Check(before, after *ir.Func) Result {
	return CheckChange(c, before, after, Change{}).Result
}

// CheckChange is [Checker.Check] for an output of which there may be an earlier one, each in a module of
// its own. It aims at the blocks in which the two differ. A difference that the earlier output does not share has fewer excuses.
func CheckChange(c *Checker, before, after *ir.Func, change Change) Finding {
	return c.guarded(func() Finding { return c.checkChange(before, after, change) })
}

// guarded keeps a fault of the checker from being taken for a crash of the optimiser.
func (c *Checker) guarded(check func() Finding) (found Finding) {
	defer func() {
		if r := recover(); r != nil {
			*c = Checker{FollowCalls: c.FollowCalls}
			found = Finding{Result: Result{Reason: fmt.Sprint("the checker failed: ", r)}}
		}
	}()
	return check()
}

func (c *Checker) checkChange(before, after *ir.Func, change Change) Finding {
	units := [2]*unit{c.unitOf(before.Module), c.unitOf(after.Module)}
	if reason := unsupportedTarget(units); reason != "" {
		return inconclusive(before, reason)
	}
	if units[original] == units[optimised] {
		return c.checkWithin(units, before, after)
	}
	if c.pair != units {
		c.pair, c.across = units, workedAcrossFunctions(units[original], units[optimised])
	}
	job := task{units: units, before: before, after: after, follows: c.FollowCalls, across: c.across, effort: change.Effort}
	if change.Output != nil {
		job.earlier = earlier{change.Output, newUnit(change.Output.Module)}
		if c.earlierUnit != nil && c.earlierUnit.Module == change.Output.Module {
			job.earlier.unit = c.earlierUnit
		}
		c.earlierUnit = job.earlier.unit
	}
	if change.Listing == nil {
		change.Listing = c.lister.Append(nil, before)
	}
	job.changed = changedBlocks(after, change.Listing, c.outputLister.Append(nil, after))
	return c.checkAcross(job)
}

func (c *Checker) unitOf(m *ir.Module) *unit {
	const remembered = 3
	i := slices.IndexFunc(c.units, func(u *unit) bool { return u.Module == m })
	if i < 0 {
		c.units = append(c.units[:min(len(c.units), remembered-1)], newUnit(m))
		i = len(c.units) - 1
	}
	u := c.units[i]
	copy(c.units[1:i+1], c.units)
	c.units[0] = u
	return u
}

func countBlocks(f *ir.Func) (n int) {
	for range f.Blocks() {
		n++
	}
	return n
}

// isUnchecked reports whether f has the marker rt.unchecked.
func isUnchecked(f *ir.Func) bool {
	if f.MayHave(ir.OpUnchecked) {
		for v := range f.Insts(f.Entry()) {
			if f.Op(v) == ir.OpUnchecked {
				return true
			}
		}
	}
	return false
}

func unsupportedTarget(units [2]*unit) string {
	switch a, b := units[original], units[optimised]; {
	case a.BigEndian() || b.BigEndian() || (a.pointerBits != 32 && a.pointerBits != 64):
		return "only little-endian targets with pointers of 32 or 64 bits are supported"
	case a.pointerBits != b.pointerBits:
		return "the two modules have different sizes of pointer"
	}
	return ""
}
