package amd64

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// ownFrame is what the function being compiled was called with.
type ownFrame struct {
	named     arguments // the places that its parameters took
	demoted   bool      // its result goes through a hidden pointer
	places    resultPlaces
	resultPtr part // hidden or sret; either is returned in rax
	savedRegs x86.Operand
	scratch   x86.Operand
}

func (s *selector) receiveParams() {
	f, own, sig := s.f, &s.own, s.f.Signature()
	checkConvention(sig)
	s.out.BeginMoves()
	if own.demoted = !placeResult(s.shapes.of(f.ResultType()), &own.places); own.demoted {
		r, _ := own.named.place(pointerLeaf[0])
		own.resultPtr = s.takeFrom(r, 8)
	}
	for i := range f.NumParams() {
		s.receiveParam(f.Param(i), s.m.AttrSet(sig.Param(i)))
	}
	if s.m.TypeInfo(sig.Type).Variadic {
		s.saveArgumentRegs()
	}
	for i := range f.NumParams() {
		if v := f.Param(i); len(s.partsOf(v)) > maxHeldLeaves && f.IsUsed(v) {
			s.bind(v, s.fromLeaves(f.Type(v), s.partsOf(v)))
		}
	}
}

// receiveParam emits nothing but moves. A parameter on the stack is read from there at each use.
func (s *selector) receiveParam(v ir.Value, attrs *ir.AttrSet) {
	t, named := s.f.Type(v), &s.own.named
	sh := s.shapes.of(t)
	switch {
	case attrs.Has(ir.ByVal):
		s.bindOne(v, addressOf(s.out.Incoming(int64(named.reserveCopy(s.m, attrs.Pointee, attrs.Align)))))
	case sh.count > maxPassedLeaves:
		s.bindOne(v, addressOf(s.out.Incoming(int64(named.reserveCopy(s.m, t, 8)))))
	default:
		checkArgument(attrs)
		parts := s.list(len(sh.leaves))
		named.placeAll(t, sh.leaves, func(i int, r x86.Reg, offset int32) {
			if r == x86.NoReg {
				parts[i] = part{Operand: s.out.Incoming(int64(offset))}
			} else {
				parts[i] = s.takeFrom(r, sh.leaves[i].regSize())
			}
		})
		if attrs.Has(ir.ZeroExt) && t.IsInt() && t.Bits() < 32 {
			parts[0].zeroTo = 32
		}
		if s.bind(v, parts); attrs.Has(ir.StructRet) {
			s.own.resultPtr = parts[0]
		}
	}
}

func (s *selector) ret(v ir.Value) {
	f, own, mark := s.f, &s.own, len(s.copies)
	switch {
	case own.demoted:
		s.storeValue(s.memoryAt(own.resultPtr), s.value(f.Arg(v, 0)), 0)
		fallthrough
	case f.NumArgs(v) == 0 && own.resultPtr.Kind != x86.None:
		s.queueCopy(x86.RAX, own.resultPtr, 8)
	case f.NumArgs(v) > 0:
		x := s.value(f.Arg(v, 0))
		for i, l := range slices.Backward(s.shapes.of(x.t).leaves) {
			p, size := x.parts[i], l.regSize()
			if own.places[i] == onX87 {
				s.pushX87(p, l.size)
				continue
			}
			if facts := s.m.AttrSet(f.Signature().Result).Facts; x.t == ir.I1 && facts&ir.ZeroExt != 0 {
				p = s.zeroExtend(p, 1, 8)
			} else {
				p, size = s.promote(p, l, facts)
			}
			s.queueCopy(own.places[i], p, size)
		}
	}
	s.flushCopies(mark)
	if s.out.Exit == 0 {
		s.out.Exit = s.out.NewLabel()
	}
	s.out.Jump(s.out.Exit)
}

// promote extends a narrow integer to 32 bits, if its attributes ask for that.
func (s *selector) promote(p part, l leaf, facts ir.Facts) (part, uint8) {
	if facts&(ir.ZeroExt|ir.SignExt) == 0 || l.kind != intLeaf || l.bits >= 32 {
		return p, l.regSize()
	}
	return s.extend(p, int(l.bits), 32, facts&ir.SignExt != 0), 4
}

// The fields of a va_list, and the register save area that it points to.
const (
	vaGeneralOffset = 0
	vaSSEOffset     = 4
	vaOverflowArea  = 8
	vaSaveArea      = 16
	vaListSize      = 24

	savedGeneralBytes = 8 * len(argumentRegs)
	savedBytes        = savedGeneralBytes + 16*sseArguments
)

// saveArgumentRegs ends the group of moves that receives the parameters.
func (s *selector) saveArgumentRegs() {
	if !s.startsVarargs() {
		return
	}
	named := s.own.named
	general, sse := s.list(len(argumentRegs)), s.list(sseArguments)
	for i := named.general; i < len(general); i++ {
		general[i] = s.takeFrom(argumentRegs[i], 8)
	}
	for i := named.sse; i < len(sse); i++ {
		sse[i] = s.takeFrom(x86.XMM0+x86.Reg(i), 16)
	}
	s.own.savedRegs = s.out.NewSlot(int64(savedBytes), 16)
	for i, p := range general {
		s.storeLeaf(s.own.savedRegs.Plus(int32(8*i)), p, pointerLeaf[0], 0)
	}
	for i, p := range sse {
		s.storeLeaf(s.own.savedRegs.Plus(int32(savedGeneralBytes+16*i)), p, wholeVector, 0)
	}
}

func (s *selector) startsVarargs() bool {
	for _, b := range s.order {
		for v := range s.f.Insts(b) {
			if s.f.Intrinsic(v) == ir.VAStart {
				return true
			}
		}
	}
	return false
}

func (s *selector) vaStart(list x86.Operand) {
	named := s.own.named
	if s.own.savedRegs.Kind == x86.None {
		unsupported("va_start in a function without varargs")
	}
	s.storeValue(list.Plus(vaGeneralOffset), s.intConstant(ir.I32, int64(8*named.general)), 0)
	s.storeValue(list.Plus(vaSSEOffset), s.intConstant(ir.I32, int64(savedGeneralBytes+16*named.sse)), 0)
	s.storeLeaf(list.Plus(vaOverflowArea), addressOf(s.out.Incoming(named.stack)), pointerLeaf[0], 0)
	s.storeLeaf(list.Plus(vaSaveArea), addressOf(s.own.savedRegs), pointerLeaf[0], 0)
}

func (s *selector) vaArg(v ir.Value) {
	leaves, list := s.shapes.of(s.f.Type(v)).leaves, s.memoryAt(s.part(s.f.Arg(v, 0)))
	if len(leaves) != 1 || leaves[0].kind > floatLeaf {
		unsupported("va_arg of more than a register")
	}
	counter, step, limit := list.Plus(vaGeneralOffset), 8, savedGeneralBytes
	if leaves[0].kind == floatLeaf {
		counter, step, limit = list.Plus(vaSSEOffset), 16, savedBytes
	}
	address, inRegs, done := s.newRegs(pointerLeaf), s.out.NewLabel(), s.out.NewLabel()
	offset := s.loadLeaf(counter, leaf{size: 4}, 0)
	s.setFlags(x86.Cmp, 4, offset, immediate(int64(limit)))
	s.leaveIf(x86.Below, inRegs)

	next := s.loadLeaf(list.Plus(vaOverflowArea), pointerLeaf[0], 0)
	s.storeLeaf(list.Plus(vaOverflowArea), s.offsetBy(next, 8), pointerLeaf[0], 0)
	s.copyNow(address[0].Base, next, 8)
	s.out.Jump(done)

	s.out.Start(inRegs)
	s.storeLeaf(counter, s.alu(x86.Add, 4, offset, immediate(int64(step))), leaf{size: 4}, 0)
	s.copyNow(address[0].Base, s.alu(x86.Add, 8, offset, s.loadLeaf(list.Plus(vaSaveArea), pointerLeaf[0], 0)), 8)
	s.startNext(done)
	s.bind(v, s.loadLeaves(s.memoryAt(address[0]), leaves, 0))
}

var wholeVector = leaf{size: 16, kind: vectorLeaf}

func (s *selector) xmm(p part, size uint8) x86.Reg { return s.reg(mach.SSE, p, size) }
