package interp

import (
	"github.com/optbench/optbench/ir"
)

// An action is how the machine carries an instruction out.
type action uint8

const (
	doUnsupported action = iota
	doBinary             // these five on single cells
	doCompare
	doCast
	doSelect
	doGEP
	doLanes // any pure instruction, on any type
	doMove
	doInsert
	doAlloca
	doLoad
	doStore
	doOrdered
	doLifetime
	doCheck
	doGuard
	doCall
	doLandingPad
	doJump
	doBranch
	doSwitch
	doIndirect
	doReturn
	doResume
	doUnreachable
)

const noSlot = -1

// An inst is an instruction with its operands resolved to registers.
type inst struct {
	action    action
	op        ir.Op
	pred      ir.Pred
	width, to uint8 // of the first operand's first cell, and of the result's
	alignLog  uint8
	flags     ir.Flags
	dst       int32
	a, b, c   int32
	cells     int32 // of the result
	list      span  // of steps, cases or calls
	edges     int32 // where its successors start
	site      int32 // see [findings.sites]
	goal      int32 // the first of its own; 0 in a replay that does not aim
	value     ir.Value
	size      uint64
	shape     *shape
	note      *annotation
}

func (in *inst) align() uint64 { return 1 << in.alignLog }

type edge struct {
	target int32 // a Block while compiling, then an index into code
	goal   int32
	phis   int32
	moves  span
}

type move struct {
	to, from, cells int32
	relaxed         ir.Value // the phi, if it has fast-math flags
}

type switchCase struct {
	value uint64
	succ  int32
}

type undefSlot struct {
	slot  int32
	width uint8
}

// A program is a function that is ready to run.
type program struct {
	f          *ir.Func
	unit       *unit
	code       []inst
	regs       []cell // with the constants in place
	edges      []edge
	moves      []move
	steps      []indexStep
	cases      []switchCase
	calls      []callSite
	args       []argument
	undefs     []undefSlot
	slots      []int32 // by Value, plus one
	starts     []int32 // by Block
	goalStarts []int32 // of the instructions of each block in order, and then their end

	blockGoals span // one for each block, in order
	flushes    bool // subnormal numbers may become zero
	active     int  // frames that are running it
	supported  bool // by the instruction being compiled
}
