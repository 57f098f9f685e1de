package ir

import (
	"iter"
	"slices"
)

// deoptTag is the tag of the operand bundle that holds a frame state.
const deoptTag = "deopt"

// frameHead is the number of operands before a frame's registers: its code, position and count.
const frameHead = 3

// A Frame is one function's part of a frame state. Its registers are the
// operands of the guard from First on.
type Frame struct {
	Code     Value
	Position int
	First    int
	Count    int
}

// stateRange returns where the frame state lies among the operands of a call.
func (f *Func) stateRange(call Value) (start, end int, ok bool) {
	start = len(f.CallArgs(call))
	for _, b := range f.CallSignature(call).Bundles {
		if b.Tag == deoptTag {
			return start, start + b.Len, true
		}
		start += b.Len
	}
	return 0, 0, false
}

// FrameState returns the operands of a call's "deopt" bundle, under the rule of [Func.Args].
func (f *Func) FrameState(call Value) []Value {
	start, end, _ := f.stateRange(call)
	return f.Args(call)[start:end:end]
}

// HasFrameState reports whether a call has a "deopt" bundle.
func (f *Func) HasFrameState(call Value) bool {
	_, _, ok := f.stateRange(call)
	return ok
}

// InFrameState reports whether the operand u is part of a guard's frame state.
func (f *Func) InFrameState(u Use) bool {
	user, i := f.User(u), f.UseIndex(u)
	return f.Op(user).IsGuard() && i >= len(f.CallArgs(user)) && i < f.NumArgs(user)-1
}

// Frames yields the frames of a guard, outermost first.
func (f *Func) Frames(guard Value) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for at, end, _ := f.stateRange(guard); at < end; {
			frame := Frame{f.Arg(guard, at), int(f.Bits(f.Arg(guard, at+1))), at + frameHead, int(f.Bits(f.Arg(guard, at+2)))}
			if !yield(frame) {
				return
			}
			at = frame.First + frame.Count
		}
	}
}

// AppendFrame adds a frame to the operands of a frame state.
func (f *Func) AppendFrame(state []Value, code Value, position int, registers ...Value) []Value {
	return append(append(state, code, f.Int(I32, int64(position)), f.Int(I32, int64(len(registers)))), registers...)
}

// SetFrameState gives a call that has a state another, which must not be a slice from [Func.Args].
func (f *Func) SetFrameState(call Value, state []Value) {
	start, end, _ := f.stateRange(call)
	sig := *f.CallSignature(call)
	sig.Bundles = slices.Clone(sig.Bundles)
	sig.Bundles[slices.IndexFunc(sig.Bundles, func(b Bundle) bool { return b.Tag == deoptTag })].Len = len(state)
	operands := slices.Concat(f.Args(call)[:start], state, f.Args(call)[end:])
	f.SetSig(call, f.Module.InternSig(sig))
	f.SetArgs(call, operands...)
}

// frameStateRule returns what is wrong with the state of a guard, or "".
func (f *Func) frameStateRule(guard Value) string {
	state := f.FrameState(guard)
	switch {
	case len(state) == 0 || len(f.CallSignature(guard).Bundles) != 1:
		return `needs a frame state in a "deopt" bundle, and no other bundle`
	case f.ResultType() != Ptr:
		return "may deoptimise, so its function must return ptr"
	}
	isNumber := func(v Value) bool { return f.Op(v) == OpInt && f.Type(v) == I32 }
	for len(state) > 0 {
		if len(state) < frameHead || !f.IsConst(state[0]) || f.Type(state[0]) != Ptr || !isNumber(state[1]) || !isNumber(state[2]) {
			return "needs each frame to begin with three constants: a ptr to its code, an i32 position and an i32 count"
		}
		count := f.Bits(state[2])
		if state = state[frameHead:]; count > uint64(len(state)) {
			return "has a frame with fewer registers than its count"
		}
		if broken := f.registersRule(state[:count]); broken != "" {
			return broken
		}
		state = state[count:]
	}
	return ""
}

func (f *Func) registersRule(registers []Value) string {
	for i, r := range registers {
		switch f.Type(r) {
		case Ptr, I1, I32, I64, Double:
		case I16:
			if f.Op(r) != OpInt || f.Bits(r) >= uint64(i) || f.Type(registers[f.Bits(r)]) == I16 {
				return "has an i16 in its frame state that is not the number of an earlier register with a value"
			}
		default:
			return "has a register that is not ptr, i1, i32, i64 or double"
		}
	}
	return ""
}
