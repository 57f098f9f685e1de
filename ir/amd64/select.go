package amd64

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A selector chooses machine instructions for one function at a time.
type selector struct {
	f   *ir.Func
	m   *ir.Module
	out mach.Func

	shapes shapes
	values []binding // by value
	parts  []part    // what the bindings point into
	arena  []part    // lists that last for one instruction

	blocks  []blockState // by block
	order   []ir.Block
	work    []ir.Block
	block   ir.Block
	edges   []pendingEdge
	copies  []copyTo
	cases   []caseRange
	symbols []symbol
	pool    []byte // read-only data: constants and jump tables
	tables  []jumpTable
	targets []mach.Label // of all the jump tables

	own        ownFrame
	exceptions exceptions
}

type blockState struct {
	label     mach.Label
	edge      mach.Label // the way in from edgeFrom
	edgeFrom  ir.Block
	reached   bool
	passed    bool // its turn came before anything reached it
	started   bool
	hasPhis   bool
	byAddress bool // its edges cannot hold code
}

func (s *selector) run(f *ir.Func) {
	s.reset(f)
	s.orderBlocks()
	var lastReturn ir.Block
	for _, b := range s.order {
		state := &s.blocks[b]
		state.label, state.hasPhis = s.out.NewLabel(), f.Op(f.First(b)) == ir.OpPhi
		state.byAddress = state.hasPhis && (f.AddressTaken(b) || f.IsPadBlock(b))
		if f.Op(f.Last(b)) == ir.OpRet {
			lastReturn = b
		}
	}
	for i, b := range s.order {
		s.block, s.blocks[b].started = b, true
		s.out.Start(s.blocks[b].label)
		if i == 0 {
			s.receiveParams()
		}
		s.selectBlock(b)
		if b == lastReturn && s.out.Exit != 0 {
			s.out.Start(s.out.Exit)
			s.emit(x86.Inst{Op: x86.Ret})
		}
	}
}

func (s *selector) reset(f *ir.Func) {
	if s.m != f.Module {
		checkTarget(f.Module)
		s.shapes.reset(f.Module)
	}
	s.f, s.m = f, f.Module
	if f.Attrs().Has(ir.Naked) {
		unsupported("naked function")
	}
	s.out.Reset()
	s.out.NoRedZone = f.Attrs().Lists("noredzone")
	s.values, s.blocks = reuse.Zeroed(s.values, f.NumValues()), reuse.Zeroed(s.blocks, f.NumBlocks())
	s.parts, s.symbols = reuse.Zeroed(s.parts, 1), reuse.Zeroed(s.symbols, 1)
	s.arena, s.edges, s.copies = s.arena[:0], s.edges[:0], s.copies[:0]
	s.pool, s.tables, s.targets = s.pool[:0], s.tables[:0], s.targets[:0]
	s.own = ownFrame{}
	s.exceptions.reset()
}

// orderBlocks keeps the written order, except that a block waits until one of
// its predecessors has been placed. So each comes after its dominators, and
// unreachable ones are left out.
func (s *selector) orderBlocks() {
	f := s.f
	s.order = s.order[:0]
	s.blocks[f.Entry()].reached = true
	for next := range f.Blocks() {
		if !s.blocks[next].reached {
			s.blocks[next].passed = true
			continue
		}
		for s.work = append(s.work[:0], next); len(s.work) > 0; {
			b := s.work[len(s.work)-1]
			s.work, s.order = s.work[:len(s.work)-1], append(s.order, b)
			for _, e := range f.Succs(b) {
				if succ := &s.blocks[e.Block]; !succ.reached {
					if succ.reached = true; succ.passed {
						s.work = append(s.work, e.Block)
					}
				}
			}
		}
	}
}

func (s *selector) selectBlock(b ir.Block) {
	f := s.f
	first := f.FirstNonPhi(b)
	if f.Op(first) == ir.OpLandingPad {
		s.landingPad(first)
		first = f.Next(first)
	}
	if s.blocks[b].hasPhis {
		s.receivePhis(b)
	}
	for v := first; v != 0; v = f.Next(v) {
		s.arena = s.arena[:0]
		if f.Op(v) == ir.OpCall && s.tailCall(v) {
			return
		}
		s.inst(v)
	}
}

func (s *selector) inst(v ir.Value) {
	f := s.f
	switch op := f.Op(v); op {
	case ir.OpLoad:
		s.load(v)
	case ir.OpStore:
		s.store(v)
	case ir.OpGEP:
		s.gep(v)
	case ir.OpAlloca:
		s.alloca(v)
	case ir.OpCall:
		s.call(v)
	case ir.OpExtractValue:
		s.extractValue(v)
	case ir.OpInsertValue:
		s.insertValue(v)
	case ir.OpFreeze:
		s.freeze(v)
	case ir.OpSelect:
		s.selectInst(v)
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		s.rearrange(v)
	case ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW:
		s.atomic(v)
	case ir.OpVAArg:
		s.vaArg(v)
	default:
		switch {
		case op.IsTerminator():
			s.terminator(v)
		case op.IsRuntime():
			unsupported("runtime operation that was not lowered")
		case op.IsPad():
			unsupported("funclet exception handling")
		case f.IsUsed(v):
			s.arithmetic(v)
		}
	}
}

// arithmetic selects a binary operation, cast, comparison or negation.
func (s *selector) arithmetic(v ir.Value) {
	f := s.f
	op, t := f.Op(v), f.Type(v)
	switch {
	case op == ir.OpBitcast:
		s.bind(v, s.bitcast(s.value(f.Arg(v, 0)), t).parts)
	case t.IsVector():
		s.vectorArithmetic(v)
	case t == ir.I1 && s.isFused(v):
	case op == ir.OpICmp || op == ir.OpFCmp:
		s.bindOne(v, s.setIf(s.comparison(v)))
	case op == ir.OpAdd && t == ir.I64 && s.addScaled(v):
	default:
		var y value
		if op.IsBinary() {
			y = s.value(f.Arg(v, 1))
		}
		s.bind(v, s.apply(v, t, s.value(f.Arg(v, 0)), y).parts)
	}
}

// apply does the arithmetic of v on scalars, which may be lanes of its operands.
func (s *selector) apply(v ir.Value, t ir.Type, x, y value) value {
	switch op := s.f.Op(v); {
	case op == ir.OpSDiv && s.f.Has(v, ir.Exact):
		return s.divideExactly(x, y)
	case op.IsBinary():
		return s.binary(op, x, y)
	case op.IsCast():
		return s.convert(op, x, t)
	case op == ir.OpFNeg:
		return s.negateFloat(x)
	}
	return s.holds(s.f.Pred(v), x, y)
}
