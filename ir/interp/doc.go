// Package interp tests that an optimised function behaves as the original did.
//
// Most functions in a corpus cannot be linked and run, so a [Checker] runs them
// in a made-up world, in two steps.
//
// It first records the original. Whenever the function needs something from
// outside (an argument, a word of memory that nobody wrote, the result of a
// call) a value is chosen there and then, to suit the type that is asked for.
// Comparisons suggest other choices, which steer later runs into new blocks.
// A run leaves a trace: the choices, and the events that the outside can see,
// each with the memory that was visible then.
//
// It then replays each trace on the optimised function, which gets the same
// world and has to produce the same events.
//
// The two steps err on opposite sides, and that is what rules out false alarms.
// Recording tracks every bit that LLVM's rules leave open (undef, the payload of
// a NaN, the address of a stack slot), and gives up where behaviour is undefined
// or would depend on such a bit. Replaying gives those bits arbitrary values, so
// it is one execution that the optimised function may really have.
//
// Dynamic objects fit the same scheme. A made-up object gets its class when
// something first asks, and its words to suit that class. A failed guard is no
// event: it resumes bytecode in the same world. Since the optimised function may
// then look where the original never did, a replay can make up such words too.
//
// An optimiser of whole modules knows more than such a world does. So between
// two modules, callees that it may have used are run on both sides (follow.go),
// an internal function is held only to what its callers may pass (callers.go),
// and an internal variable to what may be stored in it (variable.go). What is
// left is the table in excuse.go. The optimised function then also guides the
// search (hunt.go), and [Losses] compares what the two modules export, and what
// they keep from one call to the next (sequence.go).
//
// The machine is built in layers, each of which embeds the one before:
//
//	run         the budget of one execution, and how it ends
//	heap        objects, their bounds and their lifetimes
//	arithmetic  integers, floats and addresses
//	search      goals, and the inputs that may reach them
//	world       the values that are made up
//	memory      loads and stores
//	observer    events, recorded or expected
//	library     models of the C and C++ libraries
//	machine     instructions, frames and calls
//
// This is testing, not proof. The package shares no arithmetic with the passes.
package interp
