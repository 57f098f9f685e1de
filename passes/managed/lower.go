// Package managed holds the passes over the operations of managed languages:
// checks, boxes, interface values and closures. docs/ir.md
// gives the meaning and the memory layout of each.
package managed

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

// LowerRuntime expands each runtime operation where it stands. It folds
// nothing, so that code size shows what the passes before it achieved.
var LowerRuntime = pass.Info{
	Name:    "lower-runtime",
	Summary: "Expand managed operations into plain IR and runtime calls",
	Rewrites: []string{
		loweredCheck:      "check",
		sharedFailure:     "share-failure",
		loweredAllocation: "allocation",
		loweredRead:       "read",
		loweredPair:       "interface-pair",
	},
	New: func() pass.Pass { return &lowering{ownFailures: map[ir.Value]ir.Block{}} },
}

const (
	loweredCheck pass.Rewrite = iota
	sharedFailure
	loweredAllocation
	loweredRead
	loweredPair
)

// The fields of an interface value.
const (
	tableField = iota
	dataField
)

type lowering struct {
	c *pass.Context
	f *ir.Func

	fail, alloc callee                // declared on first use
	failures    [64]ir.Block          // by reason
	ownFailures map[ir.Value]ir.Block // for the reasons that a front end adds

	values, operands []ir.Value
	fields           []ir.Type
}

func (l *lowering) Run(c *pass.Context) {
	f := c.Func
	l.c, l.f, l.fail, l.alloc = c, f, callee{}, callee{}
	clear(l.ownFailures)
	clear(l.failures[:])
	keepSlotsInEntry(f)
	for b := f.Entry(); b != 0; {
		next := f.NextBlock(b)
		// From the end up, so that each split moves an instruction only once.
		for v := range f.InstsBackward(b) {
			if f.Op(v).IsRuntime() {
				l.lower(v)
			}
		}
		b = next
	}
}

// keepSlotsInEntry moves allocas of a fixed size above the first place where
// the entry block will be split. Anywhere else they would be dynamic.
func keepSlotsInEntry(f *ir.Func) {
	var split ir.Value
	for v := range f.Insts(f.Entry()) {
		switch op := f.Op(v); {
		case split == 0 && (op.IsCheck() || op == ir.OpIfaceType):
			split = v
		case split != 0 && op == ir.OpAlloca && !f.Has(v, ir.InAlloca) && (f.NumArgs(v) == 0 || f.IsConst(f.Arg(v, 0))):
			f.InsertBefore(v, split)
		}
	}
}

func (l *lowering) lower(v ir.Value) {
	switch op := l.f.Op(v); {
	case op.IsCheck():
		l.check(v)
		l.c.Count(loweredCheck)
	case op.IsAllocation():
		l.f.Replace(v, l.allocation(v))
		l.c.Count(loweredAllocation)
	case op == ir.OpIfaceMake, op == ir.OpIfaceTable, op == ir.OpIfaceData:
		l.f.Replace(v, l.pair(v))
		l.c.Count(loweredPair)
	default:
		l.f.Replace(v, l.read(v))
		l.c.Count(loweredRead)
	}
}

func (l *lowering) check(v ir.Value) {
	f, b := l.f, l.f.Before(v)
	ok, reason := f.Arg(v, 0), f.Arg(v, 1)
	switch f.Op(v) {
	case ir.OpCheckNil:
		ok, reason = b.Cmp(ir.NE, ok, f.Zero(ir.Ptr)), f.Int(ir.I32, int64(ir.FailNil))
	case ir.OpCheckBounds:
		ok, reason = b.Cmp(ir.ULT, ok, f.Arg(v, 1)), f.Int(ir.I32, int64(ir.FailBounds))
	}
	head, failure := f.BlockOf(v), l.failure(v, reason)
	rest := f.SplitBlock(v)
	f.SetLocation(f.AtEnd(head).CondBr(ok, rest, failure), f.Location(v))
	f.Erase(v)
}

// failure returns the block that a failed check goes to.
func (l *lowering) failure(check, reason ir.Value) ir.Block {
	f := l.f
	if f.Op(reason) != ir.OpInt || len(f.CallSignature(check).Bundles) > 0 {
		return l.newFailure(check, reason)
	}
	var block ir.Block
	common := f.Bits(reason) < uint64(len(l.failures))
	if common {
		block = l.failures[f.Bits(reason)]
	} else {
		block = l.ownFailures[reason]
	}
	if block != 0 {
		l.c.Count(sharedFailure)
		return block
	}
	block = l.newFailure(check, reason)
	if common {
		l.failures[f.Bits(reason)] = block
	} else {
		l.ownFailures[reason] = block
	}
	return block
}

func (l *lowering) newFailure(check, reason ir.Value) ir.Block {
	f, m := l.f, l.f.Module
	if l.fail.sig == 0 {
		l.fail = declare(m, ir.FailSymbol, m.PlainSig(ir.Void, ir.I32), "", "cold noreturn")
	}
	b := f.AtEnd(f.NewBlock())
	l.call(b, check, l.fail, b.Resize(reason, ir.I32, false))
	b.Unreachable()
	return b.Block()
}

func (l *lowering) allocation(v ir.Value) ir.Value {
	f, m, b := l.f, l.f.Module, l.f.Before(v)
	if l.alloc.sig == 0 {
		l.alloc = declare(m, ir.AllocSymbol, m.PlainSig(ir.Ptr, ir.Ptr, ir.I64), "noalias nonnull", "nounwind willreturn")
	}
	descriptor, contents := f.Arg(v, 0), f.CallArgs(v)
	switch f.Op(v) {
	case ir.OpNew:
		return l.call(b, v, l.alloc, descriptor, b.Resize(f.Arg(v, 1), ir.I64, false))
	case ir.OpBox:
		contents = contents[1:]
	default:
		descriptor = f.Zero(ir.Ptr)
	}
	l.values, l.fields = append(l.values[:0], contents...), l.fields[:0]
	for _, x := range l.values {
		l.fields = append(l.fields, f.Type(x))
	}
	layout := m.StructType(l.fields...)
	object := l.call(b, v, l.alloc, descriptor, f.Int(ir.I64, int64(m.SizeOf(layout))))
	for i, x := range l.values {
		l.onHeap(b.Store(x, b.Offset(ir.InBounds, object, int64(m.OffsetOf(layout, uint64(i))))))
	}
	return object
}

// onHeap makes an access promise no more alignment than an object has.
func (l *lowering) onHeap(access ir.Value) ir.Value {
	l.f.SetAlign(access, min(l.f.Align(access), ir.ObjectAlign))
	return access
}

func (l *lowering) pair(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	switch f.Op(v) {
	case ir.OpIfaceTable:
		return b.Extract(f.Arg(v, 0), tableField)
	case ir.OpIfaceData:
		return b.Extract(f.Arg(v, 0), dataField)
	}
	return b.InsertValue(b.InsertValue(f.Poison(f.Type(v)), f.Arg(v, 0), tableField), f.Arg(v, 1), dataField)
}

func (l *lowering) read(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	switch f.Op(v) {
	case ir.OpUnbox, ir.OpClosureCode:
		return l.onHeap(b.Load(f.Type(v), f.Arg(v, 0)))
	case ir.OpIfaceType:
		return l.dynamicType(v)
	case ir.OpIfaceMethod:
		table, word := b.Extract(f.Arg(v, 0), tableField), f.Int(ir.I64, 1)
		if slot := f.Arg(v, 1); f.Op(slot) == ir.OpInt {
			word = f.Int(ir.I64, int64(f.Bits(slot))+1)
		} else {
			word = b.Binary(ir.OpAdd, b.Resize(slot, ir.I64, false), word)
		}
		return b.Load(ir.Ptr, b.GEP(ir.InBounds, ir.Ptr, table, word))
	}
	panic("no lowering for " + f.Op(v).String())
}

// dynamicType reads word 0 of a table, unless the table is null.
func (l *lowering) dynamicType(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	table, null := b.Extract(f.Arg(v, 0), tableField), f.Zero(ir.Ptr)
	present := b.Cmp(ir.NE, table, null)
	head, rest := b.Block(), f.SplitBlock(v)
	load := f.AtEnd(f.NewBlockAfter(head))
	f.AtEnd(head).CondBr(present, load.Block(), rest)
	descriptor := load.Load(ir.Ptr, table)
	load.Br(rest)
	phi := f.NewPhi(rest, ir.Ptr)
	f.SetArgs(phi, null, descriptor)
	return phi
}

// A callee is a function of the runtime. Calls go by sig, which holds even if
// the module declares the symbol in some other way.
type callee struct {
	global ir.Global
	sig    ir.Sig
}

func declare(m *ir.Module, symbol string, sig ir.Sig, resultAttrs, funcAttrs string) callee {
	if g := m.LookupGlobal(symbol); g != 0 {
		return callee{g, sig}
	}
	declared := ir.Signature{Type: m.Signature(sig).Type, Result: m.Keywords(resultAttrs), Func: m.Keywords(funcAttrs)}
	return callee{m.Declare(symbol, m.InternSig(declared)), sig}
}

// call calls the runtime on behalf of op, with its location and operand bundles.
func (l *lowering) call(b ir.Builder, op ir.Value, to callee, args ...ir.Value) ir.Value {
	f, m := l.f, l.f.Module
	l.operands = append(l.operands[:0], args...)
	if bundles := f.CallSignature(op).Bundles; len(bundles) > 0 {
		to.sig = m.InternSig(ir.Signature{Type: m.Signature(to.sig).Type, Bundles: bundles})
		l.operands = append(l.operands, f.Args(op)[len(f.CallArgs(op)):f.NumArgs(op)-1]...)
	}
	call := b.CallIndirect(to.sig, f.Address(to.global), l.operands...)
	f.SetLocation(call, f.Location(op))
	return call
}
