package analysis

import "github.com/optbench/optbench/ir"

// A Capture is how much of a pointer may outlast one use of it.
type Capture uint8

// The captures, each of which includes those before it.
const (
	CapturesNothing    Capture = iota
	CapturesAddress            // as a number, with no right to access memory
	CapturesForReading         // a pointer that nothing is written through
	CapturesAll
)

// CaptureBy classifies a use of a pointer. One that derives another pointer, as a GEP does, captures all.
func CaptureBy(f *ir.Func, use ir.Use) Capture {
	user := f.User(use)
	switch op := f.Op(user); {
	case f.IsOrdered(user):
	case op == ir.OpLoad, op == ir.OpStore && f.UseIndex(use) == 1, op == ir.OpCheckNil, f.IsLifetime(user), isBlockOp(f, user):
		return CapturesNothing
	case op == ir.OpUse, op == ir.OpTransition && f.UseIndex(use) == 0:
		return CapturesNothing
	case op == ir.OpICmp:
		return CapturesAddress
	case op.IsCall() && !op.IsRuntime() && f.UseIndex(use) < len(f.CallArgs(user)):
		return captureByCall(f, user, f.UseIndex(use))
	}
	return CapturesAll
}

func captureByCall(f *ir.Func, call ir.Value, arg int) Capture {
	switch promises := f.ArgPromises(call, arg); {
	case promises.Has(ir.Returned):
		return CapturesAll
	case promises.Facts&(ir.NoCapture|ir.ByVal) != 0:
		return CapturesNothing
	}
	switch attr, _ := f.Module.AttrSet(f.CallSignature(call).Param(arg)).Find("captures"); attr.Arg {
	case "(address)", "(address_is_null)":
		return CapturesAddress
	case "(read_provenance)", "(address, read_provenance)", "(address_is_null, read_provenance)":
		return CapturesForReading
	}
	return CapturesAll
}
