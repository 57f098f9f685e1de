package interp

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A start is the memory of the original once those constructors have run that the optimised module lacks.
// An optimiser may run one at compile time, and put what it leaves in the initialisers.
type start struct {
	machine
	losses  []Loss
	unknown bool // a constructor could not be run, so the values that it left are not known

	checker     Checker
	substitutes map[[2]*ir.Func]bool
}

// constructorEffort bounds the run of one constructor.
const constructorEffort = 5_000_000

func newStart(units [2]*unit) *start {
	s := &start{checker: Checker{FollowCalls: true}, substitutes: map[[2]*ir.Func]bool{}}
	if s.unknown = unsupportedTarget(units) != ""; s.unknown {
		return s
	}
	s.beginProcess(units)
	for _, array := range [...]string{constructors, destructors} {
		for _, dropped := range droppedStructors(units, array) {
			if reason := s.runDropped(units[original].named(dropped.name).Body); reason != "" {
				s.losses = append(s.losses, Loss{dropped.name, reason})
			}
		}
	}
	return s
}

// beginProcess prepares to run functions one after another in one memory, as a linked program would.
func (m *machine) beginProcess(units [2]*unit) {
	m.closedWorld = true
	m.symbols.units, m.addressSpace = units, newAddressSpace(units[original].pointerBits)
	m.goals, m.sites = make([]goal, 1), make([]siteState, 1)
	m.following = following{enabled: true, programs: [2]map[ir.Global]*program{{}, {}}}
	m.enter(original)
	t := new(trace)
	t.reset(0)
	m.resetRun(t, 0)
}

// runDropped returns why a constructor or destructor is missed, or "".
func (s *start) runDropped(f *ir.Func) string {
	const gone = "it no longer runs as the program starts or ends"
	if f == nil {
		return gone
	}
	s.limit, s.events, s.depth = s.steps+s.effort+constructorEffort, 0, 1
	s.trace.events, s.trace.choices = s.trace.events[:0], s.trace.choices[:1]
	end := s.attempt(func() { s.invoke(s.programOf(f), make([]cell, maxLeaves)) })
	s.unknown = s.unknown || end.kind != endComplete
	for i := range s.trace.events {
		// To register a destructor that does nothing is no call to keep.
		if e := &s.trace.events[i]; e.kind != eventCall || !s.mayBeDropped(s.trace.values[e.values.start]) {
			return gone + ", and it " + s.describeWanted(e)
		}
	}
	return ""
}

func (s *start) mayBeDropped(callee cell) bool {
	if !callee.object.isSymbol() {
		return false
	}
	name := s.symbols.info(original, callee.object).Name
	return strings.HasSuffix(name, "atexit") || strings.HasPrefix(name, "llvm.")
}

// compareValue returns how the initial value of a variable, or the target of an alias, has changed, or "".
func (s *start) compareValue(g ir.Global) (reason string) {
	if s.unknown {
		return ""
	}
	u := s.symbols.units[original]
	x := u.GlobalInfo(g)
	y := s.symbols.units[optimised].named(x.Name)
	if x.Kind == ir.GlobalAlias && y.Kind == ir.GlobalAlias {
		return s.compareAlias(x, y)
	}
	if x.Kind != ir.GlobalVar || y.Kind != ir.GlobalVar || !sameLayout(s.symbols.units, x, y) {
		return ""
	}
	// Of a variable that nothing reads, or can, an optimiser need keep no value.
	if uses := s.symbols.units[optimised].usesOf(s.symbols.units[optimised].LookupGlobal(x.Name)); y.Linkage.IsLocal() && !uses.escapes && !uses.loaded {
		return ""
	}
	s.attempt(func() {
		reason = s.compareContents(g, u.ConstInfo(x.Init), s.symbols.units[optimised].ConstInfo(y.Init))
	})
	return reason
}

func (s *start) compareAlias(x, y *ir.GlobalInfo) string {
	var before, after [1]cell
	if !s.constant(original, x.Init, before[:], 0) || !s.constant(optimised, y.Init, after[:], 0) || s.sameAddress(before[0], after[0]) {
		return ""
	}
	return fmt.Sprintf("it stood for %s, and now stands for %s", s.describeWord(original, before[0]), s.describeWord(optimised, after[0]))
}

func (s *start) compareContents(g ir.Global, x, y *ir.ConstInfo) string {
	id := s.symbols.lookup(original, g).id
	size := s.symbols.units[original].StoreSize(x.Type)
	plain := x.Kind == y.Kind && (x.Kind == ir.ConstZero || x.Kind == ir.ConstBytes) && x.Data == y.Data
	if (plain && s.object(id).written == 0) || size > uint64(s.reach()) || !s.fits(id) {
		return ""
	}
	for offset := uint64(0); offset < size; offset += s.wordSize {
		address := s.base(id) + offset
		w := s.initialWord(original, address)
		if written := s.words.find(address, s.object(id).generation); written != 0 {
			w = s.words.list[written]
		}
		now := s.initialWord(optimised, address)
		ignored := w.open | bitsOfBytes[w.poison|^byteMask(0, min(s.wordSize, size-offset))]
		before, after := cell{bits: w.bits &^ ignored, object: w.object}, cell{bits: now.bits &^ ignored, object: now.object}
		undefined := (now.open|bitsOfBytes[now.poison])&^ignored != 0
		if _, isLabel := s.labels[w.bits]; isLabel && s.labels[now.bits] != "" { // blocks are renamed and merged
			continue
		}
		if undefined || (before.bits != after.bits && !s.sameAddress(before, after)) {
			return fmt.Sprintf("the word at offset %d of its initial value was %s, and is now %s", offset, s.describeWord(original, before), s.describeWord(optimised, after))
		}
	}
	return ""
}

// sameAddress reports whether two addresses are one, or are in two symbols that may be merged.
func (s *start) sameAddress(before, after cell) bool {
	a, b := before.object, after.object
	switch {
	case before.bits == after.bits || a.movable():
		return true
	case !a.isSymbol() || !b.isSymbol() || s.offset(before) != s.offset(after):
		return false
	}
	x, y := s.symbols.info(original, a), s.symbols.info(optimised, b)
	mergeable := x.Linkage.IsLocal() || x.UnnamedAddr != "" || s.symbols.units[optimised].named(x.Name).Kind == ir.GlobalAlias
	return (x.Kind == ir.GlobalFunc && y.Kind == ir.GlobalFunc && mergeable && s.standsFor(y, x)) || s.sameConstant(original, a, optimised, b, 0)
}

// standsFor reports whether a function of the output may take the place of one that no longer has a body of its own.
func (s *start) standsFor(substitute, f *ir.GlobalInfo) bool {
	if f.Body == nil || s.symbols.units[optimised].named(f.Name).Body != nil {
		return false
	}
	pair := [2]*ir.Func{f.Body, substitute.Body}
	if _, known := s.substitutes[pair]; !known {
		s.substitutes[pair] = substitute.Body == nil || s.checker.Check(f.Body, substitute.Body).Verdict != Differs
	}
	return s.substitutes[pair]
}
