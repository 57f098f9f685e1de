// Package output reads what an engine made into functions, with their metrics, listings and verdicts.
package output

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A Reader reads one format of the files that commands write.
type Reader interface {
	// Read returns the results in the file at path, which was made of a module, and one for the
	// module as a whole. If that file is to blame, the error is an [*InvalidError].
	Read(ctx context.Context, job engine.Job, m *engine.Module, path string) (store.Batch, error)

	// Failed returns a result with no output for each function of a module, for the caller to give its status.
	Failed(ctx context.Context, job engine.Job, m *engine.Module) ([]store.Result, error)
}

// An InvalidError says why an output cannot be read.
type InvalidError struct{ error }

// NewModule returns the result of a module as a whole, with no values yet.
func NewModule(m *engine.Module) store.ModuleResult {
	return store.ModuleResult{Module: m.Name, InputHash: m.Identity(), Values: metric.Values{}}
}

// unknownFunctions is [Reader.Failed] for a module whose functions only its output could name.
func unknownFunctions(m *engine.Module) []store.Result {
	return []store.Result{{Module: m.Name, Function: store.WholeModule}}
}

var errNoOutput = &InvalidError{errors.New("the command wrote no output")}

// readOutput returns the bytes of a file that a command was to write.
func readOutput(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errNoOutput
	}
	return os.ReadFile(path)
}

// NewResult turns what a worker that counts those metrics says of a function into a result.
func NewResult(module string, in protocol.Input, out *protocol.Result, counted []metric.Key) store.Result {
	r := store.Result{Module: module, Function: string(in.Name), InputHash: uint64(in.Hash), InstructionsBefore: in.Instructions}
	if f := out.Failure; f != nil {
		r.Status, r.Pass, r.Message = store.Status(f.Status), f.Pass, f.Message
		return r
	}
	r.Status, r.OutputHash = store.OK, uint64(out.Hash)
	r.Values = out.Values(counted)
	if out.DataBytes > 0 {
		r.Values[metric.DataBytes] = out.DataBytes
	}
	setCode(&r, out)
	return r
}

func setCode(r *store.Result, out *protocol.Result) {
	if out.Code == nil {
		r.NoSize = cmp.Or(out.NoCode, "codegen is none")
		return
	}
	r.NoSize = ""
	r.Values[metric.CodeBytes] = out.Code.Bytes
	r.Values[metric.Spills] = out.Code.Spills
	r.Values[metric.FrameBytes] = out.Code.FrameBytes
}

// Pointers returns one to each result.
func Pointers(results []store.Result) []*store.Result {
	pointers := make([]*store.Result, len(results))
	for i := range results {
		pointers[i] = &results[i]
	}
	return pointers
}
