package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/runner/internal/protocol"
)

// The most that one batch holds, unless a single function is larger: enough to
// hide the cost of a request, and little enough to share a module out evenly.
const (
	BatchFunctions    = 128
	BatchInstructions = 20_000
)

// A Batch is some neighbouring functions of a module, which one request measures under every pipeline.
type Batch struct {
	Module       protocol.Module
	Functions    []int
	Instructions int
}

// Batches cuts a module, whose functions have those sizes, into batches of at most so many instructions.
func Batches(m protocol.Module, sizes []int, instructions int) (batches []Batch) {
	for function, size := range sizes {
		last := len(batches) - 1
		if last < 0 || len(batches[last].Functions) == BatchFunctions || batches[last].Instructions+size > instructions {
			batches = append(batches, Batch{Module: m})
			last++
		}
		batches[last].Functions = append(batches[last].Functions, function)
		batches[last].Instructions += size
	}
	return batches
}

// Measure hands the reply for a batch to use, which may ask the worker more about it. Whenever
// a worker dies in either, it begins again with a new one, and with a failure for the
// pair that was to blame. warn hears of a worker that was lost outside any pass.
func (s *Slot) Measure(ctx context.Context, b Batch, warn func(error), use func(protocol.Reply) error) error {
	fatal := map[protocol.Pair]*protocol.Failure{}
	excused := false
	for {
		err := s.measureOnce(ctx, b, fatal, use)
		death, died := errors.AsType[*Death](err)
		switch {
		case !died:
			return err
		case death.within(b) && fatal[death.Pair] == nil:
			if fatal[death.Pair], err = s.diagnose(ctx, b.Module, death); err != nil {
				return err
			}
		case excused:
			return fmt.Errorf("measuring %s, outside any pass: %w", b.Module.Name, err)
		default:
			excused = true // something else may have killed it, once
			warn(err)
		}
	}
}

// within reports whether a worker died on one of the pairs of a batch.
func (d *Death) within(b Batch) bool {
	return d.Phase != protocol.PhaseOther && d.knownPipeline && slices.Contains(b.Functions, d.Pair.Function)
}

func (s *Slot) measureOnce(ctx context.Context, b Batch, fatal map[protocol.Pair]*protocol.Failure, use func(protocol.Reply) error) error {
	request := protocol.Request{Op: protocol.OpMeasure, Module: b.Module, Functions: b.Functions, Skip: slices.Collect(maps.Keys(fatal))}
	reply, err := s.Call(ctx, request)
	if err != nil {
		return err
	}
	pipelines := s.process.Pipelines
	if len(reply.Inputs) != len(b.Functions) || len(reply.Outputs) != len(pipelines) {
		return ErrBadReply
	}
	for i, output := range reply.Outputs {
		if len(output.Results) != len(b.Functions) || len(output.Steps) != len(pipelines[i].Steps) {
			return ErrBadReply
		}
	}
	for pair, failure := range fatal {
		reply.Outputs[pair.Pipeline].Results[pair.Function-b.Functions[0]].Failure = failure
	}
	return use(reply)
}

// diagnose turns a death into a failure. The pass that was running may be the
// victim of an earlier one that broke the IR, so a new worker verifies those.
func (s *Slot) diagnose(ctx context.Context, m protocol.Module, d *Death) (*protocol.Failure, error) {
	request := protocol.Request{Op: protocol.OpBlame, Module: m, Pairs: []protocol.Pair{d.Pair}}
	switch {
	case d.Phase == protocol.PhasePasses && d.Runs > 1:
		request.Runs = d.Runs - 1
	case d.Phase != protocol.PhaseInspect || d.Pass != "":
		return d.Failure(), nil
	}
	reply, err := s.Call(ctx, request)
	again, died := errors.AsType[*Death](err)
	switch {
	case died && again.Phase == protocol.PhaseInspect:
		return again.Failure(), nil
	case !died && (err != nil || reply.Failure != nil):
		return reply.Failure, err
	}
	return d.Failure(), nil
}

// Failure returns the finding that a death in one of a pair's phases is.
func (d *Death) Failure() *protocol.Failure {
	failure := &protocol.Failure{Status: protocol.Crash, Pass: d.Pass, Message: d.Message}
	if d.TimedOut {
		failure.Status = protocol.Timeout
	}
	switch d.Phase {
	case protocol.PhaseInspect:
		failure.Status, failure.Message = protocol.Invalid, "while its output was verified: "+d.Message
	case protocol.PhaseLower:
		failure.Pass = protocol.LowerPass
	case protocol.PhaseCodegen:
		failure.Pass = protocol.CodegenPass
	}
	return failure
}
