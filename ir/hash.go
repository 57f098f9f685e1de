package ir

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A Hash identifies what a function means. It ignores the function's own name,
// the names of values, blocks and types, debug information, and the numbering
// of metadata, attribute groups and private constants. It covers the data
// layout, types, attributes of the function and of its callees, and the
// contents of the constants that it can reach.
type Hash uint64

// String returns 16 hexadecimal digits.
func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// A Hasher hashes functions. The zero Hasher is ready, and keeps its memory
// between them.
type Hasher struct {
	f       *Func
	numbers []uint32 // by value, in order of appearance
	blocks  []uint32
	next    uint32
	scopes  []MD // alias scopes are all alike, so they are numbered too
	edges   []uint32
	buf     key
}

// Hash returns the hash of f, whose module must have all its globals and metadata.
func (h *Hasher) Hash(f *Func) Hash {
	m := f.Module
	m.hashOnce.Do(m.hashGraphs)
	h.number(f)
	g := m.GlobalInfo(f.Global)
	h.buf = h.buf[:0].u64(m.hashes.target).u64(m.sigHash(g.Sig)).u64(m.constHash(g.Personality))
	for b := range f.Blocks() {
		h.buf = h.buf.bit(f.AddressTaken(b))
		if f.Op(f.First(b)) == OpPhi {
			h.orderEdges(b)
		}
		for v := range f.Insts(b) {
			h.inst(v)
		}
		h.buf = h.buf.u32(uint32(len(f.Succs(b))))
		for _, e := range f.Succs(b) {
			h.buf = h.buf.u32(h.blocks[e.Block])
		}
	}
	return Hash(xxhash.Sum64(h.buf))
}

func (h *Hasher) number(f *Func) {
	h.f, h.next, h.scopes = f, 0, h.scopes[:0]
	h.numbers = append(h.numbers[:0], make([]uint32, f.NumValues())...)
	h.blocks = append(h.blocks[:0], make([]uint32, f.NumBlocks())...)
	for i := range f.NumParams() {
		h.assign(f.Param(i))
	}
	for b := range f.Blocks() {
		h.blocks[b] = h.next
		for v := range f.Insts(b) {
			h.assign(v)
		}
	}
}

func (h *Hasher) assign(v Value) {
	h.next++
	h.numbers[v] = h.next
}

// orderEdges sorts the edges into b by where they come from, because their own
// order records only the history of edits.
func (h *Hasher) orderEdges(b Block) {
	preds := h.f.Preds(b)
	h.edges = h.edges[:0]
	for i := range preds {
		h.edges = append(h.edges, uint32(i))
	}
	slices.SortFunc(h.edges, func(i, j uint32) int { return cmp.Compare(h.blocks[preds[i].Block], h.blocks[preds[j].Block]) })
}

func (h *Hasher) inst(v Value) {
	f, m, n := h.f, h.f.Module, &h.f.nodes[v]
	op, sub := n.op, n.sub
	if op >= OpCall {
		op, sub = OpCall, 0 // the callee says the rest
	}
	h.buf = append(h.buf, byte(op), sub).u32(uint32(n.flags)).u32(n.operands.len).u64(m.typeHash(n.typ))
	switch {
	case n.aux == 0:
	case op.IsCall():
		h.buf = h.buf.u64(m.sigHash(Sig(n.aux)))
	case op == OpGEP || op == OpAlloca:
		h.buf = h.buf.u64(m.typeHash(Type(n.aux)))
	default:
		h.buf = f.Atomic(v).key(h.buf)
	}
	args := f.Args(v)
	if op == OpPhi {
		for _, i := range h.edges {
			h.operand(args[i])
		}
	} else {
		for _, arg := range args {
			h.operand(arg)
		}
	}
	if id := f.cold[v].attached; id != 0 {
		h.attachments(m.attachments.at(uint32(id)))
	}
}

// operand spells a constant out where it first appears, and gives its number
// after that, which tells one private constant used twice from two alike.
func (h *Hasher) operand(v Value) {
	f, m := h.f, h.f.Module
	if h.buf = h.buf.u32(h.numbers[v]); h.numbers[v] != 0 {
		return
	}
	h.assign(v)
	payload := f.Bits(v)
	switch f.Op(v) {
	case OpGlobal:
		payload = m.globalHash(Global(payload))
	case OpConst:
		if c := m.ConstInfo(Const(payload)); c.Kind == ConstMetadata {
			h.scopeList(MD(c.Bits))
		}
		payload = m.constHash(Const(payload))
	}
	h.buf = append(h.buf, byte(f.Op(v))).u64(m.typeHash(f.Type(v))).u64(payload)
}

func (h *Hasher) attachments(a *attachmentList) {
	if sum := h.f.Module.attachmentsHash(a); sum != noAttachments {
		h.buf = h.buf.u64(sum)
	}
	for _, kind := range [...]string{"alias.scope", "noalias"} {
		for _, attached := range a.list {
			if attached.Kind == kind {
				h.scopeList(attached.Node)
			}
		}
	}
}

func (h *Hasher) scopeList(list MD) {
	m := h.f.Module
	for _, scope := range m.MDInfo(list).Operands {
		h.scope(scope)
		if parts := m.MDInfo(scope).Operands; len(parts) > 1 {
			h.scope(parts[1]) // its domain
		}
	}
}

// scopeWindow bounds the search for a scope met before, which keeps hashing linear.
const scopeWindow = 256

func (h *Hasher) scope(md MD) {
	i := slices.Index(h.scopes[max(0, len(h.scopes)-scopeWindow):], md)
	if i < 0 {
		h.scopes = append(h.scopes, md)
	}
	h.buf = h.buf.u32(uint32(i))
}
