package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/runner/reduce/internal/shrink"
	"github.com/optbench/optbench/store"
)

// trials measure modules on both sides.
type trials struct {
	folder scratch.Folder
	sides  [2]Side
	key    metric.Key
	count  int
}

// An outcome is a metric of each function that a side leaves.
type outcome [2]map[string]int64

// errFailed is the cause of an error for a module that a side could not measure.
var errFailed = errors.New("there is nothing to compare")

// of returns no difference for a function that a side has deleted.
func (o outcome) of(function string) [2]int64 {
	base, inBase := o[0][function]
	head, inHead := o[1][function]
	if !inBase || !inHead {
		return [2]int64{}
	}
	return [2]int64{base, head}
}

func (o outcome) total() (sums [2]int64) {
	for side, values := range o {
		for _, value := range values {
			sums[side] += value
		}
	}
	return sums
}

// worst returns the one of some functions that grew most, or "".
func (o outcome) worst(functions []string) (worst string) {
	var most int64
	for _, function := range functions {
		if values := o.of(function); values[1]-values[0] > most {
			worst, most = function, values[1]-values[0]
		}
	}
	return worst
}

// write puts a module under a new path, since a worker takes the same path for the same text.
func (t *trials) write(text []byte) (m *engine.Module, remove func(), err error) {
	t.count++
	path := t.folder.Path(fmt.Sprintf("%d.ll", t.count))
	m = &engine.Module{Name: "on trial", File: protocol.Module{Path: path}, Survey: protocol.Survey{Instructions: shrink.Sizes(text)}}
	return m, func() { _ = os.Remove(path) }, os.WriteFile(path, text, 0o600)
}

// run measures a module on both sides at once.
func (t *trials) run(ctx context.Context, text []byte) (found outcome, err error) {
	m, remove, err := t.write(text)
	defer remove()
	if err != nil {
		return found, err
	}
	var errs [2]error
	var both sync.WaitGroup
	for side := range t.sides {
		both.Go(func() { found[side], errs[side] = t.measure(ctx, side, m) })
	}
	both.Wait()
	if errors.Is(errs[0], errFailed) && errs[1] != nil { // the other may be no fault of the module
		return outcome{}, errs[1]
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return outcome{}, err
	}
	return found, nil
}

func (t *trials) measure(ctx context.Context, side int, m *engine.Module) (map[string]int64, error) {
	s, values := t.sides[side], map[string]int64{}
	for _, unit := range s.Engine.Units(m, client.BatchInstructions) {
		batches, err := unit.Run(ctx, engine.Job{Number: side})
		if err != nil {
			return nil, err
		}
		for _, b := range batches {
			if b.Pipeline != s.Pipeline {
				continue
			}
			for _, r := range b.Results {
				value, measured := r.Values[t.key]
				switch {
				case r.Status.Failed():
					return nil, fmt.Errorf("%w: pipeline %s fails on @%s: %s", errFailed, s.Pipeline, r.Function, r.Message)
				case r.Status == store.Removed:
				case measured:
					values[r.Function] = value
				case r.NoSize == "":
					return nil, fmt.Errorf("pipeline %s does not measure %s", s.Pipeline, t.key)
				}
			}
		}
	}
	return values, nil
}

// blame returns the pass that makes a function of a module differ, or "". The case stands without one.
func (t *trials) blame(ctx context.Context, text []byte, function string) string {
	m, remove, err := t.write(text)
	defer remove()
	var traces [2]map[string]blame.Trace
	for side := 0; side < len(traces) && err == nil; side++ {
		traces[side], err = t.sides[side].trace(ctx, m, function, slices.Index(definitions(text), function))
	}
	account := blame.Find(function, func(name string) ([2]blame.Trace, bool) {
		base, inBase := traces[0][name]
		head, inHead := traces[1][name]
		return [2]blame.Trace{base, head}, inBase && inHead && base.Ordered == head.Ordered
	})
	if account == nil {
		return ""
	}
	return account.Pass()
}

func (s Side) trace(ctx context.Context, m *engine.Module, function string, position int) (map[string]blame.Trace, error) {
	switch e := s.Engine.(type) {
	case engine.Tracer:
		found, err := e.Trace(ctx, m, []string{function}, 1)
		return found.Functions, err
	case engine.Explainer:
		x, err := e.Explain(ctx, s.Pipeline, m, position)
		if err != nil {
			return nil, err
		}
		return map[string]blame.Trace{function: traceOf(x.Stages)}, nil
	}
	return nil, nil
}

// traceOf takes each run for a mention of its own.
func traceOf(stages []engine.Stage) blame.Trace {
	trace := blame.Trace{Hash: xxhash.Sum64String(stages[0].Listing), Instructions: stages[0].Instructions, Ordered: true}
	hash := trace.Hash
	for i, stage := range stages[1:] {
		if stage.Listing != "" {
			hash = xxhash.Sum64String(stage.Listing)
		}
		pass, _, _ := strings.Cut(stage.Pass, "<") // its options
		trace.Pipeline = append(trace.Pipeline, pass)
		trace.Runs = append(trace.Runs, blame.Run{Pass: pass, Step: i, Hash: hash, Instructions: stage.Instructions})
	}
	return trace
}
