package ir

import "strings"

// An Intrinsic is an llvm.* function whose meaning is known here.
// Any other is an ordinary call, with the attributes that it is declared with.
type Intrinsic uint8

// The intrinsics. The markers come first: see [Func.IsMarker].
const (
	NotIntrinsic Intrinsic = iota
	LifetimeStart
	LifetimeEnd
	Assume
	ScopeDecl
	Memcpy
	Memmove
	Memset
	Expect
	IsConstant
	ObjectSize
	Abs
	SMin
	SMax
	UMin
	UMax
	Ctpop
	Ctlz
	Cttz
	Bswap
	BitReverse
	Fshl
	Fshr
	SAddOverflow
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow
	SAddSat
	UAddSat
	SSubSat
	USubSat
	SCmp
	UCmp
	PtrMask
	FAbs
	CopySign
	Sqrt
	Floor
	Ceil
	FTrunc
	Round
	RoundEven
	Rint
	NearbyInt
	FMA
	FMulAdd
	MinNum
	MaxNum
	Minimum
	Maximum
	IsFPClass
	FPToSISat
	FPToUISat
	ThreadLocalAddress
	TypeIDFor
	StackSave
	StackRestore
	VAStart
	VAEnd
	VACopy
	Prefetch
	Trap
)

type intrinsicInfo struct {
	name   string // without "llvm." and the suffixes for types
	form   form
	facts  Facts
	memory Memory
}

const returns = NoUnwind | WillReturn | NoFree

func arithmetic(name string, shape form) intrinsicInfo {
	return intrinsicInfo{name, shape, returns | NoSync | Speculatable, NoMemory}
}

var intrinsicTable = [...]intrinsicInfo{
	LifetimeStart:      {"lifetime.start", "vp|vip", returns | NoSync, argMemory},
	LifetimeEnd:        {"lifetime.end", "vp|vip", returns | NoSync, argMemory},
	Assume:             {"assume", "vb", returns | NoSync, hiddenMemory},
	ScopeDecl:          {"experimental.noalias.scope.decl", "vm", returns | NoSync, hiddenMemory},
	Memcpy:             {"memcpy", "vppib", returns, argMemory},
	Memmove:            {"memmove", "vppib", returns, argMemory},
	Memset:             {"memset", "vpiib", returns, WritesArgs},
	Expect:             arithmetic("expect", "=i="),
	IsConstant:         arithmetic("is.constant", "bx"),
	ObjectSize:         arithmetic("objectsize", "ipbbb"),
	Abs:                arithmetic("abs", "=ib"),
	SMin:               arithmetic("smin", "=i="),
	SMax:               arithmetic("smax", "=i="),
	UMin:               arithmetic("umin", "=i="),
	UMax:               arithmetic("umax", "=i="),
	Ctpop:              arithmetic("ctpop", "=i"),
	Ctlz:               arithmetic("ctlz", "=ib"),
	Cttz:               arithmetic("cttz", "=ib"),
	Bswap:              arithmetic("bswap", "=i"),
	BitReverse:         arithmetic("bitreverse", "=i"),
	Fshl:               arithmetic("fshl", "=i=="),
	Fshr:               arithmetic("fshr", "=i=="),
	SAddOverflow:       arithmetic("sadd.with.overflow", "si="),
	UAddOverflow:       arithmetic("uadd.with.overflow", "si="),
	SSubOverflow:       arithmetic("ssub.with.overflow", "si="),
	USubOverflow:       arithmetic("usub.with.overflow", "si="),
	SMulOverflow:       arithmetic("smul.with.overflow", "si="),
	UMulOverflow:       arithmetic("umul.with.overflow", "si="),
	SAddSat:            arithmetic("sadd.sat", "=i="),
	UAddSat:            arithmetic("uadd.sat", "=i="),
	SSubSat:            arithmetic("ssub.sat", "=i="),
	USubSat:            arithmetic("usub.sat", "=i="),
	SCmp:               arithmetic("scmp", "ii="),
	UCmp:               arithmetic("ucmp", "ii="),
	PtrMask:            arithmetic("ptrmask", "=pi"),
	FAbs:               arithmetic("fabs", "=f"),
	CopySign:           arithmetic("copysign", "=f="),
	Sqrt:               arithmetic("sqrt", "=f"),
	Floor:              arithmetic("floor", "=f"),
	Ceil:               arithmetic("ceil", "=f"),
	FTrunc:             arithmetic("trunc", "=f"),
	Round:              arithmetic("round", "=f"),
	RoundEven:          arithmetic("roundeven", "=f"),
	Rint:               arithmetic("rint", "=f"),
	NearbyInt:          arithmetic("nearbyint", "=f"),
	FMA:                arithmetic("fma", "=f=="),
	FMulAdd:            arithmetic("fmuladd", "=f=="),
	MinNum:             arithmetic("minnum", "=f="),
	MaxNum:             arithmetic("maxnum", "=f="),
	Minimum:            arithmetic("minimum", "=f="),
	Maximum:            arithmetic("maximum", "=f="),
	IsFPClass:          arithmetic("is.fpclass", "bfi"),
	FPToSISat:          arithmetic("fptosi.sat", "if"),
	FPToUISat:          arithmetic("fptoui.sat", "if"),
	ThreadLocalAddress: arithmetic("threadlocal.address", "=p"),
	TypeIDFor:          {"eh.typeid.for", "ip", returns, NoMemory},
	StackSave:          {"stacksave", "p", returns, AnyMemory},
	StackRestore:       {"stackrestore", "vp", returns, AnyMemory},
	VAStart:            {"va_start", "vp", returns, AnyMemory},
	VAEnd:              {"va_end", "vp", returns, AnyMemory},
	VACopy:             {"va_copy", "vpp", returns, AnyMemory},
	Prefetch:           {"prefetch", "vpiii", returns, argMemory | hiddenMemory},
	Trap:               {"trap", "v", NoUnwind | NoReturn, AnyMemory},
}

// String returns the intrinsic's name without the suffixes for its types.
func (id Intrinsic) String() string { return "llvm." + intrinsicTable[id].name }

func intrinsicNamed(symbol string) Intrinsic {
	name, ok := strings.CutPrefix(symbol, "llvm.")
	if !ok {
		return NotIntrinsic
	}
	for id := LifetimeStart; int(id) < len(intrinsicTable); id++ {
		if rest, ok := strings.CutPrefix(name, intrinsicTable[id].name); ok && isTypeSuffix(rest) {
			return id
		}
	}
	return NotIntrinsic
}

// isTypeSuffix tells memcpy.p0.p0.i64 from memcpy.inline.p0.p0.i64: the name
// of a type that an intrinsic takes has a digit in it.
func isTypeSuffix(rest string) bool {
	suffix, dotted := strings.CutPrefix(rest, ".")
	first, _, _ := strings.Cut(suffix, ".")
	return rest == "" || dotted && strings.ContainsAny(first, "0123456789")
}

// Intrinsic returns the intrinsic that v calls, if it is such a call.
func (f *Func) Intrinsic(v Value) Intrinsic {
	if n := &f.nodes[v]; n.op == OpCall {
		return Intrinsic(n.sub)
	}
	return NotIntrinsic
}

// IsMarker reports whether v is a lifetime, assume, scope or runtime marker.
// Those make no code, and are left out of instruction counts.
func (f *Func) IsMarker(v Value) bool {
	id := f.Intrinsic(v)
	return LifetimeStart <= id && id <= ScopeDecl || f.Op(v) == OpUse || f.Op(v) == OpUnchecked
}

// IsLifetime reports whether v starts or ends the lifetime of an alloca.
func (f *Func) IsLifetime(v Value) bool {
	id := f.Intrinsic(v)
	return id == LifetimeStart || id == LifetimeEnd
}

// LifetimeSlot returns the pointer of a lifetime marker, which had a size
// before it until LLVM 22.
func (f *Func) LifetimeSlot(marker Value) Value {
	args := f.CallArgs(marker)
	return args[len(args)-1]
}

// declareIntrinsic returns the intrinsic id with the given type. overloads
// are the scalar or vector types that its name spells out.
func (m *Module) declareIntrinsic(id Intrinsic, fnType Type, overloads ...Type) Global {
	name := id.String()
	for _, t := range overloads {
		name += "." + m.Mangle(t)
	}
	return m.Declare(name, m.InternSig(Signature{Type: fnType}))
}
