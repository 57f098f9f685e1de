package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A pendingEdge is a block, yet to be emitted, that holds the phi moves of one edge.
type pendingEdge struct {
	label mach.Label
	edge  ir.Edge
}

func (s *selector) terminator(v ir.Value) {
	f := s.f
	succs := f.Succs(s.block)
	switch f.Op(v) {
	case ir.OpRet:
		s.ret(v)
	case ir.OpBr:
		s.jump(succs[0])
	case ir.OpCondBr:
		s.condBr(f.Arg(v, 0), succs)
	case ir.OpSwitch:
		s.switchInst(v)
	case ir.OpIndirectBr:
		s.indirectBr(v)
	case ir.OpInvoke:
		s.call(v)
		s.jump(succs[0])
	case ir.OpResume:
		s.libraryCall("_Unwind_Resume", ir.Void, value{ir.Ptr, s.partsOf(f.Arg(v, 0))[:1]})
	case ir.OpUnreachable:
	case ir.OpCallBr:
		unsupported(inlineAssembly)
	default:
		unsupported("funclet exception handling")
	}
	for _, pending := range s.edges {
		s.out.Start(pending.label)
		s.jump(pending.edge)
	}
	s.edges = s.edges[:0]
}

func (s *selector) jump(e ir.Edge) {
	s.sendPhis(e)
	s.out.Jump(s.blocks[e.Block].label)
}

// edgeLabel returns where to branch to, from a block with several successors.
func (s *selector) edgeLabel(e ir.Edge) mach.Label {
	to := &s.blocks[e.Block]
	if !to.hasPhis {
		return to.label
	}
	if to.edgeFrom != s.block {
		to.edgeFrom, to.edge = s.block, s.out.NewLabel()
		s.edges = append(s.edges, pendingEdge{to.edge, e})
	}
	return to.edge
}

func (s *selector) condBr(cond ir.Value, succs []ir.Edge) {
	if !s.values[cond].fused && s.part(cond).isImm() {
		s.jump(succs[1-s.part(cond).Value()&1])
		return
	}
	for _, e := range succs {
		// The phis of a block that is yet to come are not live here, so they can be set early.
		if to := &s.blocks[e.Block]; to.hasPhis && !to.started && s.sendsOneConstant(e) {
			s.sendPhis(e)
			to.edgeFrom, to.edge = s.block, to.label
		}
	}
	s.branchOn(cond, s.edgeLabel(succs[0]), s.edgeLabel(succs[1]))
}

func (s *selector) sendsOneConstant(e ir.Edge) bool {
	f := s.f
	phi := f.First(e.Block)
	op := f.Op(f.Arg(phi, int(e.Index)))
	return f.Op(f.Next(phi)) != ir.OpPhi && op.IsConst() && op != ir.OpConst && !f.Type(phi).IsAggregate()
}

func (s *selector) branchOn(cond ir.Value, ifTrue, ifFalse mach.Label) {
	f := s.f
	if !s.values[cond].fused {
		s.out.Branch(s.condition(cond), ifTrue, ifFalse)
		return
	}
	switch op, x, y := s.connective(cond); {
	case op == ir.OpFreeze:
		s.branchOn(x, ifTrue, ifFalse)
	case op == ir.OpXor:
		s.branchOn(x, ifFalse, ifTrue)
	case op != 0:
		second := s.out.NewLabel()
		if op == ir.OpAnd {
			s.branchOn(x, second, ifFalse)
		} else {
			s.branchOn(x, ifTrue, second)
		}
		s.out.Start(second)
		s.branchOn(y, ifTrue, ifFalse)
	case (f.Pred(cond) == ir.FOEQ || f.Pred(cond) == ir.FUNE) && f.Type(f.Arg(cond, 0)) != ir.FP128:
		if f.Pred(cond) == ir.FUNE {
			ifTrue, ifFalse = ifFalse, ifTrue
		}
		s.orderFloats(s.value(f.Arg(cond, 0)), s.value(f.Arg(cond, 1)))
		s.leaveIf(x86.NotEqual, ifFalse)
		s.out.Branch(x86.Parity, ifFalse, ifTrue)
	default:
		s.out.Branch(s.comparison(cond), ifTrue, ifFalse)
	}
}

func (s *selector) indirectBr(v ir.Value) {
	for _, e := range s.f.Succs(s.block) {
		if to := &s.blocks[e.Block]; to.edgeFrom != s.block {
			to.edgeFrom = s.block
			s.sendPhis(e)
			s.out.MayEnter(to.label)
		}
	}
	s.emit(x86.Inst{Op: x86.Jump, Size: 8, RM: s.gprOrMemory(s.part(s.f.Arg(v, 0)), 8)})
}

// phiInbox returns the registers that edges leave the value of a phi in.
// Until its block starts, they are what the phi is bound to.
func (s *selector) phiInbox(phi ir.Value) []part {
	leaves := s.shapes.of(s.f.Type(phi)).held()
	if s.values[phi].start == 0 {
		regs := s.newRegs(leaves)
		if s.f.Type(phi) == ir.I1 {
			regs[0].zeroTo = 8
		}
		s.parts = append(s.parts, regs...)
		s.bind(phi, regs)
	}
	start := int(s.values[phi].start)
	return s.parts[start-len(leaves) : start]
}

func (s *selector) sendPhis(e ir.Edge) {
	f, mark := s.f, len(s.copies)
	if !s.blocks[e.Block].hasPhis {
		return
	}
	for phi := f.First(e.Block); f.Op(phi) == ir.OpPhi; phi = f.Next(phi) {
		if !f.IsUsed(phi) {
			continue
		}
		x := s.value(f.Arg(phi, int(e.Index)))
		parts, inbox := s.movable(x), s.phiInbox(phi)
		for i, l := range s.shapes.of(x.t).held() {
			p := parts[i]
			if x.t == ir.I1 {
				p = s.zeroExtend(p, 1, 8)
			}
			s.queueCopy(inbox[i].Base, p, l.regSize())
		}
	}
	s.flushCopies(mark)
}

// receivePhis takes values out of their inboxes where they cannot stay there:
// when an inbox is set on paths that do not come here, or only points to
// memory that the next iteration will overwrite.
func (s *selector) receivePhis(b ir.Block) {
	f, inMemory := s.f, 0
	for phi := range f.Phis(b) {
		if !f.IsUsed(phi) {
			continue
		}
		inbox, sh := s.phiInbox(phi), s.shapes.of(f.Type(phi))
		switch {
		case sh.inMemory:
			inMemory++
			s.partsOf(phi)[0] = s.duplicate(f.Type(phi), inbox[0])
		case s.blocks[b].byAddress:
			regs := s.newRegs(sh.leaves)
			s.assign(regs, inbox, sh.leaves)
			copy(s.partsOf(phi), regs)
		}
	}
	if inMemory < 2 {
		return
	}
	// One phi may receive another's old value, so the slots just written must not be those that are sent.
	for phi := range f.Phis(b) {
		if f.IsUsed(phi) && s.shapes.of(f.Type(phi)).inMemory {
			s.partsOf(phi)[0] = s.duplicate(f.Type(phi), s.part(phi))
		}
	}
}
