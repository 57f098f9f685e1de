package ir

import "strings"

// The operations of managed languages. In text each is a call of a declared
// @rt function; docs/runtime-operations.md gives their meaning.
const (
	OpCheck       = firstRuntimeOp + iota // void (i1 ok, i32 reason)
	OpCheckNil                            // void (ptr)
	OpCheckBounds                         // void (i64 index, i64 length)
	OpNew                                 // ptr (ptr type, i64 size)
	OpBox                                 // ptr (ptr type, T value)
	OpUnbox                               // T (ptr box)
	OpIfaceMake                           // {ptr, ptr} (ptr table, ptr data)
	OpIfaceTable                          // ptr ({ptr, ptr})
	OpIfaceData                           // ptr ({ptr, ptr})
	OpIfaceType                           // ptr ({ptr, ptr})
	OpIfaceMethod                         // ptr ({ptr, ptr}, i32 slot)
	OpClosureMake                         // ptr (ptr code, captured values...)
	OpClosureCode                         // ptr (ptr closure)
	endRuntimeOps
)

// A Failure is the reason that a check gives. A front end may add its own, from 64 up.
type Failure int32

// The failures.
const (
	FailNil      Failure = iota + 1 // of [OpCheckNil]
	FailBounds                      // of [OpCheckBounds]
	FailRange                       // the ends of a slice, or a length
	FailDivide                      // by zero
	FailShift                       // by a negative count
	FailCast                        // to a type that the value does not have
	FailOverflow                    // of checked arithmetic
)

// The functions that runtime operations call once they are lowered.
const (
	FailSymbol  = "runtime$fail"  // void (i32 reason), which does not return
	AllocSymbol = "runtime$alloc" // ptr (ptr type, i64 size)
)

// ObjectAlign is the alignment in bytes of every object on the heap.
const ObjectAlign = 16

type runtimeInfo struct {
	name   string // a symbol may add a suffix, to tell overloads apart
	form   form
	facts  Facts
	memory Memory
}

// A failed check unwinds, and whatever catches that may read any memory.
var runtimeTable = [endRuntimeOps - firstRuntimeOp]runtimeInfo{
	OpCheck - firstRuntimeOp:       {"rt.check", "vbi", NoFree, NoMemory},
	OpCheckNil - firstRuntimeOp:    {"rt.check.nil", "vp", NoFree, NoMemory},
	OpCheckBounds - firstRuntimeOp: {"rt.check.bounds", "vi=", NoFree, NoMemory},
	OpNew - firstRuntimeOp:         {"rt.new", "ppi", returns, hiddenMemory},
	OpBox - firstRuntimeOp:         {"rt.box", "ppx", returns, hiddenMemory},
	OpUnbox - firstRuntimeOp:       {"rt.unbox", "xp", returns, NoMemory},
	OpIfaceMake - firstRuntimeOp:   {"rt.iface.make", "spp", returns | Speculatable, NoMemory},
	OpIfaceTable - firstRuntimeOp:  {"rt.iface.table", "ps", returns | Speculatable, NoMemory},
	OpIfaceData - firstRuntimeOp:   {"rt.iface.data", "ps", returns | Speculatable, NoMemory},
	OpIfaceType - firstRuntimeOp:   {"rt.iface.type", "ps", returns, NoMemory},
	OpIfaceMethod - firstRuntimeOp: {"rt.iface.method", "psi", returns, NoMemory},
	OpClosureMake - firstRuntimeOp: {"rt.closure.make", "pp*", returns, hiddenMemory},
	OpClosureCode - firstRuntimeOp: {"rt.closure.code", "pp", returns, NoMemory},
}

func (op Op) runtime() *runtimeInfo { return &runtimeTable[op-firstRuntimeOp] }

// runtimeOpNamed returns the operation with the longest name that symbol extends, or 0.
func runtimeOpNamed(symbol string) Op {
	var best Op
	if !strings.HasPrefix(symbol, "rt.") {
		return 0
	}
	for op := firstRuntimeOp; op < endRuntimeOps; op++ {
		rest, ok := strings.CutPrefix(symbol, op.String())
		if ok && (rest == "" || rest[0] == '.') && (best == 0 || len(op.String()) > len(best.String())) {
			best = op
		}
	}
	return best
}

// IsCheck reports whether op fails unless its operands meet a condition.
func (op Op) IsCheck() bool { return OpCheck <= op && op <= OpCheckBounds }

// IsAllocation reports whether op makes a new object on the heap, and does nothing else.
func (op Op) IsAllocation() bool { return op == OpNew || op == OpBox || op == OpClosureMake }

// fitsRuntimeOp adds to the form of a runtime operation what letters cannot
// say: only a boxed or captured value may be a vector, or have any pointer type.
func (f *Func) fitsRuntimeOp(v Value) bool {
	m, letters := f.Module, f.Op(v).runtime().form
	fits := func(letter byte, t Type) bool {
		switch letter {
		case 'p':
			return t == Ptr
		case 's':
			return m.ElemType(t, 0) == Ptr && m.ElemType(t, 1) == Ptr
		case 'x', '*':
			return m.HasFixedSize(t)
		}
		return !t.IsVector()
	}
	for i, arg := range f.CallArgs(v) {
		if !fits(letters[min(i+1, len(letters)-1)], f.Type(arg)) {
			return false
		}
	}
	return fits(letters[0], f.Type(v))
}
