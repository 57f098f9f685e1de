package amd64

import (
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// builtIn selects a call of an intrinsic or of inline assembly.
func (s *selector) builtIn(v ir.Value) {
	f := s.f
	if f.IsMarker(v) {
		return
	}
	args, t := f.CallArgs(v), f.Type(v)
	switch id := f.Intrinsic(v); id {
	case ir.NotIntrinsic:
		if g := f.GlobalOf(f.Callee(v)); g != 0 {
			s.namedIntrinsic(v, stem(s.m.GlobalInfo(g).Name))
		} else {
			s.assembly(v)
		}
	case ir.Memcpy, ir.Memmove, ir.Memset:
		s.memoryIntrinsic(id, args)
	case ir.Expect, ir.ThreadLocalAddress:
		if t != ir.I1 || !s.isFused(v) {
			s.bind(v, s.partsOf(args[0]))
		}
	case ir.TypeIDFor:
		if !f.IsConst(args[0]) {
			unsupported("intrinsic " + id.String())
		}
		s.bind(v, s.intConstant(t, s.exceptions.typeID(f.ConstOf(args[0]))).parts)
	case ir.StackSave, ir.StackRestore, ir.VAStart, ir.VAEnd, ir.VACopy:
		s.stackIntrinsic(v, id, args)
	case ir.Prefetch:
		s.emit(x86.Inst{Op: x86.Prefetch, RM: s.memoryAt(s.part(args[0]))})
	case ir.Trap:
		s.emit(x86.Inst{Op: x86.Ud2})
	default:
		s.mapLanes(v, func(t ir.Type, args [3]value) value { return s.scalarIntrinsic(id, t, args) })
	}
}

func (s *selector) stackIntrinsic(v ir.Value, id ir.Intrinsic, args []ir.Value) {
	switch id {
	case ir.StackSave:
		s.bindOne(v, s.unary(mach.General, x86.Mov, 8, x86.R(x86.RSP)))
	case ir.StackRestore:
		s.out.FramePointer = true
		s.emit(x86.Inst{Op: x86.Mov, Size: 8, Dst: x86.RSP, RM: s.gprOrMemory(s.part(args[0]), 8)})
	case ir.VAStart:
		s.vaStart(s.memoryAt(s.part(args[0])))
	case ir.VACopy:
		s.copyBytes(s.part(args[0]), s.part(args[1]), vaListSize, false)
	}
}

// mapLanes computes a call from its first three arguments, lane by lane if they are vectors.
func (s *selector) mapLanes(v ir.Value, compute func(ir.Type, [3]value) value) {
	f, t := s.f, s.f.Type(v)
	var args [3]value
	for i, arg := range f.CallArgs(v)[:min(len(args), len(f.CallArgs(v)))] {
		args[i] = s.value(arg)
	}
	switch {
	case !args[0].t.IsVector():
		s.bind(v, compute(t, args).parts)
	case t.IsVector():
		x, y, z := s.lanesOf(args[0]), s.lanesOf(args[1]), s.lanesOf(args[2])
		s.bind(v, s.buildVector(t, func(i int) value {
			return compute(s.m.Scalar(t), [3]value{s.lane(x, i), s.lane(y, i), s.lane(z, i)})
		}).parts)
	default:
		unsupported("overflow intrinsic on vectors")
	}
}

// stem returns the name of an intrinsic without "llvm." and the suffixes for its types.
func stem(name string) string {
	name = strings.TrimPrefix(name, "llvm.")
	for !strings.HasPrefix(name, "x86.") {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") {
			break
		}
		name = name[:dot]
	}
	return name
}

// namedIntrinsic selects those that package ir has no name for.
func (s *selector) namedIntrinsic(v ir.Value, name string) {
	args := s.f.CallArgs(v)
	switch name {
	case "donothing", "sideeffect", "invariant.end", "fake.use", "var.annotation", "dbg.value", "dbg.declare", "dbg.label", "dbg.assign":
	case "invariant.start":
		s.bindOne(v, part{})
	case "launder.invariant.group", "strip.invariant.group", "ssa.copy", "expect.with.probability", "annotation", "ptr.annotation":
		s.bind(v, s.partsOf(args[0]))
	case "memcpy.inline":
		s.memoryIntrinsic(ir.Memcpy, args)
	case "memset.inline":
		s.memoryIntrinsic(ir.Memset, args)
	case "debugtrap":
		s.emit(x86.Inst{Op: x86.Int3})
	case "ubsantrap":
		s.emit(x86.Inst{Op: x86.Ud2})
	case "x86.sse2.pause":
		s.emit(x86.Inst{Op: x86.Pause})
	case "returnaddress", "frameaddress":
		s.frameIntrinsic(v, name)
	case "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "ldexp":
		s.mapLanes(v, func(_ ir.Type, values [3]value) value { return s.mathCall(name, values[:min(len(args), 2)]...) })
	case "powi":
		s.mapLanes(v, func(t ir.Type, values [3]value) value { return s.libraryCall("__powi"+mode(t)+"2", t, values[:2]...) })
	default:
		if op := sse2Intrinsics[strings.TrimPrefix(name, "x86.sse2.")]; op != x86.Nop {
			s.bindOne(v, s.sse2Intrinsic(op, s.value(args[0]), s.value(args[1])))
		} else if operation, ok := strings.CutPrefix(name, "vector.reduce."); !ok || !s.reduce(v, operation) {
			unsupported("intrinsic llvm." + name)
		}
	}
}

func (s *selector) frameIntrinsic(v ir.Value, name string) {
	switch {
	case !s.f.IsInt(s.f.Arg(v, 0), 0):
		unsupported("address in a caller's frame")
	case name == "returnaddress":
		s.bindOne(v, part{Operand: s.out.Incoming(-8)})
	default:
		s.out.FramePointer = true
		s.bindOne(v, addressOf(s.out.Incoming(-16)))
	}
}

var reductions = map[string]struct {
	op ir.Op
	id ir.Intrinsic
}{
	"add": {op: ir.OpAdd}, "mul": {op: ir.OpMul}, "and": {op: ir.OpAnd}, "or": {op: ir.OpOr}, "xor": {op: ir.OpXor},
	"fadd": {op: ir.OpFAdd}, "fmul": {op: ir.OpFMul}, "fmax": {id: ir.MaxNum}, "fmin": {id: ir.MinNum},
	"smax": {id: ir.SMax}, "smin": {id: ir.SMin}, "umax": {id: ir.UMax}, "umin": {id: ir.UMin},
}

func (s *selector) reduce(v ir.Value, operation string) bool {
	how, known := reductions[operation]
	if !known {
		return false
	}
	args := s.f.CallArgs(v)
	vector := s.value(args[len(args)-1])
	lanes := s.lanesOf(vector)
	result := s.lane(lanes, 0)
	if len(args) > 1 {
		result = s.binary(how.op, s.value(args[0]), result)
	}
	for i := 1; i < int(s.m.NumElems(vector.t)); i++ {
		if how.op != 0 {
			result = s.binary(how.op, result, s.lane(lanes, i))
		} else {
			result = s.scalarIntrinsic(how.id, result.t, [3]value{result, s.lane(lanes, i)})
		}
	}
	s.bind(v, result.parts)
	return true
}
