// Package golang lowers Go packages to IR, one module for each.
//
// [List] asks the go command which files make up the packages. [Sources.Build]
// then takes each package through go/types and go/ssa to IR, and frees its
// syntax and its go/ssa form at once, so that the whole program is never in
// memory. go/ssa is in naive form, where every variable is a stack slot: that
// leaves to the optimiser what a compiler's front end would.
//
// The lowering keeps Go's meaning. Checks, boxes, interface values and closures
// become runtime operations, and the rest of the runtime becomes calls of the
// helpers in runtime.go. docs/workloads.md has the conventions.
//
// Something that cannot be lowered is a fault of this package. It panics, and
// the driver turns that into an error that names the function.
package golang
