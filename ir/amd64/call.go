package amd64

import (
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// An outgoing is a call whose arguments are being placed.
type outgoing struct {
	arguments
	mark   int // of the selector's copies
	result ir.Type
	places resultPlaces
	hidden x86.Operand // where a demoted result goes
}

func (s *selector) beginCall(c *outgoing, result ir.Type) {
	c.mark, c.result = len(s.copies), result
	if !placeResult(s.shapes.of(result), &c.places) {
		c.hidden = s.slotFor(result)
		s.pass(c, s.scalar(ir.Ptr, addressOf(c.hidden)), 0)
	}
}

func (s *selector) pass(c *outgoing, x value, facts ir.Facts) {
	sh := s.shapes.of(x.t)
	if sh.count > maxPassedLeaves {
		s.storeValue(x86.At(x86.RSP, c.reserveCopy(s.m, x.t, 8)), x, 0)
		return
	}
	parts := s.leavesOf(x)
	c.placeAll(x.t, sh.leaves, func(i int, r x86.Reg, offset int32) {
		l := sh.leaves[i]
		p, size := s.promote(parts[i], l, facts)
		if r != x86.NoReg {
			s.queueCopy(r, p, size)
			return
		}
		l.size, l.bits = max(size, 4), 0
		s.storeLeaf(x86.At(x86.RSP, offset), p, l, 0)
	})
}

// passAll places the arguments of a call in the IR.
func (s *selector) passAll(c *outgoing, v ir.Value) {
	f, sig := s.f, s.f.CallSignature(v)
	checkConvention(sig)
	declared := s.m.Signature(0)
	if callee := s.m.GlobalInfo(f.GlobalOf(f.Callee(v))); callee.ValueType == sig.Type {
		declared = s.m.Signature(callee.Sig)
	}
	for i, arg := range f.CallArgs(v) {
		var facts ir.Facts
		if sig.Param(i) != 0 || declared.Param(i) != 0 {
			attrs := s.m.AttrSet(sig.Param(i))
			checkArgument(attrs)
			facts = attrs.Facts | s.m.AttrSet(declared.Param(i)).Facts
		}
		if facts&ir.ByVal == 0 {
			s.pass(c, s.value(arg), facts)
			continue
		}
		copied := f.ArgPromises(v, i)
		to := x86.At(x86.RSP, c.reserveCopy(s.m, copied.Pointee, copied.Align))
		s.copyBytes(addressOf(to), s.part(arg), int64(s.m.SizeOf(copied.Pointee)), false)
	}
	if s.m.TypeInfo(sig.Type).Variadic {
		s.queueCopy(x86.RAX, immediate(int64(c.sse)), 1)
	}
	if (s.m.AttrSet(sig.Func).Facts|s.m.AttrSet(declared.Func).Facts)&ir.ReturnsTwice != 0 {
		s.out.ReturnsTwice = true
	}
}

func (s *selector) emitCall(c *outgoing, call x86.Inst) {
	s.out.Outgoing = max(s.out.Outgoing, c.stack)
	s.flushCopies(c.mark)
	s.emit(call)
}

// takeResult must directly follow the call.
func (s *selector) takeResult(c *outgoing) value {
	sh := s.shapes.of(c.result)
	switch {
	case sh.inMemory:
		return s.scalar(c.result, addressOf(c.hidden))
	case c.hidden.Kind != x86.None:
		return value{c.result, s.loadLeaves(c.hidden, sh.leaves, 0)}
	}
	parts := s.list(len(sh.leaves))
	s.out.BeginMoves()
	for i, l := range sh.leaves {
		if c.places[i] != onX87 {
			parts[i] = s.takeFrom(c.places[i], l.regSize())
		}
	}
	for i, l := range sh.leaves {
		if c.places[i] == onX87 {
			parts[i] = s.popX87(l.size)
		}
	}
	return value{c.result, parts}
}

// libraryCall calls a function of the C library or of the compiler's runtime.
func (s *selector) libraryCall(name string, result ir.Type, args ...value) value {
	var c outgoing
	s.beginCall(&c, result)
	for _, x := range args {
		s.pass(&c, x, 0)
	}
	s.emitCall(&c, x86.Inst{Op: x86.CallSymbol, RM: s.symbol(symbol{access: called, name: name})})
	return s.takeResult(&c)
}

// call selects a call, or an invoke without its jump.
func (s *selector) call(v ir.Value) {
	f, callee := s.f, s.f.Callee(v)
	if s.isBuiltIn(v) {
		s.builtIn(v)
		return
	}
	var c outgoing
	s.beginCall(&c, f.Type(v))
	s.passAll(&c, v)
	in := x86.Inst{Op: x86.CallSymbol}
	if g := f.GlobalOf(callee); g != 0 && s.m.GlobalInfo(g).ThreadLocal == "" {
		in.RM = s.symbol(symbol{access: called, global: g})
	} else {
		in.Op, in.Size, in.RM = x86.Call, 8, s.gprOrMemory(s.part(callee), 8)
	}
	if f.Op(v) == ir.OpInvoke {
		s.invoke(&c, in)
	} else {
		s.emitCall(&c, in)
	}
	result := s.takeResult(&c)
	if result.t == ir.I1 && f.ResultPromises(v).Has(ir.ZeroExt) {
		result.parts[0].zeroTo = 8
	}
	s.bind(v, result.parts)
}

// isBuiltIn reports whether v calls an intrinsic or inline assembly.
func (s *selector) isBuiltIn(v ir.Value) bool {
	f, callee := s.f, s.f.Callee(v)
	if f.Op(callee) == ir.OpConst {
		return s.m.ConstInfo(f.ConstOf(callee)).Kind == ir.ConstAsm
	}
	return f.Intrinsic(v) != ir.NotIntrinsic || strings.HasPrefix(s.m.GlobalInfo(f.GlobalOf(callee)).Name, "llvm.")
}

// tailCall selects a call and the return after it as one jump, if it can.
func (s *selector) tailCall(v ir.Value) bool {
	f := s.f
	if f.Flags(v)&(ir.Tail|ir.MustTail) == 0 || s.isBuiltIn(v) {
		return false
	}
	if !f.Has(v, ir.MustTail) && f.Attrs().Enables(`"disable-tail-calls"`) {
		return false
	}
	if !s.canJumpTo(v) {
		if f.Has(v, ir.MustTail) {
			unsupported("musttail call that needs the stack")
		}
		return false
	}
	c := outgoing{mark: len(s.copies)}
	s.passAll(&c, v)
	if g := f.GlobalOf(f.Callee(v)); g != 0 {
		s.emitCall(&c, x86.Inst{Op: x86.TailCallSymbol, RM: s.symbol(symbol{access: called, global: g})})
	} else {
		s.queueCopy(x86.RAX, s.part(f.Callee(v)), 8)
		s.emitCall(&c, x86.Inst{Op: x86.TailCall, Size: 8, RM: x86.R(x86.RAX)})
	}
	return true
}

func (s *selector) canJumpTo(v ir.Value) bool {
	f, ret := s.f, s.f.Next(v)
	if f.Op(ret) != ir.OpRet || f.NumArgs(ret) > 0 && f.Arg(ret, 0) != v || s.own.demoted || s.out.ReturnsTwice {
		return false
	}
	const extensions = ir.ZeroExt | ir.SignExt
	owed := s.m.AttrSet(f.Signature().Result).Facts & extensions
	variadic := s.m.TypeInfo(f.CallSignature(v).Type).Variadic
	switch {
	case !f.ResultPromises(v).Has(owed), s.own.resultPtr.Kind != x86.None && !f.Has(v, ir.MustTail):
		return false
	case variadic && (f.Has(v, ir.MustTail) || f.GlobalOf(f.Callee(v)) == 0):
		return false
	case f.NumArgs(ret) == 0 && f.Type(v) != ir.Void && !f.Type(v).IsPtr() && (!f.Type(v).IsInt() || f.Type(v).Bits() > 64):
		return false
	}
	var places arguments
	for i, arg := range f.CallArgs(v) {
		sh := s.shapes.of(f.Type(arg))
		if sh.inMemory || f.ArgPromises(v, i).Has(ir.ByVal) {
			return false
		}
		places.placeAll(f.Type(arg), sh.leaves, func(int, x86.Reg, int32) {})
	}
	return places.stack == 0
}

const inlineAssembly = "inline assembly"

// assembly handles the statements without instructions, which only hold back an optimiser.
func (s *selector) assembly(v ir.Value) {
	f := s.f
	fields := strings.Split(s.m.ConstInfo(f.ConstOf(f.Callee(v))).Data, `"`)
	if len(fields) != 5 || strings.TrimSpace(fields[1]) != "" {
		unsupported(inlineAssembly)
	}
	s.emit(x86.Inst{Op: x86.Barrier})
	if f.Type(v) == ir.Void {
		return
	}
	constraints, args := strings.Split(fields[3], ","), f.CallArgs(v)
	if len(args) == 0 || len(constraints) < 2 || constraints[1] != "0" || f.Type(args[0]) != f.Type(v) {
		unsupported(inlineAssembly)
	}
	s.bind(v, s.partsOf(args[0]))
}
