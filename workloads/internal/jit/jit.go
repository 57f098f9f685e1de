// Package jit turns profiled bytecode into the IR that a method JIT has before
// it optimises: for Python as in Cinder, and for JavaScript as in ChakraCore.
//
// It walks the bytecode once, and keeps for each register the SSA values that
// stand for it. That makes the two promises of a guard hold for any program:
//
//   - A frame state is a copy of the registers at a position of the bytecode,
//     so to deoptimise is always right.
//   - The profile only chooses which guard to emit. Code that replaces an operator
//     takes the guard's result, and leaves an rt.use of it: even if its own result
//     is unused, it relies on the operator having no other effect.
package jit

import (
	"embed"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
	"github.com/optbench/optbench/workloads/internal/script"
	"github.com/optbench/optbench/workloads/internal/target"
)

// Source is the text of this package, for the keys of cached workloads.
//
//go:embed jit.go value.go flow.go python.go javascript.go number.go object.go
var Source embed.FS

// The limits of inlining.
const (
	maxInlineDepth  = 2
	maxInlineLength = 20 // instructions of bytecode
)

// A style is how one language's JIT treats each part of a function.
type style interface {
	argument(v *value, p script.Profile)
	read(v *value)
	copy(v *value) value
	apply(o ir.Operator, operands []*value)
	truth(v *value) ir.Value
	beforeInlining()
}

// A frame translates one function, or one inlined call.
type frame struct {
	*ir.Builder // shared by all frames
	state
	style  style
	fn     *script.Function
	caller *frame
	depth  int

	position int
	live     bool           // whether control reaches position
	arrivals map[int][]edge // at later positions
	loops    map[int]loop
	returns  []edge // of an inlined call, with the result as their only register
}

// Compile adds the IR of fn to the module that its script has.
func Compile(m *target.Module, fn *script.Function) {
	sig := ir.Signature{
		Type:   m.FuncType(ir.Ptr, slices.Repeat([]ir.Type{ir.Ptr}, len(fn.Params)), false),
		Params: slices.Repeat([]ir.Attrs{m.Keywords("nonnull noundef")}, len(fn.Params)),
	}
	b := m.Begin(m.AddGlobal(ir.GlobalInfo{Name: fn.Name, Kind: ir.GlobalFunc, DSOLocal: true, Sig: m.InternSig(sig)}))
	t := newFrame(&b, fn)
	for i := range fn.Params {
		t.registers[i] = t.valueOf(b.Func.Param(i))
	}
	for i, p := range fn.Params {
		t.style.argument(&t.registers[i], p)
	}
	t.run()
	m.End(b.Func)
}

func newFrame(b *ir.Builder, fn *script.Function) *frame {
	t := &frame{Builder: b, fn: fn, live: true, arrivals: map[int][]edge{}, loops: map[int]loop{}}
	t.registers = make([]value, fn.Registers)
	if t.style = (python{t}); fn.Language == script.JavaScript {
		t.style = javaScript{t}
	}
	return t
}

func (t *frame) run() {
	for position := range t.fn.Instructions {
		t.position = position
		if t.arrive(); t.live {
			t.instruction(&t.fn.Instructions[position])
		}
	}
}

func (t *frame) site() *script.Site { return &t.fn.Sites[t.position] }

func (t *frame) instruction(in *bytecode.Instruction) {
	operands := make([]*value, len(in.Args))
	for i, arg := range in.Args {
		if arg.IsRegister() {
			operands[i] = &t.registers[arg]
		} else {
			operands[i] = new(t.constant(t.fn.Constants[arg.Index()]))
		}
		t.style.read(operands[i])
	}
	switch in.Kind {
	case bytecode.Apply:
		if t.shouldInline(t.site().Callee) {
			t.inline(t.site().Callee, operands[1:])
		} else {
			t.style.apply(in.Operator, operands)
		}
	case bytecode.Copy:
		t.registers[in.Dest] = t.style.copy(operands[0])
	case bytecode.Jump:
		t.jump(in.Targets[0])
	case bytecode.Branch:
		t.branch(t.style.truth(operands[0]), in.Targets)
	case bytecode.Return:
		t.leave(operands[0])
	}
}

// finish gives the instruction its result, and returns that. Guards that follow resume after it.
func (t *frame) finish(result value) *value {
	in := &t.fn.Instructions[t.position]
	t.position++
	if !in.Writes() {
		return &result
	}
	t.registers[in.Dest] = result
	return &t.registers[in.Dest]
}

func (t *frame) leave(result *value) {
	if t.caller == nil {
		t.Ret(t.boxed(result))
	} else {
		t.returns = append(t.returns, edge{t.Block(), state{[]value{*result}, t.bets}})
	}
	t.live = false
}

func (t *frame) shouldInline(callee *script.Function) bool {
	return callee != nil && callee != t.fn && t.depth < maxInlineDepth && len(callee.Instructions) <= maxInlineLength
}

func (t *frame) inline(callee *script.Function, args []*value) {
	t.style.beforeInlining()
	inner := newFrame(t.Builder, callee)
	inner.caller, inner.depth, inner.bets = t, t.depth+1, t.bets
	for i, arg := range args {
		inner.registers[i] = *arg
	}
	t.Runtime(ir.OpInlineEnter, ir.Void, nil, t.Func.Object(callee.Code))
	inner.run()
	if t.live = len(inner.returns) > 0; t.live {
		after := t.merge(inner.returns, 1)
		t.Runtime(ir.OpInlineLeave, ir.Void, nil)
		t.bets = after.bets
		t.finish(after.registers[0])
	}
}

// frameState lists every register, needed or not, after those of the callers.
func (t *frame) frameState() (state []ir.Value) {
	if t.caller != nil {
		state = t.caller.frameState()
	}
	registers := make([]ir.Value, len(t.registers))
	for i, v := range t.registers {
		switch {
		case v.origin == 0:
			registers[i] = t.Func.Poison(ir.Ptr)
		case t.Func.Type(v.origin) == ir.Ptr:
			registers[i] = v.boxed
		default:
			registers[i] = v.origin
		}
	}
	return t.Func.AppendFrame(state, t.Func.Object(t.fn.Code), t.position, registers...)
}

func (t *frame) i32(n int) ir.Value { return t.Func.Int(ir.I32, int64(n)) }

func (t *frame) guard(x, ok ir.Value, kind ir.GuardKind) ir.Value {
	typ := t.Func.Type(x)
	return t.Guard(ir.OpGuard, typ, []ir.Type{typ}, t.frameState(), x, ok, t.i32(int(kind)))
}

// use keeps the guard that gave x.
func (t *frame) use(x ir.Value) ir.Value {
	t.Runtime(ir.OpUse, ir.Void, []ir.Type{t.Func.Type(x)}, x)
	return x
}

func (t *frame) deoptimise() {
	t.Guard(ir.OpDeopt, ir.Void, nil, t.frameState())
	t.Unreachable()
}
