package golang

import (
	"go/types"
	"math"

	"github.com/optbench/optbench/ir"
)

// What the language guarantees, and the types of the IR cannot say, is stated
// with assumptions and attributes.

// borrowed marks a pointer that the callee only reads or writes through, during the call.
const borrowed = `nocapture "rt.plain"`

// maxElements returns how many of a type could be one object.
func (m *module) maxElements(elem types.Type) int64 {
	if size := m.layout(elem).size; size > 0 {
		return maxAllocation / size
	}
	return math.MaxInt64
}

// assumeAtMost states that 0 <= x <= limit, where limit is not negative.
func (l *function) assumeAtMost(x, limit ir.Value) {
	l.Intrinsic(ir.Assume, ir.Void, nil, l.Cmp(ir.ULE, x, limit))
}

// size returns the length or the capacity of a slice or string of type t, and states that it fits in memory.
func (l *function) size(header ir.Value, t types.Type, field int) ir.Value {
	n := l.Extract(header, field)
	if !l.f.IsConst(header) {
		l.assumeAtMost(n, l.int(l.m.maxElements(elemType(t))))
	}
	return n
}

// takingClosure returns sig with the promise that the code of every closure keeps: it only loads what it captured.
func (m *module) takingClosure(sig ir.Sig) ir.Sig {
	promising := *m.Signature(sig)
	promising.Params = []ir.Attrs{m.Keywords(borrowed + " readonly")}
	return m.InternSig(promising)
}
