package ir

import "strings"

// The operations of managed languages. In text each is a call of a declared
// @rt function; docs/ir.md gives their meaning.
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
	OpUnchecked                           // void ()

	OpInstance // ptr (ptr class)
	OpTuple    // ptr (ptr items...)
	OpConcat   // ptr (ptr s, ptr t)
	OpAppend   // ptr (ptr s, ptr t)
	OpTempNew  // ptr (ptr type, i64 size)
	OpTempBox  // ptr (ptr type, T value)
	OpItem     // ptr (ptr tuple, i64 index)

	OpTypeOf   // ptr (ptr object)
	OpIsA      // i1 (ptr x, ptr class, i32 mode)
	OpRefine   // T (T x, ptr class, i32 mode)
	OpUse      // void (T x)
	OpConvert  // ptr (ptr x)
	OpBridge   // ptr (ptr x, i64 bits)
	OpUnbridge // ptr (ptr bridged)
	OpKeyPath  // ptr (ptr root, ptr path)

	OpEnumMake    // E (i32 case, [T payload])
	OpEnumCase    // i32 (E)
	OpEnumPayload // T (E, i32 case)

	OpRetain  // void (ptr)
	OpRelease // void (ptr)
	OpUnique  // i1 (ptr)
	OpDepend  // ptr (ptr value, ptr base)

	OpGuard      // T (T value, i1 ok, i32 kind)
	OpGuardType  // ptr (ptr x, ptr class, i32 mode)
	OpGuardShape // ptr (ptr record, ptr shape)
	OpInt32Add   // i32 (i32 x, i32 y, i32 checks)
	OpInt32Sub   // i32 (i32 x, i32 y, i32 checks)
	OpInt32Mul   // i32 (i32 x, i32 y, i32 checks)
	OpInt32From  // i32 (double x, i32 checks)
	OpDeopt      // void ()

	OpTruncate    // i32 (double or i32)
	OpDynamic     // ptr or i1 (ptr operands...): see [Func.Operator]
	OpTransition  // void (ptr record, ptr shape)
	OpFailed      // i1 (i64)
	OpInlineEnter // void (ptr code)
	OpInlineLeave // void ()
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
	FailUnbound                     // a variable has no value
	FailError                       // a call reported an error
)

// A Mode says which values a class test accepts. The zero Mode takes any instance.
type Mode int32

// The parts of a mode.
const (
	ExactClass Mode = 1 << iota // no subclass
	OrNull
)

// Int32Checks are what an rt.int32 operation guards against.
type Int32Checks int32

// The checks.
const (
	CheckOverflow Int32Checks = 1 << iota
	CheckNegativeZero
)

// A GuardKind says what an [OpGuard] bets on.
type GuardKind int32

// The kinds of guard.
const (
	GuardOther GuardKind = iota
	GuardIdentity
	GuardArrayKind
	GuardWrite
	GuardImplicitCall
	GuardInvalidation
)

// Symbols of the runtime that more than one part of optbench has to know.
const (
	FailSymbol  = "runtime$fail"  // void (i32 reason), which does not return
	AllocSymbol = "runtime$alloc" // ptr (ptr type, i64 size)
	ErrorSymbol = "runtime$error" // the variable that [OpFailed] reads

	MakeDelegateSymbol        = "runtime$makeDelegate"        // ptr (ptr code, ptr target)
	MakeStaticDelegateSymbol  = "runtime$makeStaticDelegate"  // ptr (ptr code)
	MakeVirtualDelegateSymbol = "runtime$makeVirtualDelegate" // ptr (ptr target, i32 slot)
	InvokeSymbol              = "runtime$invoke"              // T (ptr delegate, arguments...)
	CallBoundSymbol           = "runtime$callBound"           // the code of a bound delegate
	CallStaticSymbol          = "runtime$callStatic"          // the code of a static delegate
)

// ObjectAlign is the alignment in bytes of every object on the heap.
const ObjectAlign = 16

type runtimeInfo struct {
	name   string // a symbol may add a suffix, to tell overloads apart
	form   runtimeForm
	facts  Facts
	memory Memory
}

const anywhere = returns | Speculatable

// A failed check unwinds, and whatever catches that may read any memory.
// A failed guard runs code that may read the frame too.
var runtimeTable = [endRuntimeOps - firstRuntimeOp]runtimeInfo{
	OpCheck - firstRuntimeOp:       {"rt.check", "vbi", NoFree, NoMemory},
	OpCheckNil - firstRuntimeOp:    {"rt.check.nil", "vp", NoFree, NoMemory},
	OpCheckBounds - firstRuntimeOp: {"rt.check.bounds", "vi=", NoFree, NoMemory},
	OpNew - firstRuntimeOp:         {"rt.new", "ppi", returns, hiddenMemory},
	OpBox - firstRuntimeOp:         {"rt.box", "ppx", returns, hiddenMemory},
	OpUnbox - firstRuntimeOp:       {"rt.unbox", "xp", returns, NoMemory},
	OpIfaceMake - firstRuntimeOp:   {"rt.iface.make", "spp", anywhere, NoMemory},
	OpIfaceTable - firstRuntimeOp:  {"rt.iface.table", "ps", anywhere, NoMemory},
	OpIfaceData - firstRuntimeOp:   {"rt.iface.data", "ps", anywhere, NoMemory},
	OpIfaceType - firstRuntimeOp:   {"rt.iface.type", "ps", returns, NoMemory},
	OpIfaceMethod - firstRuntimeOp: {"rt.iface.method", "psi", returns, NoMemory},
	OpClosureMake - firstRuntimeOp: {"rt.closure.make", "ppx*", returns, hiddenMemory},
	OpClosureCode - firstRuntimeOp: {"rt.closure.code", "pp", returns, NoMemory},
	OpUnchecked - firstRuntimeOp:   {"rt.unchecked", "v", returns, NoMemory},

	OpInstance - firstRuntimeOp: {"rt.instance", "pp", returns, hiddenMemory},
	OpTuple - firstRuntimeOp:    {"rt.tuple", "pp*", returns, hiddenMemory},
	OpConcat - firstRuntimeOp:   {"rt.concat", "ppp", returns, hiddenMemory},
	OpAppend - firstRuntimeOp:   {"rt.append", "ppp", returns, hiddenMemory},
	OpTempNew - firstRuntimeOp:  {"rt.temp.new", "ppk", returns, hiddenMemory},
	OpTempBox - firstRuntimeOp:  {"rt.temp.box", "ppx", returns, hiddenMemory},
	OpItem - firstRuntimeOp:     {"rt.item", "ppi", returns, NoMemory},

	OpTypeOf - firstRuntimeOp:   {"rt.type", "pp", returns, NoMemory},
	OpIsA - firstRuntimeOp:      {"rt.isa", "bppk", returns, NoMemory},
	OpRefine - firstRuntimeOp:   {"rt.refine", "pppk|sspk", returns, NoMemory},
	OpUse - firstRuntimeOp:      {"rt.use", "vx", returns, NoMemory},
	OpConvert - firstRuntimeOp:  {"rt.convert", "pp", anywhere, NoMemory},
	OpBridge - firstRuntimeOp:   {"rt.bridge", "ppi", anywhere, NoMemory},
	OpUnbridge - firstRuntimeOp: {"rt.unbridge", "pp", anywhere, NoMemory},
	OpKeyPath - firstRuntimeOp:  {"rt.keypath", "ppp", returns, AnyRead},

	OpEnumMake - firstRuntimeOp:    {"rt.enum.make", "ek|ekx", anywhere, NoMemory},
	OpEnumCase - firstRuntimeOp:    {"rt.enum.case", "we", anywhere, NoMemory},
	OpEnumPayload - firstRuntimeOp: {"rt.enum.payload", "xek", returns, NoMemory},

	OpRetain - firstRuntimeOp:  {"rt.retain", "vp", returns, hiddenMemory},
	OpRelease - firstRuntimeOp: {"rt.release", "vp", 0, AnyMemory},
	OpUnique - firstRuntimeOp:  {"rt.unique", "bp", returns, ReadsHidden},
	OpDepend - firstRuntimeOp:  {"rt.depend", "ppp", returns, NoMemory},

	OpGuard - firstRuntimeOp:      {"rt.guard", "=xbk", NoFree, AnyRead},
	OpGuardType - firstRuntimeOp:  {"rt.guard.type", "pppk", NoFree, AnyRead},
	OpGuardShape - firstRuntimeOp: {"rt.guard.shape", "ppp", NoFree, AnyRead},
	OpInt32Add - firstRuntimeOp:   {"rt.int32.add", "wwwk", NoFree, AnyRead},
	OpInt32Sub - firstRuntimeOp:   {"rt.int32.sub", "wwwk", NoFree, AnyRead},
	OpInt32Mul - firstRuntimeOp:   {"rt.int32.mul", "wwwk", NoFree, AnyRead},
	OpInt32From - firstRuntimeOp:  {"rt.int32.from", "wdk", NoFree, AnyRead},
	OpDeopt - firstRuntimeOp:      {"rt.deopt", "v", NoFree | NoReturn, AnyRead},

	OpTruncate - firstRuntimeOp:    {"rt.truncate", "wd|ww", anywhere, NoMemory},
	OpDynamic - firstRuntimeOp:     {"rt.dynamic", "pp*|bp*", 0, AnyMemory},
	OpTransition - firstRuntimeOp:  {"rt.transition", "vpp", returns, WritesArgs},
	OpFailed - firstRuntimeOp:      {"rt.failed", "bl", returns, ReadsOther},
	OpInlineEnter - firstRuntimeOp: {"rt.inline.enter", "vp", returns, hiddenMemory},
	OpInlineLeave - firstRuntimeOp: {"rt.inline.leave", "v", returns, hiddenMemory},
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

// IsGuard reports whether op may deoptimise, and so has a frame state.
func (op Op) IsGuard() bool { return OpGuard <= op && op <= OpDeopt }

// IsAllocation reports whether op makes a new object, on the heap or in the frame, and does nothing else.
func (op Op) IsAllocation() bool {
	return op == OpNew || op == OpBox || op == OpClosureMake || OpInstance <= op && op <= OpTempBox
}

// IsTemp reports whether op makes an object in the frame.
func (op Op) IsTemp() bool { return op == OpTempNew || op == OpTempBox }

// A runtimeSet has one bit for each runtime operation.
type runtimeSet uint64

func (op Op) bit() runtimeSet {
	if op.IsRuntime() {
		return 1 << (op - firstRuntimeOp)
	}
	return 0
}

// MayHave reports, in constant time, whether f may hold one of these runtime
// operations, or with no argument any at all. It stays true when they are erased,
// so it serves only to leave a function early.
func (f *Func) MayHave(ops ...Op) bool {
	for _, op := range ops {
		if f.runtimeOps&op.bit() != 0 {
			return true
		}
	}
	return len(ops) == 0 && f.runtimeOps != 0
}

// Immediate returns the constant that ends the arguments of a runtime
// operation: its mode, kind, checks, size or case.
func (f *Func) Immediate(v Value) int64 {
	args := f.CallArgs(v)
	return int64(f.Bits(args[len(args)-1]))
}

func (f *Func) runtimePromises(v Value) Promises {
	op := f.Op(v)
	if op == OpDynamic {
		return f.Operator(v).promises()
	}
	return Promises{Facts: op.runtime().facts, Memory: op.runtime().memory}
}
