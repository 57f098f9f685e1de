package llvm

import (
	"encoding/binary"
	"strings"

	"github.com/optbench/optbench/ir"
)

type callScratch struct {
	params  []ir.Attrs
	bundles []ir.Bundle
	key     []byte
	sigs    map[string]ir.Sig
}

// parseCall reads a call, invoke or callbr after its flags. It returns 0 for a
// call of llvm.dbg.*, which becomes a debug record that starts at start.
func (r *Reader) parseCall(op ir.Op, start int) ir.Value {
	sig := ir.Signature{CallConv: r.parseCallConv(), Result: r.parseAttrs(onValue)}
	pointer := ir.PtrType(r.parseAddrSpace(r.m.CodeAddrSpace()))
	typeAt := r.start
	if sig.Type = r.parseType(); sig.Type.Kind() != ir.KindFunc {
		r.checkResultType(typeAt, sig.Type)
	}
	if op == ir.OpCall && r.kind == tGlobal && strings.HasPrefix(r.text, "llvm.dbg.") {
		r.parseDebugCall(start)
		return 0
	}
	var callee ir.Value
	undeclared := r.takeUndeclaredIntrinsic()
	if undeclared == "" {
		callee = r.parseValue(pointer)
	}
	sig.Params = r.parseArguments()
	sig.Func = r.parseAttrs(onFunction)
	id := r.callSig(sig)
	if undeclared != "" {
		callee = r.f.Address(r.m.Declare(undeclared, r.m.InternSig(ir.Signature{Type: r.m.Signature(id).Type})))
	}
	if r.kind == '[' {
		sig = *r.m.Signature(id)
		sig.Bundles = r.parseBundles()
		id = r.m.InternSig(sig)
	}
	if op != ir.OpCall {
		r.expectWord("to")
		r.parseSucc()
	}
	switch op {
	case ir.OpInvoke:
		r.expectWord("unwind")
		r.parseSucc()
	case ir.OpCallBr:
		r.parseSuccList()
	}
	r.args = append(r.args, callee)
	return r.f.NewCall(op, id, r.args...)
}

// takeUndeclaredIntrinsic reads the name of an intrinsic that is called without
// a declaration, as LLVM allows, or returns "".
func (r *Reader) takeUndeclaredIntrinsic() string {
	if r.kind != tGlobal || !strings.HasPrefix(r.text, "llvm.") || r.file.globals[r.text] != 0 {
		return ""
	}
	return r.take(tGlobal, "")
}

// parseArguments fills r.args, and returns their attributes.
func (r *Reader) parseArguments() []ir.Attrs {
	params := r.calls.params[:0]
	r.args = r.args[:0]
	for r.expect('('); r.more(')', len(r.args) == 0); {
		if r.accept(tEllipsis) { // a musttail call passes on its own variable arguments
			r.expect(')')
			break
		}
		t := r.parseValueType()
		params = append(params, r.parseAttrs(onValue))
		r.args = append(r.args, r.parseArgument(t))
	}
	r.calls.params = params
	return params
}

func (r *Reader) parseArgument(t ir.Type) ir.Value {
	if t != ir.Metadata {
		return r.parseValue(t)
	}
	return r.f.Const(r.m.InternConst(ir.ConstInfo{Kind: ir.ConstMetadata, Type: t, Bits: uint64(r.parseMD())}))
}

// callSig interns the signature of a call of r.args. sig.Type may be the result type alone.
func (r *Reader) callSig(sig ir.Signature) ir.Sig {
	le := binary.LittleEndian
	key := le.AppendUint32(le.AppendUint32(r.calls.key[:0], uint32(sig.Type)), uint32(len(r.args)))
	key = le.AppendUint32(le.AppendUint32(key, uint32(sig.Result)), uint32(sig.Func))
	for i, arg := range r.args {
		key = le.AppendUint32(le.AppendUint32(key, uint32(r.f.Type(arg))), uint32(sig.Params[i]))
	}
	r.calls.key = append(key, sig.CallConv...)
	id, seen := r.calls.sigs[string(r.calls.key)]
	if seen {
		return id
	}
	if sig.Type.Kind() != ir.KindFunc {
		base := len(r.types)
		for _, arg := range r.args {
			r.types = append(r.types, r.f.Type(arg))
		}
		sig.Type = r.m.FuncType(sig.Type, r.popTypes(base), false)
	}
	id = r.m.InternSig(sig)
	r.calls.sigs[string(r.calls.key)] = id
	return id
}

// parseBundles adds to r.args.
func (r *Reader) parseBundles() []ir.Bundle {
	bundles := r.calls.bundles[:0]
	for r.expect('['); r.more(']', len(bundles) == 0); {
		bundle := ir.Bundle{Tag: r.take(tString, "a bundle's tag")}
		for r.expect('('); r.more(')', bundle.Len == 0); bundle.Len++ {
			r.args = append(r.args, r.parseArgument(r.parseValueType()))
		}
		bundles = append(bundles, bundle)
	}
	r.calls.bundles = bundles
	return bundles
}
