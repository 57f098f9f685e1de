// Package speculation takes back what a speculating front end paid for and did
// not need. Such a front end works forwards: it guards, checks and boxes each
// value where it is made, before it knows how the value will be used. These
// passes ask the uses, after ChakraCore's BackwardPass.
//
// A fact about a value, such as whether anything relies on it or can see its
// overflow, spreads from uses to definitions along SSA edges. It starts at the
// most hopeful answer, so that cycles and guards that only serve each other go
// together. A fact about a place, such as what is live there, comes from
// package backward, over a capped number of facts.
//
// A frame state is a use like any other until the bytecode shows otherwise, so
// trim-deopt should run before the rest.
package speculation
