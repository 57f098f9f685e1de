package protocol

import "math"

// NoFunction stands for the function while a module pass runs, and for one that the input does not have.
const NoFunction = math.MaxInt32

// A Place is where the last run of a pass on a module was.
type Place struct {
	Pass     string `json:"pass,omitempty"`
	Function int    `json:"function"` // among the input's definitions, or [NoFunction]
}

// Follow asks for the histories of some functions of a module.
type Follow struct {
	Names  [][]byte `json:"names,omitempty"`
	Most   int      `json:"most,omitempty"` // histories; what the names leave of that goes to their callees, the nearest first
	Listed bool     `json:"listed,omitempty"`
}

// A History is the way of one function through a pipeline that sees its module.
type History struct {
	Name    []byte   `json:"name"`
	Callees [][]byte `json:"callees,omitempty"` // of the input, as far as they have histories
	Runs    []Run    `json:"runs"`              // the input, and then each run of a pass on it, up to any that deleted it
}

// A Run is a stage of a history.
type Run struct {
	Stage
	Step      int      `json:"step,omitempty"`
	Time      int      `json:"time,omitempty"`      // how many runs there had been, on all functions
	Hash      Hash     `json:"hash,omitzero"`       // with the function's own attributes as they were read; none once it is deleted
	Annotated bool     `json:"annotated,omitempty"` // it changed only what the hash leaves out
	Inlined   [][]byte `json:"inlined,omitempty"`   // the callees whose calls it removed, if it can read callees
}
