package ir

// An Op says what a [Value] is. The comments give operands in order.
type Op uint8

// The opcodes.
const (
	OpErased Op = iota // also the op of the zero Value
	OpParam

	OpInt   // an integer of up to 64 bits: see [Func.IntValue]
	OpFloat // a float of up to 64 bits: see [Func.Bits]
	OpZero  // null, none or zeroinitializer; never an integer or a float
	OpUndef
	OpPoison
	OpGlobal // the address of [Func.GlobalOf]
	OpConst  // any other constant: see [Func.ConstOf]

	OpRet         // [value]
	OpBr          // one successor
	OpCondBr      // condition; successors are true, false
	OpSwitch      // value, cases...; successor 0 is the default, and case operand i leads to successor i
	OpIndirectBr  // address
	OpInvoke      // as OpCall; successors are normal, unwind
	OpCallBr      // as OpCall; successor 0 is the fallthrough
	OpResume      // exception
	OpCatchSwitch // parent pad; successors are the handlers, then with [Unwinds] the unwind block
	OpCatchRet    // pad
	OpCleanupRet  // pad; a successor unless it unwinds to the caller
	OpUnreachable

	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitcast
	OpAddrSpaceCast

	OpFNeg
	OpICmp           // x, y: see [Func.Pred]
	OpFCmp           // x, y: see [Func.Pred]
	OpSelect         // condition, x, y
	OpFreeze         // x
	OpPhi            // one for each predecessor edge
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffleVector  // x, y, constant mask
	OpExtractValue   // aggregate, constant i32 indices...
	OpInsertValue    // aggregate, element, constant i32 indices...
	OpGEP            // base, indices...: see [Func.ElemType]

	OpAlloca // [count]: see [Func.ElemType]
	OpLoad   // address
	OpStore  // value, address
	OpFence
	OpCmpXchg   // address, expected, replacement
	OpAtomicRMW // address, value
	OpVAArg     // list

	OpLandingPad // clauses: one of array type is a filter, any other a catch
	OpCatchPad   // parent pad, arguments...
	OpCleanupPad // parent pad, arguments...

	OpCall // arguments..., bundle operands..., callee

	// The operations of managed languages follow OpCall, and have its operands.
	firstRuntimeOp
)

// A trait is a property of an opcode.
type trait uint16

const (
	commutative trait = 1 << iota
	pure              // no effect, and the result follows from the operands alone
	traps             // pure, but undefined for some operands
	pad               // stands first in a block that only unwinding enters
	reads             // reads memory
	writes            // writes memory
)

type opInfo struct {
	name   string
	traits trait
	flags  Flags // those that the op may carry
}

const wrapFlags = NUW | NSW

var opTable = [256]opInfo{
	OpErased: {name: "erased"},
	OpParam:  {name: "parameter"},
	OpInt:    {name: "integer"},
	OpFloat:  {name: "float"},
	OpZero:   {name: "zero"},
	OpUndef:  {name: "undef"},
	OpPoison: {name: "poison"},
	OpGlobal: {name: "global"},
	OpConst:  {name: "constant"},

	OpRet:         {name: "ret"},
	OpBr:          {name: "br"},
	OpCondBr:      {name: "br"},
	OpSwitch:      {name: "switch"},
	OpIndirectBr:  {name: "indirectbr"},
	OpInvoke:      {name: "invoke"},
	OpCallBr:      {name: "callbr"},
	OpResume:      {name: "resume"},
	OpCatchSwitch: {"catchswitch", pad, Unwinds},
	OpCatchRet:    {"catchret", reads | writes, 0},
	OpCleanupRet:  {name: "cleanupret"},
	OpUnreachable: {name: "unreachable"},

	OpAdd:  {"add", pure | commutative, wrapFlags},
	OpSub:  {"sub", pure, wrapFlags},
	OpMul:  {"mul", pure | commutative, wrapFlags},
	OpUDiv: {"udiv", pure | traps, Exact},
	OpSDiv: {"sdiv", pure | traps, Exact},
	OpURem: {"urem", pure | traps, 0},
	OpSRem: {"srem", pure | traps, 0},
	OpShl:  {"shl", pure, wrapFlags},
	OpLShr: {"lshr", pure, Exact},
	OpAShr: {"ashr", pure, Exact},
	OpAnd:  {"and", pure | commutative, 0},
	OpOr:   {"or", pure | commutative, Disjoint},
	OpXor:  {"xor", pure | commutative, 0},
	OpFAdd: {"fadd", pure | commutative, FastMath},
	OpFSub: {"fsub", pure, FastMath},
	OpFMul: {"fmul", pure | commutative, FastMath},
	OpFDiv: {"fdiv", pure, FastMath},
	OpFRem: {"frem", pure, FastMath},

	OpTrunc:         {"trunc", pure, wrapFlags},
	OpZExt:          {"zext", pure, NonNeg},
	OpSExt:          {"sext", pure, 0},
	OpFPTrunc:       {"fptrunc", pure, FastMath},
	OpFPExt:         {"fpext", pure, FastMath},
	OpFPToUI:        {"fptoui", pure, 0},
	OpFPToSI:        {"fptosi", pure, 0},
	OpUIToFP:        {"uitofp", pure, NonNeg},
	OpSIToFP:        {"sitofp", pure, 0},
	OpPtrToInt:      {"ptrtoint", pure, 0},
	OpPtrToAddr:     {"ptrtoaddr", pure, 0},
	OpIntToPtr:      {"inttoptr", pure, 0},
	OpBitcast:       {"bitcast", pure, 0},
	OpAddrSpaceCast: {"addrspacecast", pure, 0},

	OpFNeg:           {"fneg", pure, FastMath},
	OpICmp:           {"icmp", pure, SameSign},
	OpFCmp:           {"fcmp", pure, FastMath},
	OpSelect:         {"select", pure, FastMath},
	OpFreeze:         {"freeze", pure, 0},
	OpPhi:            {"phi", 0, FastMath},
	OpExtractElement: {"extractelement", pure, 0},
	OpInsertElement:  {"insertelement", pure, 0},
	OpShuffleVector:  {"shufflevector", pure, 0},
	OpExtractValue:   {"extractvalue", pure, 0},
	OpInsertValue:    {"insertvalue", pure, 0},
	OpGEP:            {"getelementptr", pure, InBounds | NUSW | NUW},

	OpAlloca:    {"alloca", 0, InAlloca | SwiftError},
	OpLoad:      {"load", reads, Volatile},
	OpStore:     {"store", writes, Volatile},
	OpFence:     {"fence", reads | writes, 0},
	OpCmpXchg:   {"cmpxchg", reads | writes, Volatile | Weak},
	OpAtomicRMW: {"atomicrmw", reads | writes, Volatile},
	OpVAArg:     {"va_arg", reads | writes, 0},

	OpLandingPad: {"landingpad", pad, Cleanup},
	OpCatchPad:   {"catchpad", pad | reads | writes, 0},
	OpCleanupPad: {"cleanuppad", pad, 0},

	OpCall: {"call", 0, FastMath | Tail | MustTail | NoTail},
}

// String returns the name that LLVM, or for a runtime operation its declaration, gives op.
func (op Op) String() string {
	if op.IsRuntime() {
		return op.runtime().name
	}
	return opTable[op].name
}

// ValidFlags returns the flags that op may carry.
func (op Op) ValidFlags() Flags { return opTable[min(op, OpCall)].flags }

func (op Op) is(t trait) bool { return opTable[op].traits&t != 0 }

// IsConst reports whether op is a constant, the address of a global included.
func (op Op) IsConst() bool { return OpInt <= op && op <= OpConst }

// IsUndefined reports whether op is undef or poison.
func (op Op) IsUndefined() bool { return op == OpUndef || op == OpPoison }

// IsInst reports whether op is an instruction.
func (op Op) IsInst() bool { return op >= OpRet }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return OpRet <= op && op <= OpUnreachable }

// IsBinary reports whether op is integer or float arithmetic on two operands.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsIntBinary reports whether op is integer arithmetic on two operands.
func (op Op) IsIntBinary() bool { return OpAdd <= op && op <= OpXor }

// IsCast reports whether op converts one operand to another type.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// IsCall reports whether op has the operands and the [Signature] of a call.
func (op Op) IsCall() bool { return op >= OpCall || op == OpInvoke || op == OpCallBr }

// IsRuntime reports whether op is an operation of a managed language.
func (op Op) IsRuntime() bool { return op >= firstRuntimeOp }

// IsCommutative reports whether the two operands of op may be swapped.
func (op Op) IsCommutative() bool { return op.is(commutative) }

// IsPure reports whether op has no effect, and a result that follows from its
// operands alone. A division is pure, though not always safe to hoist.
func (op Op) IsPure() bool { return op.is(pure) }

// IsPad reports whether op begins a block that only unwinding enters.
func (op Op) IsPad() bool { return op.is(pad) }
