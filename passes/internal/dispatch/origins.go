// Package dispatch finds out what a dynamic call, cast or closure must be, and
// makes it static. Its passes share the worklist of combine.
package dispatch

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// maxOrigins bounds the values that one search passes, and the uses of a slot.
const maxOrigins = 32

// origins finds where a value may come from.
type origins struct{ passed, found []ir.Value }

// of returns the values, one of which v must be. It looks through phis, selects,
// conversions and slots that are only loaded and stored, and gives v itself if
// there are too many. The slice lasts until the next call.
func (o *origins) of(f *ir.Func, v ir.Value) []ir.Value {
	o.passed, o.found = append(o.passed[:0], v), o.found[:0]
	for i := 0; i < len(o.passed); i++ {
		switch next := o.passed[i]; {
		case f.Op(next) == ir.OpPhi && f.NumArgs(next) <= maxOrigins:
			o.pass(f.Args(next)...)
		case f.Op(next) == ir.OpSelect:
			o.pass(f.Args(next)[1:]...)
		case f.Op(next) == ir.OpConvert:
			o.pass(f.Arg(next, 0))
		case f.Op(next) == ir.OpLoad && isVariable(f, f.Arg(next, 0), f.Type(next)):
			for user := range f.Users(f.Arg(next, 0)) {
				if f.Op(user) == ir.OpStore {
					o.pass(f.Arg(user, 0))
				}
			}
		default:
			o.found = append(o.found, next)
		}
		if len(o.passed) > maxOrigins {
			return append(o.found[:0], v)
		}
	}
	if len(o.found) == 0 {
		return append(o.found, v)
	}
	return o.found
}

func (o *origins) pass(values ...ir.Value) {
	for _, v := range values {
		if !slices.Contains(o.passed, v) {
			o.passed = append(o.passed, v)
		}
	}
}

// isVariable reports whether address is a slot that is only loaded and stored, as a t.
func isVariable(f *ir.Func, address ir.Value, t ir.Type) bool {
	if f.Op(address) != ir.OpAlloca {
		return false
	}
	uses := 0
	for use := range f.Uses(address) {
		user := f.User(use)
		accesses := f.Op(user) == ir.OpLoad || f.Op(user) == ir.OpStore && f.UseIndex(use) == 1
		if uses++; uses > maxOrigins || !f.IsLifetime(user) && (!accesses || f.IsOrdered(user) || f.AccessType(user) != t) {
			return false
		}
	}
	return true
}

// unconverted returns the pointer that v is under another static type.
func unconverted(f *ir.Func, v ir.Value) ir.Value {
	for n := 0; n < maxOrigins && f.Op(v) == ir.OpConvert; n++ {
		v = f.Arg(v, 0)
	}
	return v
}

// pointerAt returns the constant that a word of o always holds, or 0.
func pointerAt(f *ir.Func, o ir.Object, offset int64) ir.Value {
	if c := f.Module.FieldAt(o, offset, ir.Ptr); c != 0 {
		return f.Const(c)
	}
	return 0
}

// common returns what every item gives, or 0 if they differ or there are none.
func common[T any](items []T, give func(T) ir.Value) (all ir.Value) {
	for _, item := range items {
		v := give(item)
		if v == 0 || all != 0 && v != all {
			return 0
		}
		all = v
	}
	return all
}

const wordSize = 8

func on(ops ...ir.Op) []ir.Op { return ops }
