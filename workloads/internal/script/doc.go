// Package script compiles a small dynamically typed language to bytecode, with
// the profile that an interpreter would have gathered. Package jit turns the
// two into IR.
//
// The language borrows Go's syntax, so that go/parser can read it. Types are
// never checked and change no result: they say what the profile saw.
//
//	int, float, bool, string, None, any   a value of that class, or of several
//	double                                a float that Python code keeps unboxed
//	[]T, tuple[T]                         a list, a tuple
//	*T, T                                 a record of the struct T; a scope object
//	x.(T)                                 x, at a site that saw only T
//	cold()                                a place that the profile never saw run
//
// An operator of docs/dynamic-objects.md is written as in Go, or called by its
// name, as in quotient(a, b) or is(x, None). Besides, there are:
//
//	len(x), typeOf(x), Int, Float, ...    a length, a class, the runtime's classes
//	T.name                                an attribute of a class
//	&T{x, y}, T{x, y}, new(T)             a record, a scope object, an empty record
//	make([]T, 8)                          a list of that many zeros
//	arguments                             the tuple of a function's arguments
//	a, b := pair                          the items of a tuple
//	var x T                               a variable that must be set before it is read
//	const k = 1                           a global that has not been written so far
package script

import "embed"

// Source is the text of this package, for the keys of cached workloads.
//
//go:embed doc.go profile.go objects.go script.go emit.go statement.go expression.go
var Source embed.FS
