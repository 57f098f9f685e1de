package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
)

// A failed guard is no event. The function goes on in bytecode, with the same
// memory and world, so the two sides may deoptimise at different places or not at all.

// A frame is one activation of bytecode.
type frame struct {
	code      cell
	program   *bytecode.Program // nil if it cannot be read
	position  int
	registers []cell
}

// nothing is what a register holds that a frame state leaves out.
var nothing = cell{poison: true}

// maxCodeDepth bounds the calls of bytecode in a recording. It leaves room for a
// replay that makes real calls of what the original had inlined.
const maxCodeDepth = maxDepth / 8

// bytecodeOf returns the program of a constant Code object, or nil.
func (m *machine) bytecodeOf(code cell) *bytecode.Program {
	if !code.defined() || !code.object.isSymbol() {
		return nil
	}
	s, g := m.symbols.resolve(m.side, code.object)
	u, key := m.symbols.units[s], ir.Object{Global: g, Offset: m.offset(code)}
	program, known := u.bytecode[key]
	if !known {
		if program = new(bytecode.Program); program.Read(u.Module, key) != nil {
			program = nil
		}
		u.bytecode[key] = program
	}
	return program
}

// deoptimise resumes a frame state, and leaves the function's result in m.result.
func (m *machine) deoptimise(state []stateOperand) (unwound bool) {
	if m.deoptimised = true; m.wordSize != wordBytes {
		m.giveUp("dynamic objects need pointers of 64 bits")
	}
	frames := m.readFrames(state)
	if slices.ContainsFunc(frames, func(f frame) bool { return f.program == nil }) {
		m.leaveUnread(frames)
	}
	var result cell
	for i := len(frames) - 1; i >= 0 && !unwound; i-- {
		f := &frames[i]
		f.grow(nothing)
		if f.position >= len(f.program.Instructions) {
			m.undefined("a frame state has a position beyond its code", cell{})
		}
		if in := &f.program.Instructions[f.position]; i < len(frames)-1 {
			if in.Operator != ir.DynCall {
				m.undefined("an outer frame of a state is not at a call", cell{})
			}
			f.set(in, result)
			f.position++
		}
		result, unwound = m.resume(f)
	}
	m.result = append(m.result[:0], result)
	return unwound
}

// A stateOperand is one operand of a frame state.
type stateOperand struct {
	t ir.Type
	cell
}

const malformedState = "a frame state is malformed"

// stateOf returns the frame state of a guard, which the verifier has approved.
func stateOf(p *program, guard ir.Value) (state []stateOperand) {
	for _, v := range p.f.FrameState(guard) {
		state = append(state, stateOperand{p.f.Type(v), p.reg(v)[0]})
	}
	return state
}

func (m *machine) readFrames(state []stateOperand) (frames []frame) {
	const head = 3
	m.spend(len(state))
	for len(state) > 0 || frames == nil {
		if len(state) < head || state[0].t != ir.Ptr || state[1].t != ir.I32 || state[2].t != ir.I32 || state[2].bits > uint64(len(state)-head) {
			m.giveUp(malformedState)
		}
		code, count := state[0].cell, state[2].bits
		next := frame{code, m.bytecodeOf(code), int(state[1].bits), make([]cell, 0, count)}
		for _, operand := range state[head:][:count] {
			next.registers = append(next.registers, m.register(operand, next.registers))
		}
		frames, state = append(frames, next), state[head+count:]
	}
	return frames
}

// register returns the dynamic value that an operand of a frame state stands for.
func (m *machine) register(x stateOperand, earlier []cell) cell {
	switch {
	case x.poison:
		return nothing
	case x.t == ir.Ptr:
		m.moveToHeap(x.cell)
		return x.cell
	case x.t == ir.I1:
		return m.boolean(x.cell)
	case x.t == ir.I64:
		return m.box(ir.IntClass, x.cell)
	case x.t == ir.Double:
		return m.box(ir.FloatClass, x.cell)
	case x.t == ir.I32:
		c := floatCell(float64(int32(x.bits)), x.from)
		c.open = -min(x.open, 1)
		return m.box(ir.FloatClass, c)
	case x.t != ir.I16 || x.bits >= uint64(len(earlier)):
		m.giveUp(malformedState)
	}
	return earlier[x.bits]
}

// leaveUnread ends the run with an event that shows the state, since its code cannot be run.
func (m *machine) leaveUnread(frames []frame) {
	var values []cell
	var place uint64
	for _, f := range frames {
		values, place = append(append(values, f.code), f.registers...), scramble(place, uint64(f.position))
	}
	m.announce(event{kind: eventDeopt, detail: place, memory: ir.ReadsOther}, values...)
	m.stop(ending{})
}

// grow gives the frame every register that its code names.
func (f *frame) grow(filler cell) {
	for len(f.registers) < f.program.Registers {
		f.registers = append(f.registers, filler)
	}
}

func (f *frame) set(in *bytecode.Instruction, value cell) {
	if in.Writes() {
		f.registers[in.Dest] = value
	}
}

// resume runs bytecode until it returns. That is effort, and no instruction of the function.
func (m *machine) resume(f *frame) (result cell, unwound bool) {
	if m.resuming++; m.resuming > maxDepth || m.recording && m.resuming > maxCodeDepth {
		m.stop(ending{kind: endExhausted, reason: "it recurses too deeply"})
	}
	var args []cell
	for returned := false; !returned && !unwound; {
		in := &f.program.Instructions[f.position]
		f.position++
		m.spend(1)
		args = args[:0]
		for _, operand := range in.Args {
			args = append(args, m.operand(f, operand))
		}
		switch in.Kind {
		case bytecode.Apply:
			result, unwound = m.apply(in.Operator, args)
			f.set(in, result)
		case bytecode.Copy:
			f.set(in, args[0])
		case bytecode.Jump:
			f.position = in.Targets[0]
		case bytecode.Branch:
			result, unwound = m.truth(args[0])
			succ := m.definite(result) ^ 1
			if m.recording && !unwound { // the branches share a few goals, which a guard has no other use for
				m.noteCondition(m.at.goal+goalClass+2*int32(f.position%3), 0, result, int32(succ))
			}
			f.position = in.Targets[succ]
		case bytecode.Return:
			result, returned = args[0], true
		}
	}
	m.resuming--
	return result, unwound
}

func (m *machine) operand(f *frame, o bytecode.Operand) cell {
	if !o.IsRegister() {
		return m.field(f.code, bytecode.ConstantOffset(o), ir.Ptr)
	}
	if f.registers[o].poison {
		m.undefined("the resumed code reads "+o.String()+", which its frame state leaves out", cell{})
	}
	return f.registers[o]
}

// callObject is the operator call.
func (m *machine) callObject(args []cell) (result cell, unwound bool) {
	callee := args[0]
	if m.builtinAt(callee.bits) == ir.TypeClass && len(args) == 2 {
		return m.typeOf(args[1], wish{}), false
	}
	program := m.bytecodeOf(callee)
	if program == nil || m.classOf(callee, ir.CodeClass) != ir.CodeClass {
		return m.callRuntime(ir.DynCall, args)
	}
	f := frame{code: callee, program: program, registers: slices.Clone(args[1:])}
	f.grow(m.builtin(ir.NoneObject))
	m.spend(len(f.registers) / 8)
	return m.resume(&f)
}
