package interp

import (
	"encoding/binary"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// maxConstantDepth bounds the nesting of constant expressions and aliases.
const maxConstantDepth = 64

// constant works out the value of c, and reports whether it could.
func (m *memory) constant(s side, c ir.Const, into []cell, depth int) bool {
	u := m.symbols.units[s]
	info := u.ConstInfo(c)
	shape := u.shape(info.Type)
	if shape == nil || depth > maxConstantDepth {
		return false
	}
	switch info.Kind {
	case ir.ConstInt, ir.ConstFloat:
		into[0] = cell{bits: info.Bits}
	case ir.ConstWide, ir.ConstBytes:
		for i, l := range shape.leaves {
			var data [8]byte
			copy(data[:l.size()], info.Data[l.offset:])
			into[i] = cell{bits: binary.LittleEndian.Uint64(data[:]) & ones(l.width)}
		}
	case ir.ConstZero, ir.ConstPoison, ir.ConstMetadata:
		fill(into, cell{poison: info.Kind == ir.ConstPoison})
	case ir.ConstUndef:
		for i, l := range shape.leaves {
			into[i] = m.undefCell(l.width, uint64(i))
		}
	case ir.ConstGlobal:
		return m.addressOf(s, info.Global, into, depth)
	case ir.ConstAggregate, ir.ConstSplat:
		for i := range u.NumElems(info.Type) {
			n := u.cells(u.ElemType(info.Type, i))
			if !m.constant(s, info.Elems[min(int(i), len(info.Elems)-1)], into[:n], depth+1) {
				return false
			}
			into = into[n:]
		}
	case ir.ConstExpr:
		return len(into) == 1 && !info.Type.IsVector() && m.constantExpr(s, c, into, depth)
	case ir.ConstWrapped:
		return len(info.Elems) == 1 && m.constant(s, info.Elems[0], into, depth+1)
	case ir.ConstAsm:
		into[0] = cell{bits: hashText(info.Data)&0xFFFF | 1}
	case ir.ConstBlock:
		into[0] = m.blockAddress(info.Data)
	default:
		return false
	}
	return true
}

// blockAddress is a value that only indirectbr can use: see [machine.indirectTarget].
func (m *memory) blockAddress(label string) cell {
	address := hashText(label)>>33 | 1
	if m.labels == nil {
		m.labels = map[uint64]string{}
	}
	m.labels[address] = label
	return cell{bits: address}
}

func (m *memory) addressOf(s side, g ir.Global, into []cell, depth int) bool {
	if info := m.symbols.units[s].GlobalInfo(g); info.Kind == ir.GlobalAlias && !info.IsInterposable() {
		return m.constant(s, info.Init, into, depth+1)
	}
	if b := runtimeVariable(m.symbols.units[s], g); b != 0 {
		into[0] = m.builtin(b)
		return true
	}
	id := m.symbols.lookup(s, g).id
	into[0] = m.pointerTo(id)
	return m.fits(id)
}

func (m *memory) constantExpr(s side, c ir.Const, into []cell, depth int) bool {
	u := m.symbols.units[s]
	info := u.ConstInfo(c)
	if g, offset, ok := u.ConstAddress(c); ok {
		ok = m.addressOf(s, g, into, depth)
		into[0].bits = (into[0].bits + uint64(offset)) & ones(u.pointerBits)
		return ok
	}
	var args [2]cell
	for i, elem := range info.Elems[:min(2, len(info.Elems))] {
		if u.cells(u.ConstInfo(elem).Type) != 1 || !m.constant(s, elem, args[i:i+1], depth+1) {
			return false
		}
	}
	from, to := u.shape(u.ConstInfo(info.Elems[0]).Type).leaves[0], u.shape(info.Type).leaves[0]
	switch op := info.Op; {
	case op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul || op == ir.OpXor || op == ir.OpAnd || op == ir.OpOr:
		into[0] = m.binary(op, info.Flags, to.width, args[0], args[1])
	case op == ir.OpGEP && len(info.Elems) == 2 && u.HasFixedSize(info.ElemType):
		index := signed(args[1].bits, u.shape(u.ConstInfo(info.Elems[1]).Type).leaves[0].width)
		into[0] = args[0]
		into[0].bits = (args[0].bits + uint64(index)*u.SizeOf(info.ElemType)) & ones(to.width)
		return args[1].plain()
	case op == ir.OpBitcast || op == ir.OpAddrSpaceCast:
		into[0] = args[0]
	case op.IsCast() && !from.scalar.IsFloat() && !to.scalar.IsFloat():
		into[0] = m.intCast(op, info.Flags, from.width, to.width, args[0])
	default:
		return false
	}
	return true
}

// initialWord returns a word of the initialiser of a global.
func (m *memory) initialWord(s side, address uint64) word {
	id := objectID(address >> m.shift)
	s, g := m.symbols.resolve(s, id)
	w := word{address: address}
	m.paint(s, &w, m.symbols.units[s].GlobalInfo(g).Init, int64(m.base(id)-address))
	return w
}

// paint writes what falls within w of a constant that starts at an offset from it.
// Padding is zero, as in an object file.
func (m *memory) paint(s side, w *word, c ir.Const, start int64) {
	u := m.symbols.units[s]
	info := u.ConstInfo(c)
	size, wordSize := int64(u.StoreSize(info.Type)), int64(m.wordSize)
	low, high := max(start, 0), min(start+size, wordSize)
	switch {
	case low >= high || info.Kind == ir.ConstZero:
	case info.Kind == ir.ConstBytes:
		for i := low; i < high; i++ {
			w.bits |= uint64(info.Data[i-start]) << (8 * i)
		}
	case info.Kind == ir.ConstUndef || info.Kind == ir.ConstPoison:
		c := m.undefCell(uint8(8*(high-low)), w.address)
		c.poison = info.Kind == ir.ConstPoison
		m.put(w, uint64(low), uint64(high-low), c)
	case info.Kind == ir.ConstAggregate && info.Type.IsAggregate():
		for i := u.ElemAt(info.Type, uint64(low-start)); i < uint64(len(info.Elems)); i++ {
			at := start + int64(u.OffsetOf(info.Type, i))
			if at >= high {
				break
			}
			m.paint(s, w, info.Elems[i], at)
		}
	default:
		m.paintValue(s, w, c, start)
	}
}

func (m *memory) paintValue(s side, w *word, c ir.Const, start int64) {
	u := m.symbols.units[s]
	shape := u.shape(u.ConstInfo(c).Type)
	if shape == nil || shape.bitPacked {
		m.giveUp("an initialiser is not supported")
	}
	m.painted = reuse.Zeroed(m.painted, len(shape.leaves))
	if !m.constant(s, c, m.painted, 0) {
		m.giveUp("an initialiser is not supported")
	}
	for i, l := range shape.leaves {
		at := start + int64(l.offset)
		if low, high := max(at, 0), min(at+int64(l.size()), int64(m.wordSize)); low < high {
			m.put(w, uint64(low), uint64(high-low), m.part(m.painted[i], uint64(low-at), uint64(high-low), l.size()))
		}
	}
}

// maxLiteralWords bounds how much of two constants is compared.
const maxLiteralWords = 512

// sameConstant reports whether two objects are constants that an optimiser may
// merge or rename. Each is given with its side. Deep down, all are alike.
func (m *memory) sameConstant(sa side, a objectID, sb side, b objectID, depth int) bool {
	if !a.isSymbol() || !b.isSymbol() {
		return false
	}
	ga, gb := m.symbols.info(sa, a), m.symbols.info(sb, b)
	if !ga.HasKnownContents() || !gb.HasKnownContents() || !ga.Linkage.IsLocal() {
		return false
	}
	sizeOf := func(s side, id objectID) uint64 {
		s, g := m.symbols.resolve(s, id)
		return m.symbols.units[s].SizeOf(m.symbols.units[s].GlobalInfo(g).ValueType)
	}
	size := sizeOf(sa, a)
	if size != sizeOf(sb, b) {
		return false
	}
	for offset := uint64(0); offset < min(size, maxLiteralWords*m.wordSize>>(3*depth)) && depth < 3; offset += m.wordSize {
		x, y := m.initialWord(sa, m.base(a)+offset), m.initialWord(sb, m.base(b)+offset)
		if x.bits != y.bits && !m.anyUndefIn(sa, a, offset) &&
			(x.bits-m.base(x.object) != y.bits-m.base(y.object) || !m.sameConstant(sa, x.object, sb, y.object, depth+1)) {
			return false
		}
	}
	return true
}

// anyUndefIn reports whether a word of an initialiser has bits left open.
func (m *memory) anyUndefIn(s side, id objectID, offset uint64) bool {
	defer func(was bool) { m.recording = was }(m.recording)
	m.recording = true
	return m.initialWord(s, m.base(id)+offset).open != 0
}
