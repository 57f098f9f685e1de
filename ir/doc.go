// Package ir is a compact SSA form with the meaning of LLVM IR.
//
// A [Func] is a few flat slices that hold no pointers. Instructions,
// parameters and constants are all a [Value], a 32-bit index into that
// function, so a side table is a plain slice of length [Func.NumValues], and
// [Func.CopyFrom] clones a function with a handful of copies.
//
// Three rules shape the API:
//
//   - Every value knows its uses. [Func.Replace] touches only those.
//   - Edges belong to blocks, and each knows its index at the other end.
//     Operand i of a phi arrives over [Func.Preds][i], and the edits of the
//     control-flow graph keep the two in step.
//   - Debug records are not instructions and not uses, so they cannot change
//     what a pass does.
//
// What functions share lives in the [Module]: types, globals, aggregate
// constants, attributes and metadata. Those tables only grow, and are safe to
// use from many goroutines. Their indices depend on scheduling, so compare
// them for equality and never order by them. A Func belongs to one goroutine
// while it is edited.
package ir
