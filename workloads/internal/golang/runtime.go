package golang

import "github.com/optbench/optbench/ir"

// A helper is a function of the runtime that lowered code expects. Its symbol
// is runtime$name, which no Go package can have.
type helper struct {
	name string

	// types has a letter for the result, then one for each parameter:
	//
	//	v void    b i1    n i32    i i64    d double    p ptr    t ptr that is not kept    o ptr that is not null
	//	S {ptr, i64}    I {ptr, ptr}    P {i64, i64}    C {double, double}
	types string
	attrs string
}

// What a helper may promise. One that can panic, block or run other code promises nothing.
const (
	returns   = "nounwind willreturn "
	computes  = returns + "memory(none)"
	reads     = returns + "memory(argmem:read)"
	allocates = returns + "memory(argmem:read,inaccessiblemem:readwrite)"
)

var (
	divideComplex = helper{"divideComplex", "Cdddd", computes} // a, b, c, d: (a+bi)/(c+di)

	equalBytes     = helper{"equalBytes", "btti", reads}         // x, y, length
	compareStrings = helper{"compareStrings", "ititi", reads}    // data and length of each; the sign tells
	concatStrings  = helper{"concatStrings", "Stiti", allocates} // data and length of each
	cloneBytes     = helper{"cloneBytes", "pti", allocates}      // data, length
	decodeRune     = helper{"decodeRune", "Ptii", reads}         // data, length, index; gives the rune and the next index
	encodeRune     = helper{"encodeRune", "Si", allocates}
	stringToRunes  = helper{"stringToRunes", "Sti", allocates} // data, length
	runesToString  = helper{"runesToString", "Sti", allocates} // data, length

	growSlice = helper{"growSlice", "Sptiii", "memory(argmem:read,inaccessiblemem:readwrite)"} // element type, data, length, capacity, new length; gives data and capacity

	// Descriptors are constant, and equal operands give the same table.
	findTable   = helper{"findTable", "ppp", computes}           // interface, type or null
	equalIfaces = helper{"equalIfaces", "bpppp", "memory(read)"} // table and data of each
	equalValues = helper{"equalValues", "bptt", "memory(read)"}  // type, x, y

	// A key that cannot be hashed panics even if the map is nil, and so has no type to ask.
	makeMap   = helper{"makeMap", "oppi", allocates}                                 // key type, element type, size hint
	mapLen    = helper{"mapLen", "it", reads}                                        // map
	mapGet    = helper{"mapGet", "bpttt", "memory(read,argmem:readwrite)"}           // key type, map, key, where to put the element if there is one
	mapSet    = helper{"mapSet", "vttt", ""}                                         // map, key, element
	mapDelete = helper{"mapDelete", "vptt", ""}                                      // key type, map, key
	mapClear  = helper{"mapClear", "vt", returns}                                    // map
	mapRange  = helper{"mapRange", "vtp", returns}                                   // iterator, map
	mapNext   = helper{"mapNext", "bttt", returns + "memory(read,argmem:readwrite)"} // iterator, where to put the key and the element

	makeChan  = helper{"makeChan", "opi", allocates} // element type, capacity
	chanLen   = helper{"chanLen", "ip", returns}
	chanCap   = helper{"chanCap", "it", reads}
	chanSend  = helper{"chanSend", "vpt", ""} // channel, element
	chanRecv  = helper{"chanRecv", "bpt", ""} // channel, where to put the element if there is one
	chanClose = helper{"chanClose", "vp", ""}
	chanPick  = helper{"select", "Ptii", ""} // cases, their number, whether to block; gives the index and whether it received

	startGoroutine = helper{"go", "vp", "nounwind"}                      // closure
	enterFrame     = helper{"enterFrame", "vp", returns}                 // frame
	keepResult     = helper{"keepResult", "vpp", returns}                // frame, a variable that is read after recovery
	markFrame      = helper{"markFrame", "np", "nounwind returns_twice"} // frame; gives 0, and 1 after recovery
	deferCall      = helper{"defer", "vpp", returns}                     // frame, closure
	leaveFrame     = helper{"leaveFrame", "vp", ""}                      // frame; runs what is deferred
	raisePanic     = helper{"panic", "vpp", "cold noreturn"}             // table, data
	recoverPanic   = helper{"recover", "I", returns}

	printBool    = helper{"printBool", "vi", "nounwind"}
	printInt     = helper{"printInt", "vi", "nounwind"}
	printUint    = helper{"printUint", "vi", "nounwind"}
	printFloat   = helper{"printFloat", "vd", "nounwind"}
	printComplex = helper{"printComplex", "vdd", "nounwind"}
	printPointer = helper{"printPointer", "vp", "nounwind"}
	printString  = helper{"printString", "vti", "nounwind"}
)

// The bytes that the runtime has for its own state, on the stack.
const (
	frameBytes    = 256
	iteratorBytes = 96
)

func (m *module) helper(h helper) ir.Global {
	symbol := "runtime$" + h.name
	if g := m.LookupGlobal(symbol); g != 0 {
		return g
	}
	byLetter := map[byte]ir.Type{
		'v': ir.Void, 'b': ir.I1, 'n': ir.I32, 'i': ir.I64, 'd': ir.Double, 'p': ir.Ptr, 't': ir.Ptr, 'o': ir.Ptr,
		'S': m.stringType, 'I': m.ifaceType, 'P': m.StructType(ir.I64, ir.I64), 'C': m.StructType(ir.Double, ir.Double),
	}
	params := make([]ir.Type, len(h.types)-1)
	sig := ir.Signature{Func: m.Keywords(h.attrs), Params: make([]ir.Attrs, len(params))}
	for i, letter := range []byte(h.types[1:]) {
		if params[i] = byLetter[letter]; letter == 't' {
			sig.Params[i] = m.Keywords(borrowed)
		}
	}
	if h.types[0] == 'o' {
		sig.Result = m.Keywords("nonnull")
	}
	sig.Type = m.FuncType(byLetter[h.types[0]], params, false)
	g, _ := m.declare(symbol, m.InternSig(sig))
	return g
}

// runtime calls a helper. Its attributes stand once, on the declaration.
func (l *function) runtime(h helper, args ...ir.Value) ir.Value {
	g := l.m.helper(h)
	return l.CallIndirect(l.m.InternSig(ir.Signature{Type: l.m.GlobalInfo(g).ValueType}), l.f.Address(g), args...)
}

func (l *function) check(ok ir.Value, failure ir.Failure) {
	l.operation(ir.OpCheck, ir.Void, nil, ok, l.f.Int(ir.I32, int64(failure)))
}

func (l *function) checkNil(pointer ir.Value) { l.operation(ir.OpCheckNil, ir.Void, nil, pointer) }

// operation emits a runtime operation.
func (l *function) operation(op ir.Op, result ir.Type, overloads []ir.Type, args ...ir.Value) ir.Value {
	v := l.Runtime(op, result, overloads, args...)
	l.m.operations[l.f.GlobalOf(l.f.Callee(v))] = op
	return v
}

// describeOperations states the effects of runtime operations as attributes,
// so that another optimiser knows as much of them as LLVM IR can say.
func (m *module) describeOperations() {
	for g, op := range m.operations {
		sig := ir.Signature{Type: m.GlobalInfo(g).ValueType, Func: m.Keywords(computes)}
		switch {
		case op.IsCheck():
			sig.Func = m.Keywords("memory(read)")
		case op.IsAllocation():
			sig.Result, sig.Func = m.Keywords("noalias nonnull"), m.Keywords(returns+"memory(inaccessiblemem:readwrite)")
		case op == ir.OpIfaceMake, op == ir.OpIfaceTable, op == ir.OpIfaceData:
			sig.Func = m.Keywords(computes + " speculatable")
		}
		m.GlobalInfo(g).Sig = m.InternSig(sig)
	}
}
