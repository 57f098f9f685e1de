package engine

import (
	"context"
	"errors"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A Reader has workers that read IR themselves, and so have the say on whether a module is valid.
type Reader interface {
	Workers() *client.Pool
}

// A Delegator learns only as it starts that some of its pipelines need engines of another kind.
type Delegator interface {
	// Delegates returns the engines, started, that take its place.
	Delegates() []Engine
}

// A Metered engine can do its work again for the cost alone, as turns need.
type Metered interface {
	// Meters reports whether it can read a noisy metric.
	Meters(key metric.Key) bool
	// NewMeter returns a meter for some of its pipelines, with processes of its own. It must be closed.
	NewMeter(key metric.Key, pipelines []string) Meter
}

// A Meter reads one cost round some work.
type Meter interface {
	// Read returns the cost under each of its pipelines. If the optimiser fails, the error matches [ErrFailed].
	Read(ctx context.Context, work Work) ([]int64, error)
	Close()
}

// Work is some functions of a module. An engine whose scope is the module does them all.
type Work struct {
	Module    *Module
	Functions []int           // none for all
	Skip      []protocol.Pair // by the meter's pipelines
}

// ErrFailed is the cause of an error for work that the optimiser did not finish.
var ErrFailed = errors.New("it failed")

// SharingPatience stretches the timeout of a meter, whose work may have half a processor.
const SharingPatience = 4

// An Explainer can follow one function through a pipeline, pass by pass.
type Explainer interface {
	Explain(ctx context.Context, pipeline string, m *Module, function int) (Explanation, error)
}

// An Explanation is one function on its way through a pipeline.
type Explanation struct {
	Stages    []Stage // the input, and then each run of a pass that ended well
	Failure   string  // what stopped it, if anything did
	Assembly  string
	CodeBytes int
	NoCode    string // why there is no assembly
}

// A Stage is a function after one run of a pass.
type Stage struct {
	Pass         string
	Instructions int64
	Listing      string // empty if the pass changed nothing
}

// An Ablater can leave a pass out of a pipeline.
type Ablater interface {
	// Without returns, with no name, a pipeline that it has described, less every mention of a pass, or whole for "".
	Without(p store.Pipeline, pass string) config.Pipeline
}

// A Tracer keeps no traces of a run, but can compile a module again to follow some functions pass by pass.
type Tracer interface {
	// CanTrace reports whether that is worth a try, in the checkout at root. It needs no start.
	CanTrace(root string) bool
	// Trace follows as many of the functions as one run can afford, the first at least, and callees of theirs.
	// Effort is a multiple of what takes some seconds on a small module.
	Trace(ctx context.Context, m *Module, functions []string, effort int) (store.ModuleTrace, error)
}

// A Rechecker can check again the functions whose output a change has altered, with the search aimed at what differs.
type Rechecker interface {
	// Recheck gives each change its check, unless the compiler now fails or gives another output. Effort is
	// as a multiple of the usual. With the base's engine, which may be nil, fewer differences are excused.
	Recheck(ctx context.Context, job Job, base Engine, m *Module, changes []*Change, effort int) error
}

// A Change is a function that has another output than in a base.
type Change struct {
	Function string
	Hash     uint64 // of the output
	Earlier  string // the listing of the base's
	protocol.Check
}

// A Prober can look for a fault of its one pipeline in a module that is on trial, as reducing needs.
type Prober interface {
	// Probe looks in the given functions, where it can tell them apart.
	Probe(ctx context.Context, m protocol.Module, functions []int) (Fault, error)
}

// A Fault is what a probe found. The zero fault is none.
type Fault struct {
	protocol.Failure
	Function  int    // among the module's definitions; -1 if it is not known
	Symbol    string // of a miscompile, where the scope is the module
	Runs      int    // of passes, up to and with the guilty one
	Unprinted bool   // a miscompile that the checker excuses once the output is in a module of its own
}

// An Advancer can write a function as the first runs of the passes of its one pipeline leave it.
type Advancer interface {
	Advance(ctx context.Context, m protocol.Module, function, runs int, path string) error
}
