package llvm

import (
	"math"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/ir"
)

// parseInst returns an instruction that is in no block yet, or 0 for a debug record.
func (r *Reader) parseInst() ir.Value {
	start := r.start
	flags := r.parseFlags(ir.Tail | ir.MustTail | ir.NoTail)
	op := r.word.op
	if op == 0 {
		r.failUnknownInst()
	}
	r.next()
	atomic := (op == ir.OpLoad || op == ir.OpStore) && r.acceptWord("atomic")
	flags |= r.parseFlags(op.ValidFlags())

	var v ir.Value
	switch {
	case op.IsCall():
		if v = r.parseCall(op, start); v == 0 {
			return 0
		}
	case op.IsTerminator():
		v = r.parseTerminator(op)
	case op >= ir.OpLandingPad:
		v = r.parsePad(op)
	case op >= ir.OpAlloca:
		v = r.parseMemory(op, atomic)
	default:
		v = r.parseComputation(op)
	}
	if flags != 0 {
		r.f.SetFlags(v, r.f.Flags(v)|flags)
	}
	return v
}

func (r *Reader) failUnknownInst() {
	if r.kind != tWord {
		r.failExpected("an instruction")
	}
	var names []string
	for op := ir.OpRet; op <= ir.OpCall; op++ {
		names = append(names, op.String())
	}
	r.fail("unknown instruction '%.40s'%s", r.text, suggest.Hint(r.text, names))
}

// parseOperands reads n typed values with commas between them.
func (r *Reader) parseOperands(n int) []ir.Value {
	r.args = append(r.args[:0], r.parseTypedValue())
	for len(r.args) < n {
		r.expect(',')
		r.args = append(r.args, r.parseTypedValue())
	}
	return r.args
}

func (r *Reader) parseTwoOfOneType() (x, y ir.Value) {
	t := r.parseValueType()
	x = r.parseValue(t)
	r.expect(',')
	return x, r.parseValue(t)
}

func (r *Reader) parseComputation(op ir.Op) ir.Value {
	f, m := r.f, r.m
	switch {
	case op == ir.OpGEP:
		return r.parseGEP()
	case op.IsBinary():
		x, y := r.parseTwoOfOneType()
		return f.NewInst(op, f.Type(x), x, y)
	case op.IsCast():
		x := r.parseTypedValue()
		r.expectWord("to")
		return f.NewInst(op, r.parseValueType(), x)
	}
	switch op {
	case ir.OpICmp, ir.OpFCmp:
		pred := r.parsePred(op)
		x, y := r.parseTwoOfOneType()
		v := f.NewInst(op, m.WithScalar(f.Type(x), ir.I1), x, y)
		f.SetPred(v, pred)
		return v
	case ir.OpPhi:
		return r.parsePhi()
	case ir.OpSelect:
		args := r.parseOperands(3)
		return f.NewInst(op, f.Type(args[1]), args...)
	case ir.OpExtractElement:
		args := r.parseOperands(2)
		return f.NewInst(op, m.Scalar(f.Type(args[0])), args...)
	case ir.OpInsertElement:
		args := r.parseOperands(3)
		return f.NewInst(op, f.Type(args[0]), args...)
	case ir.OpShuffleVector:
		args := r.parseOperands(3)
		return f.NewInst(op, m.WithScalar(f.Type(args[2]), m.Scalar(f.Type(args[0]))), args...)
	case ir.OpExtractValue:
		r.parseOperands(1)
		return f.NewInst(op, r.parseIndices(), r.args...)
	case ir.OpInsertValue:
		r.parseOperands(2)
		r.parseIndices()
		return f.NewInst(op, f.Type(r.args[0]), r.args...)
	}
	x := r.parseTypedValue() // fneg or freeze
	return f.NewInst(op, f.Type(x), x)
}

// parseIndices adds to r.args, and returns the part of the first operand's type that they select.
func (r *Reader) parseIndices() ir.Type {
	first := len(r.args)
	r.expect(',')
	start := r.start
	for more := true; more; more = r.comma() {
		r.args = append(r.args, r.f.Int(ir.I32, int64(r.takeUint("an index", math.MaxUint32))))
	}
	aggregate := r.f.Type(r.args[0])
	t := r.f.IndexedType(aggregate, r.args[first:])
	if t == 0 {
		r.failAt(start, "%s has no part at this index", r.typeName(aggregate))
	}
	return t
}

func (r *Reader) parseGEP() ir.Value {
	f, elem := r.f, r.parseElemType()
	r.expect(',')
	t := f.Type(r.parseOperands(1)[0])
	for r.comma() {
		index := r.parseTypedValue()
		if f.Type(index).IsVector() {
			t = r.m.WithScalar(f.Type(index), r.m.Scalar(t))
		}
		r.args = append(r.args, index)
	}
	v := f.NewInst(ir.OpGEP, t, r.args...)
	f.SetElemType(v, elem)
	return v
}

func (r *Reader) parseMemory(op ir.Op, isAtomic bool) ir.Value {
	f := r.f
	var v ir.Value
	var atomic ir.Atomic
	switch op {
	case ir.OpAlloca:
		return r.parseAlloca()
	case ir.OpVAArg:
		list := r.parseTypedValue()
		r.expect(',')
		return f.NewInst(op, r.parseValueType(), list)
	case ir.OpLoad:
		t := r.parseValueType()
		r.expect(',')
		v = f.NewInst(op, t, r.parseTypedValue())
	case ir.OpStore:
		v = f.NewInst(op, ir.Void, r.parseOperands(2)...)
	case ir.OpFence:
		v = f.NewInst(op, ir.Void)
	case ir.OpCmpXchg:
		args := r.parseOperands(3)
		v = f.NewInst(op, r.m.StructType(f.Type(args[1]), ir.I1), args...)
	case ir.OpAtomicRMW:
		atomic.Operation = r.acceptOneOf(atomicOperations...)
		if atomic.Operation == "" {
			r.failExpected("an operation such as 'add'")
		}
		args := r.parseOperands(2)
		v = f.NewInst(op, f.Type(args[1]), args...)
	}
	if isAtomic || op > ir.OpStore {
		r.parseOrderings(&atomic, op)
		f.SetAtomic(v, atomic)
	}
	if op != ir.OpFence && r.comma() {
		r.expectWord("align")
		f.SetAlign(v, r.parseAlignValue())
	}
	return v
}

var atomicOperations = []string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
}

func (r *Reader) parseOrderings(atomic *ir.Atomic, op ir.Op) {
	if r.acceptWord("syncscope") {
		r.expect('(')
		atomic.Scope = r.take(tString, "the scope's name")
		r.expect(')')
	}
	if atomic.Ordering = r.parseOrdering(); op == ir.OpCmpXchg {
		atomic.Failure = r.parseOrdering()
	}
}

func (r *Reader) parseOrdering() ir.Ordering {
	ordering := r.word.ordering
	if ordering == ir.NotAtomic {
		r.failExpected("an ordering such as 'seq_cst'")
	}
	r.next()
	return ordering
}

func (r *Reader) parseAlloca() ir.Value {
	elem, t, align := r.parseElemType(), ir.Ptr, uint64(0)
	r.args = r.args[:0]
	for r.comma() {
		switch {
		case r.acceptWord("align"):
			align = r.parseAlignValue()
		case r.isWord("addrspace"):
			t = ir.PtrType(r.parseAddrSpace(0))
		default:
			r.args = append(r.args, r.parseTypedValue())
		}
	}
	v := r.f.NewInst(ir.OpAlloca, t, r.args...)
	r.f.SetElemType(v, elem)
	r.f.SetAlign(v, align)
	return v
}
