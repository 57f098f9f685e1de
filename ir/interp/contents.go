package interp

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/ir"
)

// An exact Int, Float or String has no identity. Where the original shows one of
// its own to the outside, the trace holds its contents in place of a pointer.

type contents struct {
	class     ir.Builtin
	number    cell
	text      string
	temporary bool // it lived in the frame
}

func lacksIdentity(class ir.Builtin) bool {
	return class == ir.IntClass || class == ir.FloatClass || class == ir.StringClass
}

// valueClass returns the class of c if that has no identity, and else 0. c may be anything.
func (m *observer) valueClass(c cell) ir.Builtin {
	if !c.defined() || c.object == 0 || c.object.class() == classRuntime {
		return 0
	}
	var class cell
	switch o, offset := m.object(c.object), m.offset(c); {
	case o.dead:
	case c.object.class() == classMadeUp && offset == 0 && o.layout <= ir.StringClass, o.typed && offset == 0:
		class = m.typeOf(c, wish{})
	case offset%wordBytes == 0 && wordBytes <= offset && offset < o.high &&
		(o.backing.kind == backedByInitialiser || o.onStack || o.backing.kind == backedByUndef):
		class = m.field(c, ir.TypeOffset, ir.Ptr) // a constant, or a temp that has been lowered
	}
	if b := m.builtinAt(class.bits); class.defined() && lacksIdentity(b) {
		return b
	}
	return 0
}

func (m *observer) contentsOf(x cell, class ir.Builtin) contents {
	c := contents{class: class, temporary: m.object(x.object).onStack}
	switch class {
	case ir.IntClass:
		c.number = m.field(x, 0, ir.I64)
	case ir.FloatClass:
		c.number = m.field(x, 0, ir.Double)
	default:
		c.text = m.textOf(x)
	}
	return c
}

func (m *observer) isOwnValue(c cell) bool {
	return m.dynamic && c.object.class() == classLocal && m.valueClass(c) != 0
}

// recordContents returns what stands for a value in the trace.
func (m *observer) recordContents(x cell, kept bool) cell {
	t := m.trace
	t.contents = append(t.contents, m.contentsOf(x, m.valueClass(x)))
	o := m.object(x.object)
	o.shared = o.shared || kept
	return cell{object: newObjectID(classContents, len(t.contents)-1)}
}

// isKept reports whether the outside may hold on to a value of the current event.
func (m *observer) isKept(x cell) bool {
	lent := false
	for _, ref := range m.references {
		if ref.pointer.bits == x.bits {
			if lent = true; !ref.borrowed {
				return true
			}
		}
	}
	return !lent
}

// sameContents reports whether got can stand for a value.
func (m *observer) sameContents(want contents, got cell) bool {
	if m.valueClass(got) != want.class {
		return false
	}
	c := m.contentsOf(got, want.class)
	if o := m.object(got.object); m.keeping {
		o.shared = true
		if c.temporary && !want.temporary {
			return false
		}
	}
	return c.text == want.text && m.refines(want.number, c.number)
}

// sameValue reports whether two different pointers are to one value, the first of them made up or constant.
func (m *observer) sameValue(want, got cell) bool {
	if !m.dynamic || want.object == 0 || m.valueClass(got) == 0 {
		return false
	}
	class := m.valueClass(want)
	return class != 0 && m.sameContents(m.contentsOf(want, class), got)
}

// identityIsOpen reports whether it is unspecified if x and y have the same address.
func (m *observer) identityIsOpen(x, y cell) bool {
	if x.object.class() == classRuntime || y.object.class() == classRuntime || x.object == 0 || y.object == 0 {
		return false
	}
	if x.object.class() == classMadeUp {
		x, y = y, x
	}
	class := m.valueClass(x)
	if class == 0 || m.valueClass(y) != class {
		return false
	}
	a, b := m.contentsOf(x, class), m.contentsOf(y, class)
	return a.text == b.text && (a.number.bits == b.number.bits || !a.number.defined() || !b.number.defined())
}

// valueFingerprint returns what both functions will agree on about a value without identity.
func (m *observer) valueFingerprint(x cell, class ir.Builtin) uint64 {
	c := m.contentsOf(x, class)
	return scramble(m.fingerprint(c.number), hashText(c.text)+uint64(class))
}

func (m *observer) describeContents(c contents) string {
	var text string
	switch c.class {
	case ir.IntClass:
		text = m.describeCell(original, c.number, intLeaf)
	case ir.FloatClass:
		text = m.describeCell(original, c.number, floatLeaf)
	default:
		text = fmt.Sprintf("%.40q", c.text)
	}
	if c.temporary {
		text += " in the frame"
	}
	return "the " + c.class.String() + " " + text
}

// textOf returns the bytes of a String.
func (m *observer) textOf(s cell) string {
	n := m.length(m.field(s, 0, ir.I64))
	text := make([]byte, 0, n+wordBytes)
	for done := uint64(0); done < n; done += wordBytes {
		size := min(wordBytes, n-done)
		for chunk := m.definite(m.loadInteger(s, wordBytes+done, size)); size > 0; size, chunk = size-1, chunk>>8 {
			text = append(text, byte(chunk))
		}
	}
	return string(text)
}

// concat joins two exact Strings.
func (m *machine) concat(s, t cell) cell {
	for _, x := range [...]cell{s, t} {
		if m.classOf(x, ir.StringClass) != ir.StringClass {
			m.undefined("what is joined is not an exact String", x)
		}
	}
	text := slices.Concat([]byte(m.textOf(s)), []byte(m.textOf(t)))
	z := m.newObject(ir.StringClass, uint64(wordBytes+len(text)))
	m.setField(z, 0, ir.I64, cell{bits: uint64(len(text))})
	for done := 0; done < len(text); done += wordBytes {
		chunk, c := text[done:min(done+wordBytes, len(text))], cell{}
		for i, b := range chunk {
			c.bits |= uint64(b) << (8 * i)
		}
		m.setField(z, int64(wordBytes+done), ir.IntType(8*len(chunk)), c)
	}
	o := m.object(z.object)
	o.immutable, o.reusable = true, true
	return z
}

// consume ends a String that rt.append has used. One that the world made up may have come from rt.concat too.
func (m *observer) consume(s cell) {
	switch o := m.object(s.object); {
	case s.object.class() == classMadeUp && (m.recording || o.reusable):
		o.dead, o.reusable = true, true
	case s.object.class() == classMadeUp, o.reusable && o.shared:
		m.undefined("a string is appended to in place while others may hold it", s)
	case o.reusable:
		o.dead = true
	}
}
