package ir

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A dataLayout is a parsed "target datalayout". Alignments are in bytes.
type dataLayout struct {
	text       string
	bigEndian  bool
	ints       map[int]uint64
	floats     map[int]uint64
	vectors    map[int]uint64
	pointers   map[uint32]pointerLayout
	aggregate  uint64
	codeSpace  uint32
	nativeInts []int

	nonIntegral []uint32 // address spaces

	// Answers for the commonest types, kept out of the maps.
	smallInts [129]uint64
	pointer   pointerLayout
}

type pointerLayout struct {
	bits, indexBits int
	align           uint64
}

func parseDataLayout(text string) (dataLayout, error) {
	d := dataLayout{
		text:      text,
		ints:      map[int]uint64{1: 1, 8: 1, 16: 2, 32: 4, 64: 4},
		floats:    map[int]uint64{},
		vectors:   map[int]uint64{},
		pointers:  map[uint32]pointerLayout{0: {64, 64, 8}},
		aggregate: 1,
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec != "" && !d.apply(spec) {
			return d, fmt.Errorf("data layout has a malformed part %q", spec)
		}
	}
	d.pointer = d.pointers[0]
	widths := slices.Sorted(maps.Keys(d.ints))
	for width := range d.smallInts {
		d.smallInts[width] = d.intAlign(widths, width)
	}
	return d, nil
}

// apply takes in one part of the layout string, and reports whether it is well formed.
func (d *dataLayout) apply(spec string) bool {
	if spaces, ok := strings.CutPrefix(spec, "ni:"); ok {
		return d.addNonIntegral(spaces)
	}
	if !strings.ContainsRune("ifvapnP", rune(spec[0])) {
		d.bigEndian = spec == "E" || d.bigEndian && spec != "e"
		return strings.ContainsRune("eEmSAGFns", rune(spec[0]))
	}
	var n []int
	for field := range strings.SplitSeq(strings.TrimLeft(spec[1:], "ue"), ":") {
		field, _, _ = strings.Cut(field, "(") // an address space may carry a name
		value, err := strconv.ParseUint("0"+field, 10, 24)
		if err != nil {
			return false
		}
		n = append(n, int(value))
	}
	aligned := func(i int) bool { return i < len(n) && n[i] >= 8 && n[i]&(n[i]-1) == 0 }
	switch spec[0] {
	case 'n':
		d.nativeInts = n
	case 'P':
		d.codeSpace = uint32(n[0])
	case 'a':
		if aligned(1) {
			d.aggregate = uint64(n[1] / 8)
		}
	case 'p':
		if !aligned(2) || n[1] == 0 {
			return false
		}
		p := pointerLayout{bits: n[1], indexBits: n[1], align: uint64(n[2] / 8)}
		if len(n) > 4 && n[4] > 0 {
			p.indexBits = n[4]
		}
		d.pointers[uint32(n[0])] = p
		if spec[1] == 'u' || spec[1] == 'e' { // its bits are unstable, or it has state outside them
			d.nonIntegral = append(d.nonIntegral, uint32(n[0]))
		}
	default:
		if !aligned(1) {
			return false
		}
		map[byte]map[int]uint64{'i': d.ints, 'f': d.floats, 'v': d.vectors}[spec[0]][n[0]] = uint64(n[1] / 8)
	}
	return true
}

// addNonIntegral takes in a list such as "1:2", and reports whether it is well formed.
func (d *dataLayout) addNonIntegral(spaces string) bool {
	for field := range strings.SplitSeq(spaces, ":") {
		space, err := strconv.ParseUint(field, 10, 24)
		if err != nil || space == 0 {
			return false
		}
		d.nonIntegral = append(d.nonIntegral, uint32(space))
	}
	return true
}

// intAlign follows LLVM: the next wider integer that is listed, or else the widest.
func (d *dataLayout) intAlign(sortedWidths []int, width int) uint64 {
	i, _ := slices.BinarySearch(sortedWidths, width)
	return d.ints[sortedWidths[min(i, len(sortedWidths)-1)]]
}

func (d *dataLayout) pointerIn(addrSpace uint32) pointerLayout {
	if addrSpace != 0 {
		if p, ok := d.pointers[addrSpace]; ok {
			return p
		}
	}
	return d.pointer
}

// SetDataLayout sets the "target datalayout", before anything asks for a size.
func (m *Module) SetDataLayout(text string) error {
	d, err := parseDataLayout(text)
	if err == nil {
		m.layout = d
	}
	return err
}

// DataLayout returns the text of the data layout.
func (m *Module) DataLayout() string { return m.layout.text }

// BigEndian reports whether the most significant byte is stored first.
func (m *Module) BigEndian() bool { return m.layout.bigEndian }

// CodeAddrSpace returns the address space that functions are in by default.
func (m *Module) CodeAddrSpace() uint32 { return m.layout.codeSpace }

// IsNativeInt reports whether the target has registers of this width.
func (m *Module) IsNativeInt(bits int) bool { return slices.Contains(m.layout.nativeInts, bits) }

// IndexType returns the integer type in which offsets from a pointer are computed.
func (m *Module) IndexType(ptr Type) Type {
	return IntType(m.layout.pointerIn(ptr.AddrSpace()).indexBits)
}

// A layout places a derived type in memory.
type layout struct {
	bits, align uint64
	offsets     []uint64
	fixed       bool
	nonIntegral bool
}

// HasFixedSize reports whether t can be in memory with a size known here.
// The other size queries mean nothing for a type without one.
func (m *Module) HasFixedSize(t Type) bool {
	if t.derived() {
		return m.layoutOf(t).fixed
	}
	return t.IsInt() || t.IsFloat() || t.IsPtr()
}

// HoldsNonIntegral reports whether t is or contains a pointer that the data layout calls
// non-integral. A collector may move its object, so it must not be handled as bytes or as an integer.
func (m *Module) HoldsNonIntegral(t Type) bool {
	if t.derived() {
		return m.layoutOf(t).nonIntegral
	}
	return t.IsPtr() && slices.Contains(m.layout.nonIntegral, t.AddrSpace())
}

// BitSize returns the number of bits that a value of type t has.
func (m *Module) BitSize(t Type) uint64 {
	switch {
	case t.IsPtr():
		return uint64(m.layout.pointerIn(t.AddrSpace()).bits)
	case t.derived():
		return m.layoutOf(t).bits
	case t.IsInt() || t.IsFloat():
		return uint64(t.Bits())
	}
	return 0
}

// StoreSize returns the number of bytes that a load or store of t touches.
func (m *Module) StoreSize(t Type) uint64 { return (m.BitSize(t) + 7) / 8 }

// SizeOf returns the distance in bytes between neighbours in an array of t.
func (m *Module) SizeOf(t Type) uint64 { return alignUp(m.StoreSize(t), m.AlignOf(t)) }

// AlignOf returns the ABI alignment of t in bytes.
func (m *Module) AlignOf(t Type) uint64 {
	d := &m.layout
	switch {
	case t.IsInt() && t.Bits() < len(d.smallInts):
		return d.smallInts[t.Bits()]
	case t.IsInt():
		return d.intAlign(slices.Sorted(maps.Keys(d.ints)), t.Bits())
	case t.IsPtr():
		return d.pointerIn(t.AddrSpace()).align
	case t.IsFloat():
		return listedOrNatural(d.floats, uint64(t.Bits()))
	case t.derived():
		return m.layoutOf(t).align
	}
	return 1
}

// OffsetOf returns the byte offset of field or element i of t.
func (m *Module) OffsetOf(t Type, i uint64) uint64 {
	if t.Kind() == KindStruct {
		return m.layoutOf(t).offsets[i]
	}
	return i * m.stride(t)
}

// stride returns the distance in bytes between the elements of an array or a vector.
// Lanes have no padding. Those that are no whole bytes lie closer still, and have
// no address of their own; LLVM's GEP then steps by the bytes that a store touches.
func (m *Module) stride(t Type) uint64 {
	elem := m.TypeInfo(t).Elem
	if t.IsVector() {
		return m.StoreSize(elem)
	}
	return m.SizeOf(elem)
}

// ElemAt returns the last field or element of t that starts at or before a
// byte offset, which is below the size of t.
func (m *Module) ElemAt(t Type, offset uint64) uint64 {
	if t.Kind() != KindStruct {
		return min(offset/m.stride(t), m.NumElems(t)-1) // a vector may end in padding
	}
	after, _ := slices.BinarySearch(m.layoutOf(t).offsets, offset+1)
	return uint64(after - 1)
}

func (m *Module) layoutOf(t Type) *layout {
	info := m.TypeInfo(t)
	if l := info.layout.Load(); l != nil {
		return l
	}
	l := &layout{align: 1}
	switch t.Kind() {
	case KindVector:
		l.bits, l.fixed = info.Len*m.BitSize(info.Elem), !info.Scalable
		l.align = listedOrNatural(m.layout.vectors, l.bits)
		l.nonIntegral = m.HoldsNonIntegral(info.Elem)
	case KindArray:
		var overflow uint64
		overflow, l.bits = bits.Mul64(info.Len, 8*m.SizeOf(info.Elem))
		l.align, l.fixed = m.AlignOf(info.Elem), m.HasFixedSize(info.Elem) && overflow == 0
		l.nonIntegral = m.HoldsNonIntegral(info.Elem)
	case KindStruct:
		m.layOutStruct(info, l)
	}
	info.layout.Store(l)
	return l
}

func (m *Module) layOutStruct(info *TypeInfo, l *layout) {
	l.fixed = !info.Opaque
	l.offsets = make([]uint64, len(info.Fields))
	var size uint64
	for i, field := range info.Fields {
		if !info.Packed {
			l.align = max(l.align, m.AlignOf(field))
			size = alignUp(size, m.AlignOf(field))
		}
		l.offsets[i] = size
		size += m.SizeOf(field)
		l.fixed = l.fixed && m.HasFixedSize(field)
		l.nonIntegral = l.nonIntegral || m.HoldsNonIntegral(field)
	}
	l.bits = 8 * alignUp(size, l.align)
	if !info.Packed {
		l.align = max(l.align, m.layout.aggregate)
	}
}

func listedOrNatural(listed map[int]uint64, width uint64) uint64 {
	if align, ok := listed[int(width)]; ok {
		return align
	}
	return 1 << bits.Len64(max((width+7)/8, 1)-1)
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }
