package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A function here that returns a condition leaves it in the flags. Only moves
// may come between that and its use.

var intConds = [...]x86.Cond{
	ir.EQ: x86.Equal, ir.NE: x86.NotEqual,
	ir.UGT: x86.Above, ir.UGE: x86.AboveEqual, ir.ULT: x86.Below, ir.ULE: x86.BelowEqual,
	ir.SGT: x86.Greater, ir.SGE: x86.GreaterEqual, ir.SLT: x86.Less, ir.SLE: x86.LessEqual,
}

// maxFusedDepth bounds the tree of and, or and not that becomes branches.
const maxFusedDepth = 4

// isFused decides whether the users of the i1 v will compute it in the flags themselves.
func (s *selector) isFused(v ir.Value) bool {
	f := s.f
	fused := s.feedsBranch(v, maxFusedDepth)
	if op := f.Op(v); op == ir.OpICmp || op == ir.OpFCmp {
		fused = fused || s.onlyChooses(v)
	} else {
		fused = fused && s.isConnective(v)
	}
	s.values[v].fused = fused
	return fused
}

func (s *selector) feedsBranch(v ir.Value, depth int) bool {
	f := s.f
	for ; depth > 0 && f.HasOneUse(v); depth-- {
		if v = f.FirstUser(v); f.BlockOf(v) != s.block {
			return false
		}
		if f.Op(v) == ir.OpCondBr {
			return true
		}
		if !s.isConnective(v) {
			return false
		}
	}
	return false
}

// onlyChooses reports whether v is nothing but the condition of selects and a branch in its block.
func (s *selector) onlyChooses(v ir.Value) bool {
	f := s.f
	for user := range f.Users(v) {
		isCondition := f.Op(user) == ir.OpSelect && f.Arg(user, 1) != v && f.Arg(user, 2) != v && f.Type(user) != ir.I1
		if f.BlockOf(user) != s.block || !isCondition && f.Op(user) != ir.OpCondBr {
			return false
		}
	}
	return true
}

func (s *selector) isConnective(v ir.Value) bool {
	op, _, _ := s.connective(v)
	return op != 0
}

// connective reads an i1 as x and y, x or y, not x (OpXor), or x itself (OpFreeze).
func (s *selector) connective(v ir.Value) (op ir.Op, x, y ir.Value) {
	f := s.f
	if f.Type(v) != ir.I1 {
		return 0, 0, 0
	}
	switch op, args := f.Op(v), f.Args(v); {
	case op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor && f.IsInt(args[1], 1):
		return op, args[0], args[1]
	case op == ir.OpSelect && f.IsInt(args[2], 0):
		return ir.OpAnd, args[0], args[1]
	case op == ir.OpSelect && f.IsInt(args[1], 1):
		return ir.OpOr, args[0], args[2]
	case f.Intrinsic(v) == ir.Expect:
		return ir.OpFreeze, args[0], 0
	}
	return 0, 0, 0
}

// condition evaluates an i1 that is not a fused connective.
func (s *selector) condition(v ir.Value) x86.Cond {
	if s.values[v].fused {
		return s.comparison(v)
	}
	return s.testBool(s.part(v))
}

func (s *selector) testBool(p part) x86.Cond {
	if p.zeroTo < 8 {
		return s.testBits(p, immediate(1), 1)
	}
	s.emit(x86.Inst{Op: x86.Cmp, Size: 1, Flags: x86.HasImm, RM: s.gprOrMemory(p, 1)})
	return x86.NotEqual
}

// testBits is true if x and y have a bit in common.
func (s *selector) testBits(x, y part, size uint8) x86.Cond {
	if n := y.Value(); y.isImm() && 0 <= n && n <= 0xff {
		size = 1
	} else if y.isImm() && 0 <= n && n <= 0xffffffff {
		size = min(size, 4)
	}
	s.setFlags(x86.Test, size, x, y)
	return x86.NotEqual
}

func (s *selector) setFlags(op x86.Op, size uint8, x, y part) {
	if y.isImm() && (size < 8 || y.isImm32()) {
		s.emit(x86.Inst{Op: op, Size: size, Flags: x86.HasImm, RM: s.gprOrMemory(x, size), Imm: y.Disp})
	} else {
		s.emit(x86.Inst{Op: op, Size: size, Src: s.gpr(x, size), RM: s.gprOrMemory(y, size)})
	}
}

// comparison evaluates an icmp or fcmp of scalars.
func (s *selector) comparison(v ir.Value) x86.Cond {
	f := s.f
	pred, x, y := f.Pred(v), f.Arg(v, 0), f.Arg(v, 1)
	if t := f.Type(x); pred.IsEquality() && f.Op(x) == ir.OpAnd && f.IsInt(y, 0) && f.HasOneUse(x) && isExact(t.Bits()) {
		s.testBits(s.part(f.Arg(x, 0)), s.part(f.Arg(x, 1)), uint8(t.Bits()/8))
		return intConds[pred]
	}
	return s.compare(pred, s.value(x), s.value(y))
}

func (s *selector) compare(pred ir.Pred, x, y value) x86.Cond {
	switch {
	case !pred.IsInt():
		return s.compareFloats(pred, x, y)
	case len(x.parts) > 1:
		return s.wideCompare(pred, x, y)
	}
	a, b, width := x.one(), y.one(), x.bits()
	if a.isImm() {
		a, b, pred = b, a, pred.Swapped()
	}
	if !isExact(width) {
		to := 8 * int(sizeFor(width))
		if width < 8 {
			to = 8
		}
		a, b, width = s.extend(a, width, to, pred.IsSigned()), s.extend(b, width, to, pred.IsSigned()), to
	}
	// A comparison with zero is shorter.
	switch {
	case pred == ir.SGT && b.isInt(-1):
		pred, b = ir.SGE, immediate(0)
	case pred == ir.SLT && b.isInt(1):
		pred, b = ir.SLE, immediate(0)
	}
	s.setFlags(x86.Cmp, uint8(width/8), a, b)
	return intConds[pred]
}

func (s *selector) setIf(c x86.Cond) part {
	return s.def(mach.General, x86.Inst{Op: x86.Set, Size: 1, Cond: c}).zeroedTo(8)
}

// holds returns a comparison as an i1.
func (s *selector) holds(pred ir.Pred, x, y value) value {
	return s.scalar(ir.I1, s.setIf(s.compare(pred, x, y)))
}

func (s *selector) selectInst(v ir.Value) {
	f := s.f
	cond := f.Arg(v, 0)
	if !f.IsUsed(v) || f.Type(v) == ir.I1 && s.isFused(v) {
		return
	}
	if f.Type(cond).IsVector() {
		s.selectLanes(v)
		return
	}
	if op, x, y := s.connective(v); op != 0 {
		s.bind(v, s.binary(op, s.value(x), s.value(y)).parts)
		return
	}
	x, y := s.value(f.Arg(v, 1)), s.value(f.Arg(v, 2))
	x.parts, y.parts = s.movable(x), s.movable(y)
	s.bind(v, s.choose(s.condition(cond), x, y).parts)
}

// choose returns x if c holds, and otherwise y.
func (s *selector) choose(c x86.Cond, x, y value) value {
	leaves := s.shapes.of(x.t).held()
	for _, l := range leaves {
		if l.class() == mach.SSE {
			return s.chooseByBranch(c, x, y)
		}
	}
	parts := s.list(len(leaves))
	for i, l := range leaves {
		a, b, size := x.parts[i], y.parts[i], max(l.regSize(), 4)
		if parts[i] = a; a != b {
			parts[i] = s.def(mach.General, x86.Inst{Op: x86.Cmov, Size: size, Cond: c, Src: s.gpr(b, size), RM: s.gprOrMemory(a, size)})
			parts[i] = fresh(parts[i], int(l.bits))
		}
	}
	return value{x.t, parts}
}

func (s *selector) chooseByBranch(c x86.Cond, x, y value) value {
	leaves := s.shapes.of(x.t).held()
	result, done := s.newRegs(leaves), s.out.NewLabel()
	s.assign(result, x.parts, leaves)
	s.leaveIf(c, done)
	s.assign(result, y.parts, leaves)
	s.startNext(done)
	return value{x.t, result}
}

func (s *selector) newRegs(leaves []leaf) []part {
	parts := s.list(len(leaves))
	for i, l := range leaves {
		parts[i] = inReg(s.out.NewReg(l.class()))
	}
	return parts
}

// assign sets registers that have more than one definition.
func (s *selector) assign(regs, from []part, leaves []leaf) {
	mark := len(s.copies)
	for i, l := range leaves {
		s.queueCopy(regs[i].Base, from[i], l.regSize())
	}
	s.flushCopies(mark)
}
