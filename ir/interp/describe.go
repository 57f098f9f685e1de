package interp

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/ir"
)

// The text here names no value or block, because it is cached by a hash that ignores their names.

func (m *observer) objectName(s side, id objectID) string {
	switch id.class() {
	case classMadeUp:
		return fmt.Sprintf("object%d", id.index()+1)
	case classRuntime:
		return runtimeName(ir.Builtin(id.index()))
	case classLocal:
		if s == optimised && id.index() < len(m.locals) && m.locals[id.index()].maker != 0 {
			return "a temp"
		}
		for i, tw := range m.twins {
			if s == optimised && tw.id == id && tw.exact {
				return fmt.Sprintf("local%d", i+1)
			}
		}
		if s == optimised {
			return "another local"
		}
		return fmt.Sprintf("local%d", id.index()+1)
	}
	return string(ir.AppendName([]byte("@"), m.symbols.info(s, id).Name))
}

func (m *observer) describePointer(s side, id objectID, offset int64) string {
	if offset == 0 {
		return m.objectName(s, id)
	}
	return fmt.Sprintf("%s%+d", m.objectName(s, id), offset)
}

func (m *observer) describeCell(s side, c cell, l leaf) string {
	id := c.object
	if id.class() == classContents {
		return m.describeContents(m.trace.contents[id.index()])
	}
	if s == optimised && m.dynamic && id.class() != classMadeUp {
		if class := m.valueClass(c); class != 0 {
			return m.describeContents(m.contentsOf(c, class))
		}
	}
	if id == 0 || id == hollow {
		if id = m.objectAt(c.bits); id.class() == classLocal && s == original || m.wordSize == 4 && !l.scalar.IsPtr() {
			id = 0
		}
	}
	switch {
	case c.poison:
		return "poison"
	case c.open == ones(l.width):
		return "undef"
	case isOpenNaN(l.scalar, c):
		return "NaN"
	case c.open != 0:
		return fmt.Sprintf("%#x with any bits in %#x", c.bits&^c.open, c.open)
	case id != 0 && c.object == hollow:
		return m.describePointer(s, id, int64(c.bits-m.base(id))) + " (as the end of another object)"
	case id != 0:
		return m.describePointer(s, id, int64(c.bits-m.base(id)))
	case l.scalar.IsPtr() && c.bits == 0:
		return "null"
	case isNative(l.scalar):
		return fmt.Sprint(toNative(l.scalar, c))
	case l.scalar == ir.I1:
		return fmt.Sprint(c.bits != 0)
	case l.scalar.IsInt():
		return fmt.Sprint(signed(c.bits, l.width))
	}
	return fmt.Sprintf("%#x", c.bits)
}

func (m *observer) describeWord(s side, c cell) string {
	return m.describeCell(s, c, leaf{width: m.pointerBits()})
}

func (m *observer) describeWanted(e *event) string {
	return m.describeEvent(original, e, cut(m.trace.values, e.values))
}

// maxListed bounds the lists in a description.
const maxListed = 24

func joinSome(parts []string) string {
	if len(parts) > maxListed {
		parts = append(parts[:maxListed], fmt.Sprintf("and %d more", len(parts)-maxListed))
	}
	return strings.Join(parts, ", ")
}

// leavesOf returns the types of an event's values, as far as they are known.
func (m *observer) leavesOf(e *event) (leaves []leaf) {
	switch p := e.program; e.kind {
	case eventReturn:
		return p.unit.shape(p.f.ResultType()).leaves
	case eventCall:
		leaves = append(leaves, leaf{scalar: ir.Ptr, width: m.pointerBits()})
		for _, arg := range cut(p.args, p.calls[e.in.list.start].args) {
			if arg.promise.Has(ir.ByVal) {
				break
			}
			leaves = append(leaves, arg.shape.leaves...)
		}
	}
	return leaves
}

func (m *observer) describeEvent(s side, e *event, values []cell) string {
	leaves, parts := m.leavesOf(e), make([]string, len(values))
	for i, c := range values {
		l := intLeaf
		if i < len(leaves) {
			l = leaves[i]
		}
		parts[i] = m.describeCell(s, c, l)
	}
	switch e.kind {
	case eventCall:
		if e.program.f.Op(e.program.f.Callee(e.in.value)) == ir.OpConst && values[0].object == 0 {
			parts[0] = "inline assembly "
		}
		return fmt.Sprintf("calls %s(%s)", parts[0], joinSome(parts[1:]))
	case eventVolatile, eventAtomic:
		return describeAccess(e, values, parts)
	case eventOperator:
		return fmt.Sprintf("calls @%s%s(%s)", runtimePrefix, ir.Operator(e.detail), joinSome(parts))
	case eventDeopt:
		return "deoptimises with " + joinSome(parts)
	case eventOutput:
		return m.describeOutput(s, values)
	case eventFence:
		return "has a fence"
	case eventVarArg:
		return "reads a variable argument"
	case eventDeinit:
		return "calls the deinit of " + parts[0]
	case eventFree:
		return "frees " + parts[0]
	case eventReturn:
		return strings.TrimSpace("returns " + joinSome(parts))
	case eventUnwind:
		return "unwinds with " + parts[0]
	case eventFail:
		return "fails a check with reason " + parts[0]
	}
	return "traps"
}

func describeAccess(e *event, values []cell, parts []string) string {
	words := []string{"does a"}
	if e.kind == eventVolatile {
		words = append(words, "volatile")
	}
	if ordering := ir.Ordering(e.detail >> 8); ordering != ir.NotAtomic {
		words = append(words, ordering.String())
	}
	if values[0].poison {
		parts[0] = "a local"
	}
	if ir.Op(e.detail) == ir.OpCall {
		return fmt.Sprintf("%s write of %s bytes at %s", strings.Join(words, " "), parts[1], parts[0])
	}
	text := fmt.Sprintf("%s %s of %d bytes at %s", strings.Join(words, " "), ir.Op(e.detail), e.detail>>16, parts[0])
	if len(parts) > 1 {
		text += " with " + joinSome(parts[1:])
	}
	return text
}

// describeInput lists the choices of a trace up to the event that a replay has come to.
func (m *observer) describeInput() string {
	var arguments, world []string
	for i, c := range m.trace.choices[1:] {
		value, o := m.describeCell(original, c.value, c.leaf), c.origin
		if int(o.when) > m.events {
			continue
		}
		switch id := objectID(o.where >> m.shift); o.place {
		case inArgument:
			if i > 0 && m.trace.choices[i].origin == o {
				arguments[len(arguments)-1] += " " + value
			} else {
				arguments = append(arguments, value)
			}
		case inMemory:
			text := fmt.Sprintf("%s at %s is %s", m.unit.TypeString(c.leaf.scalar), m.describePointer(original, id, int64(o.where-m.base(id))), value)
			if o.when > 0 {
				text += fmt.Sprintf(" after event %d", o.when)
			}
			world = append(world, text)
		case inClass:
			world = append(world, fmt.Sprintf("the class of %s is %s", m.objectName(original, id), m.describeClass(c.value, value)))
		case inResult:
			world = append(world, fmt.Sprintf("event %d gives %s", o.when, value))
		case inPureResult:
			world = append(world, fmt.Sprintf("%s gives %s", m.describeWord(original, cell{bits: o.where}), value))
		case inUnwinding:
			if c.value.bits != 0 {
				world = append(world, fmt.Sprintf("event %d unwinds", o.when))
			}
		}
	}
	if m.trace.failure.happened {
		world = append(world, fmt.Sprintf("allocation %d fails", m.trace.input.failing))
	}
	text := "arguments (" + joinSome(arguments) + ")"
	if len(world) > 0 {
		text += "; " + joinSome(world)
	}
	return text
}

func (m *observer) describeClass(class cell, name string) string {
	if class.object.class() != classMadeUp {
		return name
	}
	if parent, _ := m.settled(class.bits+ir.ParentOffset, 0); parent.bits != 0 {
		return name + ", a subclass of " + m.describeWord(original, parent)
	}
	return name
}

// describeEnding says how a replay failed.
func (m *observer) describeEnding(end ending) string {
	want := m.describeWanted(&m.trace.events[m.events])
	switch end.kind {
	case endUndefined:
		end.reason = fmt.Sprintf("the original %s, but the optimised function has undefined behaviour first: %s", want, end.reason)
	case endExhausted:
		end.reason = fmt.Sprintf("the original %s, but the optimised function does not get there: %s", want, end.reason)
	}
	return fmt.Sprintf("at event %d, %s", m.events+1, end.reason)
}
