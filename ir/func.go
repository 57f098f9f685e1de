package ir

import (
	"math/bits"

	"github.com/optbench/optbench/internal/reuse"
)

// A Value is an instruction, parameter or constant of one [Func].
// The zero Value is none. An index is never reused, even once erased.
type Value uint32

// A node is what a value means and where it stands, in 40 bytes.
type node struct {
	op       Op
	sub      uint8 // a Pred, an Intrinsic, or the log2 of an alignment plus one
	room     uint8 // log2 of the operands that fit, once the list has grown
	flags    Flags
	typ      Type
	aux      uint32 // a Type, Sig, Global, Const, atomic, or literal, by op
	operands span
	firstUse Use
	block    Block
	link
}

type link struct{ prev, next Value }

// cold is what passes seldom read.
type cold struct {
	name     span
	attached AttachmentSet
	location MD
	records  recordID // the debug records that stand before the instruction
	forward  Value    // what replaced it, for the debug records that name it
	phiOrder uint32   // index into phiOrders, or 0
}

// A Func is the body of a function. The zero Func is ready for
// [Func.Reset] or [Func.CopyFrom], both of which reuse its memory.
type Func struct {
	Module *Module
	Global Global // the symbol, which holds the name and the signature

	nodes    []node
	operands []Value
	uses     []useLink // parallel to operands
	literals []uint64
	consts   []Value // an open-addressed set, so that equal constants are ==
	blocks   []block
	edges    []Edge

	cold      []cold
	text      []byte
	records   []record
	pieces    []piece
	labels    []label
	phiOrders []uint32

	counters
}

// counters are the scalar fields of a Func, together so that they copy as one.
type counters struct {
	first, last Block
	numParams   int
	numConsts   int
	numInsts    int
	edits       uint64
	flowEdits   uint64
	runtimeOps  runtimeSet // those that were ever made
}

// NewFunc returns an empty body, with its parameters, for the function g.
// Storing it in [GlobalInfo.Body] makes g a definition.
func NewFunc(m *Module, g Global) *Func {
	f := new(Func)
	f.Reset(m, g)
	return f
}

// Reset makes f an empty body, with its parameters, for the function g.
func (f *Func) Reset(m *Module, g Global) {
	f.CopyFrom(&emptyFunc)
	f.Module, f.Global = m, g
	for _, t := range m.TypeInfo(m.GlobalInfo(g).ValueType).Fields {
		f.newNode(OpParam, t)
		f.numParams++
	}
}

// emptyFunc reserves index 0 of each pool, so that 0 can mean none.
var emptyFunc = Func{
	nodes: make([]node, 1), cold: make([]cold, 1),
	operands: make([]Value, 1), uses: make([]useLink, 1), consts: make([]Value, 16),
	blocks: make([]block, 1), records: make([]record, 1), phiOrders: make([]uint32, 1),
}

// CopyFrom makes f a copy of src in which every index means the same.
func (f *Func) CopyFrom(src *Func) {
	f.Module, f.Global = src.Module, src.Global
	f.nodes = append(f.nodes[:0], src.nodes...)
	f.operands = append(f.operands[:0], src.operands...)
	f.uses = append(f.uses[:0], src.uses...)
	f.literals = append(f.literals[:0], src.literals...)
	f.consts = append(f.consts[:0], src.consts...)
	f.blocks = append(f.blocks[:0], src.blocks...)
	f.edges = append(f.edges[:0], src.edges...)
	f.cold = append(f.cold[:0], src.cold...)
	f.text = append(f.text[:0], src.text...)
	f.records = append(f.records[:0], src.records...)
	f.pieces = append(f.pieces[:0], src.pieces...)
	f.labels = append(f.labels[:0], src.labels...)
	f.phiOrders = append(f.phiOrders[:0], src.phiOrders...)

	// The counts go on rising, so that nothing cached for the old body looks fresh.
	edits, flowEdits := f.edits, f.flowEdits
	f.counters = src.counters
	f.edits, f.flowEdits = edits+1, flowEdits+1
}

// Clone returns a copy of f in which every index means the same.
func (f *Func) Clone() *Func {
	clone := new(Func)
	clone.CopyFrom(f)
	return clone
}

// Edits returns a count that rises with every change to the instructions or
// blocks of f. An analysis is fresh while the count stands still.
func (f *Func) Edits() uint64 { return f.edits + f.flowEdits }

// FlowEdits is like [Func.Edits], for changes to blocks and edges alone.
func (f *Func) FlowEdits() uint64 { return f.flowEdits }

// Name returns the function's symbol, as people write it.
func (f *Func) Name() string { return DisplayName(f.Module.GlobalInfo(f.Global).Name) }

// Signature returns the function's own type and attributes.
func (f *Func) Signature() *Signature { return f.Module.Signature(f.Module.GlobalInfo(f.Global).Sig) }

// ResultType returns the type that the function returns.
func (f *Func) ResultType() Type {
	return f.Module.TypeInfo(f.Module.GlobalInfo(f.Global).ValueType).Elem
}

// NumParams returns the number of parameters.
func (f *Func) NumParams() int { return f.numParams }

// Param returns parameter i.
func (f *Func) Param(i int) Value { return Value(i + 1) }

// ParamIndex returns the position of the parameter v.
func (f *Func) ParamIndex(v Value) int { return int(v - 1) }

// NumValues returns the length of a table indexed by Value.
func (f *Func) NumValues() int { return len(f.nodes) }

// NumInsts returns, in constant time, the number of instructions in blocks,
// leaving out markers: see [Func.IsMarker].
func (f *Func) NumInsts() int { return f.numInsts }

func (f *Func) newNode(op Op, t Type) Value {
	v := len(f.nodes)
	if v >= min(cap(f.nodes), cap(f.cold)) {
		f.nodes, f.cold = reuse.Grow(f.nodes, 1), reuse.Grow(f.cold, 1)
	}
	f.nodes, f.cold = f.nodes[:v+1], f.cold[:v+1]
	n := &f.nodes[v]
	*n, f.cold[v] = node{}, cold{}
	n.op, n.typ = op, t // filled in place, which is much faster than a copy
	return Value(v)
}

// newOperands adds n operands to the pool, for the caller to fill in, and returns the first.
func (f *Func) newOperands(n int) Use {
	start := len(f.operands)
	if start+n > min(cap(f.operands), cap(f.uses)) {
		f.operands, f.uses = reuse.Grow(f.operands, n), reuse.Grow(f.uses, n)
	}
	f.operands, f.uses = f.operands[:start+n], f.uses[:start+n]
	return Use(start)
}

// NewInst returns an instruction that is in no block yet. Most code wants a [Builder].
func (f *Func) NewInst(op Op, t Type, args ...Value) Value {
	v, u := f.newNode(op, t), f.newOperands(len(args))
	f.runtimeOps |= op.bit()
	f.nodes[v].operands = span{uint32(u), uint32(len(args))}
	for _, arg := range args {
		f.uses[u].user = v
		f.addUse(u, arg)
		u++
	}
	return v
}

// Op returns the opcode of v.
func (f *Func) Op(v Value) Op { return f.nodes[v].op }

// SetOp changes v to another opcode with operands of the same form, and clears its flags.
func (f *Func) SetOp(v Value, op Op) {
	f.edits++
	f.nodes[v].op, f.nodes[v].flags = op, 0
	f.runtimeOps |= op.bit()
}

// Type returns the type of v, which is [Void] if it has no result.
func (f *Func) Type(v Value) Type { return f.nodes[v].typ }

// SetType changes the type of v. Its users must be made to agree.
func (f *Func) SetType(v Value, t Type) {
	f.edits++
	f.nodes[v].typ = t
}

// Flags returns the flags of v.
func (f *Func) Flags(v Value) Flags { return f.nodes[v].flags }

// Has reports whether v has all of the flags.
func (f *Func) Has(v Value, flags Flags) bool { return f.nodes[v].flags&flags == flags }

// SetFlags replaces the flags of v.
func (f *Func) SetFlags(v Value, flags Flags) {
	if f.nodes[v].flags != flags {
		f.edits++
		f.nodes[v].flags = flags
	}
}

// Pred returns the predicate of a comparison.
func (f *Func) Pred(v Value) Pred { return Pred(f.nodes[v].sub) }

// SetPred changes the predicate of a comparison.
func (f *Func) SetPred(v Value, p Pred) {
	f.edits++
	f.nodes[v].sub = uint8(p)
}

// Align returns the alignment in bytes that an alloca or memory access
// states, or 0 if it leaves that to the data layout.
func (f *Func) Align(v Value) uint64 { return uint64(1) << f.nodes[v].sub >> 1 }

// SetAlign states the alignment, a power of two, of an alloca or memory access.
func (f *Func) SetAlign(v Value, align uint64) {
	f.edits++
	f.nodes[v].sub = uint8(bits.Len64(align))
}

// ElemType returns the type that an alloca allocates or that a GEP indexes.
func (f *Func) ElemType(v Value) Type { return Type(f.nodes[v].aux) }

// SetElemType sets the type that an alloca allocates or that a GEP indexes.
func (f *Func) SetElemType(v Value, t Type) {
	f.edits++
	f.nodes[v].aux = uint32(t)
}

// Shape returns everything that an instruction is made of but its operands,
// flags and metadata.
func (f *Func) Shape(v Value) Shape {
	n := &f.nodes[v]
	return Shape{uint64(n.op)<<40 | uint64(n.sub)<<32 | uint64(n.typ), n.aux, n.operands.len}
}

// A Shape is == for two instructions that do the same to equal operands.
type Shape struct {
	head     uint64
	aux      uint32
	operands uint32
}

func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x, 0x9E3779B97F4A7C15)
	return hi ^ lo
}
