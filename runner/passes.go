package runner

import (
	"context"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// The most that one batch holds, unless a single function is larger: enough to
// hide the cost of a request, and little enough to share a module out evenly.
const (
	batchFunctions    = 128
	batchInstructions = 20_000
)

// A passEngine runs `passes` pipelines, in the workers.
type passEngine struct {
	session   *session
	described []store.Pipeline // like [protocol.Setup.Pipelines]
	checker   int              // the version of the workers' checker; 0 if outputs are not checked
	unstable  sync.Once
}

// passPipelines returns the positions in the config of the `passes` pipelines.
func passPipelines(cfg *config.Config) (positions []int) {
	for i, p := range cfg.Pipelines {
		if len(p.Passes) > 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

func passSetup(cfg *config.Config) protocol.Setup {
	setup := protocol.Setup{Codegen: cfg.Codegen.Name(), Optnone: cfg.Optnone == config.OptimizeOptnone}
	for _, i := range passPipelines(cfg) {
		setup.Pipelines = append(setup.Pipelines, cfg.Pipelines[i].Text())
	}
	return setup
}

// newPassEngine asks a worker what the pipelines mean, since only it knows which passes it has.
func newPassEngine(ctx context.Context, s *session) (*passEngine, error) {
	worker, err := s.slots[0].worker(ctx)
	if err != nil && len(s.config.Worker) > 0 {
		return nil, s.config.Blame("worker", err)
	} else if err != nil {
		return nil, err
	}
	e := &passEngine{session: s}
	if s.config.Check {
		if e.checker = worker.Hello.Checker; e.checker == 0 {
			s.warnf("behaviour is not checked, since the worker is too old to have a checker")
		}
	}
	for i, position := range passPipelines(s.config) {
		written, parsed := s.config.Pipelines[position], worker.Pipelines[i]
		if parsed.Error != "" {
			key := fmt.Sprintf("pipelines[%d].passes[%d]", position, elementAt(written.Passes, parsed.Column))
			return nil, s.config.Blame(key, fmt.Errorf("pipeline %q: %s", written.Name, parsed.Error))
		}
		e.described = append(e.described, store.Pipeline{Name: written.Name, Definition: parsed.Definition, Steps: parsed.Steps})
	}
	return e, nil
}

// elementAt returns which of the elements, joined by commas, holds a column.
func elementAt(elements []string, column int) int {
	for i, element := range elements {
		if column -= utf8.RuneCountInString(element) + 1; column <= 0 {
			return i
		}
	}
	return len(elements) - 1
}

func (e *passEngine) pipelines() []store.Pipeline { return e.described }

func (e *passEngine) units(m *module, grain int) (units []unit) {
	if len(e.described) == 0 {
		return nil
	}
	sizes := m.survey.Instructions
	for start, end := 0, 0; start < len(sizes); start = end {
		weight := sizes[start]
		for end++; end < len(sizes) && end-start < batchFunctions && weight+sizes[end] <= grain; end++ {
			weight += sizes[end]
		}
		first, count := start, end-start
		units = append(units, unit{
			weight: weight * len(e.described), results: count * len(e.described),
			run: func(ctx context.Context, sl *slot) ([]store.Batch, error) {
				return newBatch(e, m, first, count).run(ctx, sl)
			},
		})
	}
	return units
}
