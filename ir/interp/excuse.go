package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A reliance is what a run has supposed about things that an optimiser may know better.
type reliance struct {
	callees          []callee
	variables        []objectID
	handedOutLiteral bool // the world gave it the address of a constant that the other module need not share
	tookLiberty      bool // an answer was given that [input.folded] would change
}

// A callee is a function that a run has called.
type callee struct {
	id     objectID
	calls  int32
	first  int32 // how many events had passed then
	opaque bool  // the world answered for it
	pure   bool  // and that was no event, but gave a result that is used
}

func (m *heap) noteCallee(id objectID, site *callSite) {
	if !id.isSymbol() {
		return
	}
	o := m.symbolObject(id)
	if o.called == 0 {
		m.callees = append(m.callees, callee{id: id, first: int32(m.events)})
		o.called = int32(len(m.callees))
	}
	c := &m.callees[o.called-1]
	c.calls++
	if site.body == nil && site.model == nil {
		c.opaque = true
		c.pure = c.pure || (site.memory&ir.AnyWrite == 0 && m.program.f.IsUsed(m.at.value))
	}
}

// An excuse is a way in which a difference may be no fault: the optimiser may know something that the world does not.
type excuse struct {
	name          string
	withinAModule bool // it also holds of a pass that sees one function at a time
	// subject returns what the difference of the failed replay rests on, or "" if the rule does not apply.
	subject func(m *machine) string
	reason  string // with a verb for the subject
	// evidence describes what a module shows of the subject. Between two outputs in which
	// it is the same, the rule explains no difference that only one of them has.
	evidence func(u *unit, root *ir.Func, subject string) string
}

// excuses are all that there are. The rest is settled by the world itself: see [variable], [callers] and [following].
var excuses = []excuse{
	{name: "unnamed", subject: (*machine).unnamed, reason: "%s has no name, and its number may now be another's"},
	{name: "label", subject: (*machine).takenLabel, reason: "a difference may rest on the address of a block of %s", evidence: noEvidence},
	{name: "merged constant", subject: (*machine).mergedConstant, reason: "a difference in %s rests on the address of a constant, which may be merged"},
	{name: "constructor", subject: (*machine).constructedVariable, reason: "a difference rests on %s, which a constructor may have set at compile time", evidence: constructorsOf},
	{name: "callee", subject: (*machine).unfollowedCallee, reason: "a difference rests on %s, which the optimiser may have inlined or looked into", evidence: callsOf},
	{name: "folded", withinAModule: true, subject: (*machine).foldedIntrinsic, reason: "a difference rests on %s, which the optimiser may fold", evidence: callsOf},
	{name: "intrinsic", withinAModule: true, subject: (*machine).unknownIntrinsic, reason: "a difference rests on %s, which is not modelled", evidence: callsOf},
	{name: "library", subject: (*machine).rewrittenCall, reason: "a difference rests on %s, which the optimiser may rewrite", evidence: callsOf},
	{name: "movable call", withinAModule: true, subject: (*machine).movedCall, reason: "a difference rests on a call of %s, which may be moved or dropped"},
	{name: "signature", subject: (*machine).guessedSignature, reason: "%s has lost parameters or results, and it is not known which", evidence: argumentsOf},
	{name: "variable", subject: (*machine).boundedVariable, reason: "a difference rests on a value of %s that nothing may store", evidence: storesOf},
	{name: "callers", subject: (*machine).unpassedArgument, reason: "a difference rests on %s, which no caller may pass", evidence: argumentsOf},
}

// An excused difference is one that a rule applies to.
type excused struct {
	*excuse
	on string // its subject
}

func (e excused) String() string { return fmt.Sprintf(e.reason, e.on) }

// excusesFor returns the rules that apply to the difference which a replay has just found.
func (m *machine) excusesFor() (all []excused) {
	for i := range excuses {
		rule := &excuses[i]
		if !rule.withinAModule && m.symbols.oneModule() {
			continue
		}
		if subject := rule.subject(m); subject != "" {
			all = append(all, excused{rule, subject})
		}
	}
	return all
}

func symbolText(name string) string { return string(ir.AppendName([]byte("@"), name)) }

// theFunction is the subject of a rule about the function under test, whose name a cached reason must not hold.
const theFunction = "the function"

func subjectIf(holds bool, subject string) string {
	if holds {
		return subject
	}
	return ""
}

func (m *machine) unnamed() string {
	numbered := func(u *unit) (n int) {
		for _, g := range u.Globals() {
			if ir.DisplayName(g.Name) != g.Name {
				n++
			}
		}
		return n
	}
	f, units := m.roots[original].f, m.symbols.units
	return subjectIf(f.Name() != f.Module.GlobalInfo(f.Global).Name && numbered(units[original]) != numbered(units[optimised]), theFunction)
}

// takenLabel applies where the original shows or jumps to the address of a block, which may now have another name.
func (m *machine) takenLabel() string {
	t, want := m.trace, &m.trace.events[m.events]
	isLabel := func(address uint64) bool { return m.labels[address] != "" }
	shown := slices.ContainsFunc(cut(t.values, want.values), func(c cell) bool { return isLabel(c.bits) })
	stored := slices.ContainsFunc(t.words, func(w word) bool { return isLabel(w.bits) })
	given := slices.ContainsFunc(t.choices, func(c choice) bool { return isLabel(c.value.bits) })
	return subjectIf(shown || stored || given, theFunction)
}

func (m *machine) mergedConstant() string { return subjectIf(m.trace.handedOutLiteral, theFunction) }

// firstVariable returns one that either run has touched.
func (m *machine) firstVariable(wanted func(id objectID) bool) string {
	for _, id := range slices.Concat(m.trace.variables, m.variables) {
		if wanted(id) {
			return m.objectName(original, id)
		}
	}
	return ""
}

func (m *machine) constructedVariable() string {
	units := m.symbols.units
	if len(droppedConstructors(units)) == 0 {
		return ""
	}
	return m.firstVariable(func(id objectID) bool {
		name := m.symbols.info(original, id).Name
		return m.variableOf(id).initialised || units[optimised].named(name).Constant != units[original].named(name).Constant
	})
}

func (m *machine) boundedVariable() string {
	return m.firstVariable(func(id objectID) bool { return m.variableOf(id).bounded })
}

func (m *machine) guessedSignature() string { return subjectIf(m.callers.ambiguous, theFunction) }

func (m *machine) unpassedArgument() string {
	i := m.callers.doubtedParam(m.trace)
	return subjectIf(i >= 0, fmt.Sprintf("a value of argument %d", i+1))
}

func (m *machine) unfollowedCallee() string {
	if names := m.suspects(); len(names) > 0 {
		return symbolText(names[0])
	}
	return ""
}

// firstCallee returns one that either run had called when they parted.
func (m *machine) firstCallee(wanted func(c callee, info *ir.GlobalInfo) bool) string {
	for _, c := range slices.Concat(m.trace.callees, m.callees) {
		if int(c.first) <= m.events && wanted(c, m.symbols.info(original, c.id)) {
			return m.objectName(original, c.id)
		}
	}
	return ""
}

// recounted reports whether a function is called from more or fewer places, or more or less often, on one side.
func (m *machine) recounted(id objectID) bool {
	callsIn := func(callees []callee) int32 {
		if i := slices.IndexFunc(callees, func(c callee) bool { return c.id == id }); i >= 0 {
			return callees[i].calls
		}
		return 0
	}
	places := m.symbols.list[id.index()].calls
	return callsIn(m.trace.callees) != callsIn(m.callees) && (places[original] != places[optimised] || len(m.programs[original]) > 0)
}

// isAtCallOf reports whether the runs parted at a call of a function, or an earlier call of it was no event.
func (m *machine) isAtCallOf(c callee) bool {
	want := &m.trace.events[m.events]
	awaited := want.kind == eventCall && m.trace.values[want.values.start].object == c.id
	attempted := m.attempted.program != nil && m.attempted.kind == eventCall && m.values[0].object == c.id
	return awaited != attempted || (c.pure && m.recounted(c.id))
}

// foldable lists the intrinsics that an optimiser may answer otherwise than the machine does, or drop.
var foldable = []ir.Intrinsic{ir.IsConstant, ir.ObjectSize, ir.VAStart, ir.VACopy}

func (m *machine) foldedIntrinsic() string {
	return m.firstCallee(func(c callee, info *ir.GlobalInfo) bool {
		return slices.ContainsFunc(foldable, func(id ir.Intrinsic) bool { return namesIntrinsic(info.Name, id) }) && m.recounted(c.id)
	})
}

func (m *machine) unknownIntrinsic() string {
	return m.firstCallee(func(c callee, info *ir.GlobalInfo) bool {
		// It may also be given other operands that mean the same.
		unknown := c.opaque && isUnlistedIntrinsic(info.Name) && info.Name != "llvm.sideeffect"
		return unknown && (m.recounted(c.id) || !m.symbols.oneModule())
	})
}

func (m *machine) rewrittenCall() string {
	return m.firstCallee(func(c callee, info *ir.GlobalInfo) bool {
		known := knownFuncOf(info.Name)
		return c.opaque && info.IsDeclaration() && known != nil && known.rewritten && m.isAtCallOf(c)
	})
}

// movedCall applies where the original is at a call that returns and writes only through its arguments.
func (m *machine) movedCall() string {
	t, want := m.trace, &m.trace.events[m.events]
	if !want.movable {
		return ""
	}
	values := cut(t.values, want.values)
	same := func(x, y []cell) bool {
		return slices.EqualFunc(x, y, func(a, b cell) bool {
			return a.bits == b.bits || (a.object.class() == classLocal && b.object.class() == classLocal)
		})
	}
	attempted := m.attempted.program != nil && m.attempted.kind == eventCall
	if attempted && same(values, m.values) {
		return ""
	}
	unseen := !slices.ContainsFunc(cut(t.exposures, want.exposures), func(x exposure) bool { return x.write && x.isShared() })
	overtaken := attempted && m.attempted.movable && m.events+1 < len(t.events) && same(cut(t.values, t.events[m.events+1].values), m.values)
	return subjectIf(unseen || overtaken, m.describeWord(original, values[0]))
}

// namesIntrinsic tells llvm.memcpy.p0 from llvm.memcpy.inline.p0 by the digit in the name of a type.
func namesIntrinsic(symbol string, id ir.Intrinsic) bool {
	rest, ok := strings.CutPrefix(symbol+".", id.String()+".")
	suffix, _, _ := strings.Cut(rest, ".")
	return ok && (suffix == "" || strings.ContainsAny(suffix, "0123456789"))
}

func isUnlistedIntrinsic(name string) bool {
	for known := ir.LifetimeStart; known <= ir.Trap; known++ {
		if namesIntrinsic(name, known) {
			return false
		}
	}
	return strings.HasPrefix(name, "llvm.")
}
