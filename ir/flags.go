package ir

// Flags are the keywords that refine an instruction.
type Flags uint32

// The flags, in the order in which they are written.
const (
	Tail Flags = 1 << iota
	MustTail
	NoTail
	InBounds // implies NUSW, and the two are always set together
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	ApproxFunc
	Weak
	Volatile
	InAlloca
	SwiftError
	Cleanup // a landing pad that runs for every exception
	Unwinds // a catchswitch whose last successor is its unwind block

	// FastMath is every floating-point relaxation.
	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | ApproxFunc

	// PoisonFlags make the result poison where their promise is broken.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NonNeg | SameSign | NoNaNs | NoInfs
)

// A Pred is the predicate of a comparison.
type Pred uint8

// The float predicates. Their bits are the outcomes that make them true:
// equal, greater, less and unordered.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

// The integer predicates, with the same three low bits.
const (
	EQ  = intPred | FOEQ
	NE  = intPred | FONE
	UGT = intPred | FOGT
	UGE = intPred | FOGE
	ULT = intPred | FOLT
	ULE = intPred | FOLE
	SGT = signedPred | UGT
	SGE = signedPred | UGE
	SLT = signedPred | ULT
	SLE = signedPred | ULE

	signedPred Pred = 8
	intPred    Pred = 16
)

var predNames = [32]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", NE: "ne", UGT: "ugt", UGE: "uge", ULT: "ult", ULE: "ule", SGT: "sgt", SGE: "sge", SLT: "slt", SLE: "sle",
}

// String returns LLVM's keyword, or "" if p is no predicate.
func (p Pred) String() string { return predNames[p%32] }

// IsInt reports whether p compares integers or pointers.
func (p Pred) IsInt() bool { return p&intPred != 0 }

// IsSigned reports whether p is a signed integer order.
func (p Pred) IsSigned() bool { return p.IsInt() && p&signedPred != 0 }

// IsEquality reports whether p is EQ or NE.
func (p Pred) IsEquality() bool { return p == EQ || p == NE }

// IfEqual reports whether p holds of equal operands.
func (p Pred) IfEqual() bool { return p&FOEQ != 0 }

// IfGreater reports whether p holds when the first operand is the greater.
func (p Pred) IfGreater() bool { return p&FOGT != 0 }

// IfLess reports whether p holds when the first operand is the lesser.
func (p Pred) IfLess() bool { return p&FOLT != 0 }

// IfUnordered reports whether p holds when an operand is a NaN.
func (p Pred) IfUnordered() bool { return !p.IsInt() && p&FUNO != 0 }

// Inverse returns the predicate that holds exactly when p does not.
func (p Pred) Inverse() Pred {
	if p.IsInt() {
		return p ^ FORD
	}
	return p ^ FTrue
}

// Swapped returns the predicate that means p with the operands exchanged.
func (p Pred) Swapped() Pred {
	if p.IfGreater() != p.IfLess() {
		return p ^ FONE
	}
	return p
}

// Unsigned returns the integer predicate p as an unsigned order.
func (p Pred) Unsigned() Pred { return p &^ signedPred }

// Signed returns the integer predicate p as a signed order.
func (p Pred) Signed() Pred {
	if p.IsEquality() {
		return p
	}
	return p | signedPred
}

// An Ordering is the strength of an atomic operation.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

// String returns LLVM's keyword.
func (o Ordering) String() string {
	return [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}[o]
}

// Atomic describes an atomic operation. The zero value is a plain access.
type Atomic struct {
	Ordering  Ordering
	Failure   Ordering // of a cmpxchg that does not store
	Operation string   // of an atomicrmw, as LLVM names it
	Scope     string   // the syncscope, if there is one
}

// Atomic describes a load, store, fence, cmpxchg or atomicrmw.
func (f *Func) Atomic(v Value) Atomic { return *f.Module.atomics.at(f.nodes[v].aux) }

// IsAtomic reports whether a load or store is atomic.
func (f *Func) IsAtomic(v Value) bool { return f.nodes[v].aux != 0 }

// SetAtomic makes a load or store atomic, or describes another atomic operation.
func (f *Func) SetAtomic(v Value, a Atomic) {
	f.edits++
	f.nodes[v].aux = 0
	if a != (Atomic{}) {
		f.nodes[v].aux = f.Module.atomics.intern(a.key(newKey()), func() *Atomic { return new(a) })
	}
}

func (a Atomic) key(k key) key {
	return append(k, byte(a.Ordering), byte(a.Failure)).str(a.Operation).str(a.Scope)
}
