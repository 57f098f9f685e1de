package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optbench/optbench/ir"
)

// Version rises whenever a [Result] may change, so that stored ones can be told apart.
const Version = 5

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

// A Checker compares functions. The zero Checker is ready. It keeps its memory
// from one check to the next, and belongs to one goroutine.
type Checker struct {
	// FollowCalls lets a check run the bodies that the two modules hold, where an
	// optimiser seems to have inlined them or looked into them. The result then
	// depends on more than the two functions' hashes.
	FollowCalls bool

	units    []*unit // the modules met last, the latest first
	pair     [2]*unit
	across   bool // of that pair: see workedAcrossFunctions
	sessions [2]session
}

// A session is a machine with the traces of one function.
type session struct {
	machine
	f           *ir.Func
	edits       uint64
	symbolCount int // how many the original met
}

// Check tests whether after behaves as before does. They may be in one module
// or in two, and neither is modified. The runs of before are kept, so checking
// it again against another function of the same module costs only the replays,
// and against itself nothing.
func (c *Checker) Check(before, after *ir.Func) (result Result) {
	defer func() {
		// A fault here must not be taken for a crash of the optimiser.
		if r := recover(); r != nil {
			*c, result = Checker{FollowCalls: c.FollowCalls}, Result{Reason: fmt.Sprint("the checker failed: ", r)}
		}
	}()
	units := [2]*unit{c.unitOf(before.Module), c.unitOf(after.Module)}
	if reason := incomparable(units, before, after); reason != "" {
		return Result{Reason: reason, Blocks: countBlocks(before)}
	}
	if c.pair != units {
		c.pair, c.across = units, units[original] != units[optimised] && workedAcrossFunctions(units[original], units[optimised])
	}
	result, excused := c.sessions[0].check(units, before, after, c.across)
	if excused && c.FollowCalls && units[original] != units[optimised] {
		c.sessions[1].followCalls = true
		if followed, excused := c.sessions[1].check(units, before, after, c.across); excused || followed.Verdict != Inconclusive {
			return followed
		}
	}
	return result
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

// incomparable returns why two functions cannot be run on the same inputs, or "".
func incomparable(units [2]*unit, before, after *ir.Func) string {
	a, b := units[original], units[optimised]
	switch {
	case a.BigEndian() || b.BigEndian() || a.pointerBits != 32 && a.pointerBits != 64:
		return "only little-endian targets with pointers of 32 or 64 bits are supported"
	case a.pointerBits != b.pointerBits:
		return "the two modules have different sizes of pointer"
	case !sameTypes(a, b, a.GlobalInfo(before.Global).ValueType, b.GlobalInfo(after.Global).ValueType):
		return "the signature has changed, or has a type that is not supported"
	}
	return ""
}

// sameTypes reports whether two function types take and give the same cells.
func sameTypes(a, b *unit, x, y ir.Type) bool {
	same := func(s, t ir.Type) bool {
		return a.shape(s) != nil && b.shape(t) != nil && slices.Equal(a.shape(s).leaves, b.shape(t).leaves)
	}
	return same(a.TypeInfo(x).Elem, b.TypeInfo(y).Elem) && slices.EqualFunc(a.TypeInfo(x).Fields, b.TypeInfo(y).Fields, same)
}

// record runs the original, unless that has been done.
func (s *session) record(units [2]*unit, f *ir.Func) {
	m := &s.machine
	if s.f == f && s.edits == f.Edits() && m.symbols.units == units {
		m.symbols.keep(s.symbolCount)
		return
	}
	m.symbols.keep(0)
	m.symbols.units, m.addressSpace, m.usedLabel = units, newAddressSpace(units[original].pointerBits), false
	m.forgetFollowed(original)
	m.enter(original)
	m.explore(f)
	s.f, s.edits, s.symbolCount = f, f.Edits(), len(m.symbols.list)
}

func (m *machine) forgetFollowed(s side) {
	if m.followCalls {
		m.followed[s] = map[ir.Global]*program{}
	}
}

// recordedResult is that of a function against itself.
func (m *machine) recordedResult(r Result) Result {
	for _, t := range m.traces[:m.kept] {
		if r.Inputs++; t.deoptimised {
			r.Deoptimised++
		}
		r.BlocksReached += t.blocks
		r.ExecutedBefore += int64(t.events[len(t.events)-1].steps)
	}
	r.Verdict, r.ExecutedAfter = Same, r.ExecutedBefore
	return r
}

func (s *session) check(units [2]*unit, before, after *ir.Func, acrossFunctions bool) (r Result, excused bool) {
	s.record(units, before)
	m := &s.machine
	r = Result{Blocks: countBlocks(before)}
	if m.kept == 0 {
		r.Reason = "no input gives the original a defined run: " + m.failure
		return r, false
	}
	if before == after {
		return m.recordedResult(r), false
	}
	m.forgetFollowed(optimised)
	m.enter(optimised)
	m.compile(&m.roots[optimised], after)
	unchecked := isUnchecked(after) && !isUnchecked(before)
	m.resetProvocations(after)
	for i, t := range m.traces[:m.kept] {
		m.current.trace = int32(i)
		if unchecked && t.events[len(t.events)-1].kind == eventFail {
			r.Reason = cmp.Or(r.Reason, "the original fails a check, and the optimised function is marked unchecked")
			continue
		}
		switch end := m.replay(t); end.kind {
		case endComplete:
			if r.Inputs++; t.deoptimised || m.deoptimised {
				r.Deoptimised++
			}
			r.BlocksReached += t.blocks
			r.ExecutedBefore += int64(t.events[len(t.events)-1].steps)
			r.ExecutedAfter += int64(m.steps)
		case endUnknown:
			if r.Reason == "" {
				r.Reason = "in the optimised function, " + end.reason
			}
		default:
			reason := m.excuse(acrossFunctions)
			if reason == "" {
				r.Verdict, r.Reason, r.Input = Differs, m.describeEnding(end), m.describeInput()
				return r, false
			}
			if !excused {
				r.Reason, excused = reason, true
			}
		}
	}
	if r.Inputs > 0 && !excused {
		r.Verdict, r.Reason = Same, ""
		if m.symbols.oneModule() {
			if r.Reason, r.Input = m.provoke(before); r.Reason != "" {
				r.Verdict = Differs
			}
		}
	}
	return r, excused
}
