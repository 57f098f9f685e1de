package interp

import (
	"cmp"
	"math"
	"math/bits"
	"strings"

	"github.com/optbench/optbench/ir"
)

// stringFuncs are the functions of string.h, strings.h and ctype.h, but for those that intrinsics stand for.
func stringFuncs() map[string]libraryFunc {
	funcs := map[string]libraryFunc{
		"strlen":  {form: "ip", model: func(m *library, z, args []cell) { z[0] = m.stringLength(args[0], math.MaxUint64) }},
		"strnlen": {form: "ipi", model: func(m *library, z, args []cell) { z[0] = m.stringLength(args[0], m.definite(args[1])) }},
		"strcmp":  {form: "ipp", model: func(m *library, z, args []cell) { z[0] = m.compareBytes(args, math.MaxUint64, false) }},
		"strncmp": {form: "ippi", model: func(m *library, z, args []cell) { z[0] = m.compareBytes(args, m.definite(args[2]), false) }},
		"memcmp":  {form: "ippi", model: (*library).memcmp},
		"bcmp":    {form: "ippi", model: (*library).memcmp},
		"memchr":  {form: "ppii", model: func(m *library, z, args []cell) { z[0] = m.findByte(args, m.definite(args[2]), false, false) }},
		"strchr":  {form: "ppi", model: func(m *library, z, args []cell) { z[0] = m.findByte(args, math.MaxUint64, true, false) }},
		"strrchr": {form: "ppi", model: func(m *library, z, args []cell) { z[0] = m.findByte(args, math.MaxUint64, true, true) }},
		"strspn":  {form: "ipp", model: func(m *library, z, args []cell) { z[0] = m.spanOf(args, true) }},
		"strcspn": {form: "ipp", model: func(m *library, z, args []cell) { z[0] = m.spanOf(args, false) }},
		"strcpy":  {form: "ppp", model: func(m *library, z, args []cell) { m.copyString(args[0], args[1]); z[0] = args[0] }},
		"stpcpy":  {form: "ppp", model: func(m *library, z, args []cell) { z[0] = m.copyString(args[0], args[1]) }},
		"strcat": {form: "ppp", model: func(m *library, z, args []cell) {
			m.copyString(advance(args[0], m.stringLength(args[0], math.MaxUint64).bits), args[1])
			z[0] = args[0]
		}},
		"memrchr": {form: "ppii", model: func(m *library, z, args []cell) { z[0] = m.findByte(args, m.length(args[2]), false, true) }},
		"strstr":  {form: "ppp", model: (*library).strstr},
		"strpbrk": {form: "ppp", model: (*library).strpbrk},
		"strncpy": {form: "pppi", model: func(m *library, z, args []cell) { m.copyPadded(args); z[0] = args[0] }},
		"stpncpy": {form: "pppi", model: func(m *library, z, args []cell) { z[0] = m.copyPadded(args) }},
		"strncat": {form: "pppi", model: (*library).strncat},
		"memccpy": {form: "pppii", model: (*library).memccpy},
		"mempcpy": {form: "pppi", model: func(m *library, z, args []cell) {
			m.copyMemory(args[0], args[1], args[2], 1, 1, false, noAnnotation)
			z[0] = advance(args[0], args[2].bits)
		}},
		"bcopy": {form: "vppi", model: func(m *library, _, args []cell) { m.copyMemory(args[1], args[0], args[2], 1, 1, true, noAnnotation) }},
		"bzero": {form: "vpi", model: func(m *library, _, args []cell) { m.setMemory(args[0], cell{}, args[1], 1, noAnnotation) }},
	}
	for names, f := range map[string]func(uint64) int{
		"isdigit":        func(c uint64) int { return int(boolCell('0' <= c && c <= '9', 0).bits) },
		"isascii":        func(c uint64) int { return int(boolCell(c < 0x80, 0).bits) },
		"toascii":        func(c uint64) int { return int(c & 0x7F) },
		"ffs ffsl ffsll": func(x uint64) int { return bits.Len64(x & -x) },
		"fls flsl flsll": bits.Len64,
	} {
		for name := range strings.FieldsSeq(names) {
			funcs[name] = libraryFunc{form: "ii", model: func(m *library, z, args []cell) {
				z[0] = cell{bits: uint64(f(m.definite(args[0]))), from: args[0].from}
			}}
		}
	}
	return funcs
}

func (m *library) byteAt(pointer cell, i uint64) cell {
	c := m.loadInteger(pointer, i, 1)
	m.definite(c)
	return c
}

func (m *library) stringLength(s cell, limit uint64) cell {
	var n uint64
	for n < limit && m.byteAt(s, n).bits != 0 {
		n++
	}
	return cell{bits: n}
}

func (m *library) findByte(args []cell, limit uint64, endAtZero, last bool) (found cell) {
	wanted := m.definite(args[1]) & 0xFF
	for i := range limit {
		c := m.byteAt(args[0], i)
		if c.bits == wanted {
			found = advance(args[0], i)
		}
		if c.bits == wanted && !last || c.bits == 0 && endAtZero {
			break
		}
	}
	return found
}

func (m *library) spanOf(args []cell, inSet bool) cell {
	var set [256]bool
	for i := range m.stringLength(args[1], math.MaxUint64).bits {
		set[m.byteAt(args[1], i).bits] = true
	}
	n, length := uint64(0), m.stringLength(args[0], math.MaxUint64).bits
	for n < length && set[m.byteAt(args[0], n).bits] == inSet {
		n++
	}
	return cell{bits: n}
}

// copyString returns the end of the copy.
func (m *library) copyString(to, from cell) cell {
	n := m.stringLength(from, math.MaxUint64).bits
	m.copyMemory(to, from, cell{bits: n + 1}, 1, 1, false, noAnnotation)
	return advance(to, n)
}

// How a comparison of bytes may end, from the first goal of its call.
const (
	allEqual = iota
	lastDiffers
	firstDiffers
)

// agreement chooses how many bytes the world makes equal, where it is free to, and suggests the other ways.
func (m *library) agreement() (way uint64, from choiceID) {
	if !m.recording {
		return firstDiffers, 0
	}
	key, forced := m.nextKey()
	if way = m.random() % callGoals; forced != nil {
		way = forced.value % callGoals
	}
	from = m.commit(choice{key: key, leaf: leaf{scalar: ir.I8, width: 8}, value: cell{bits: way}, origin: origin{place: inAgreement}, compared: true}).from
	m.reachGoal(m.at.goal + int32(way))
	for other := range int32(callGoals) {
		if m.wants(m.at.goal + other) {
			m.suggest(m.at.goal+other, toNewBlock, override{key: key, value: uint64(other)})
		}
	}
	return way, from
}

// bytePair reads a byte of each of two pointers. If they are to agree, one that nothing has settled takes the value of the other.
func (m *library) bytePair(a, b cell, i uint64, agree bool) (x, y cell) {
	if o := m.referent(a); o != nil && o.backing.kind == backedByWorld {
		y, x = m.bytePairFrom(b, a, i, agree)
		return x, y
	}
	return m.bytePairFrom(a, b, i, agree)
}

func (m *library) bytePairFrom(first, second cell, i uint64, agree bool) (x, y cell) {
	x = m.byteAt(first, i)
	m.hint = hint{agree, x.bits}
	y = m.byteAt(second, i)
	m.hint = hint{}
	return x, y
}

// compareBytes reads up to the first difference, or if whole is set, all the bytes that memcmp may.
func (m *library) compareBytes(args []cell, limit uint64, whole bool) cell {
	way, from := m.agreement()
	result := cell{from: from}
	for i := uint64(0); i < limit && (whole || result.bits == 0); i++ {
		isLast := i == limit-1 || (!whole && i == 2)
		x, y := m.bytePair(args[0], args[1], i, way == allEqual || (way == lastDiffers && !isLast))
		if result.bits == 0 && x.bits != y.bits {
			result = m.difference(x, y, from)
		}
		if !whole && x.bits == 0 {
			break
		}
	}
	return result
}

// difference gives the result of a comparison, of which only the sign is specified.
func (m *library) difference(x, y cell, from choiceID) cell {
	d := int64(x.bits - y.bits)
	if m.trace.input.folded {
		d = int64(cmp.Compare(d, 0))
	}
	m.tookLiberty = m.tookLiberty || magnitude(d) > 1
	return cell{bits: uint64(d) & ones(m.at.to), from: max(from, x.from, y.from)}
}

func (m *library) memcmp(z, args []cell) { z[0] = m.compareBytes(args, m.length(args[2]), true) }

// textAt returns a string, of at most limit bytes.
func (m *library) textAt(s cell, limit uint64) string {
	var text []byte
	for i := range m.stringLength(s, limit).bits {
		text = append(text, byte(m.byteAt(s, i).bits))
	}
	return string(text)
}

func (m *library) strstr(z, args []cell) {
	z[0] = cell{}
	if at := strings.Index(m.textAt(args[0], math.MaxUint64), m.textAt(args[1], math.MaxUint64)); at >= 0 {
		z[0] = advance(args[0], uint64(at))
	}
}

func (m *library) strpbrk(z, args []cell) {
	n := m.spanOf(args, false).bits
	if z[0] = advance(args[0], n); m.byteAt(args[0], n).bits == 0 {
		z[0] = cell{}
	}
}

// copyPadded is stpncpy.
func (m *library) copyPadded(args []cell) cell {
	room := m.length(args[2])
	n := m.stringLength(args[1], room)
	m.copyMemory(args[0], args[1], n, 1, 1, false, noAnnotation)
	m.setMemory(advance(args[0], n.bits), cell{}, cell{bits: room - n.bits}, 1, noAnnotation)
	return advance(args[0], n.bits)
}

func (m *library) strncat(z, args []cell) {
	end := advance(args[0], m.stringLength(args[0], math.MaxUint64).bits)
	n := m.stringLength(args[1], m.definite(args[2]))
	m.copyMemory(end, args[1], n, 1, 1, false, noAnnotation)
	m.setMemory(advance(end, n.bits), cell{}, cell{bits: 1}, 1, noAnnotation)
	z[0] = args[0]
}

func (m *library) memccpy(z, args []cell) {
	n := m.length(args[3])
	z[0] = cell{}
	if found := m.findByte(args[1:], n, false, false); found.bits != 0 {
		n = found.bits - args[1].bits + 1
		z[0] = advance(args[0], n)
	}
	m.copyMemory(args[0], args[1], cell{bits: n}, 1, 1, false, noAnnotation)
}
