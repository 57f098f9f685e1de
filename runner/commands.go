package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A commandEngine runs `command` pipelines, on one whole module at a time.
type commandEngine []*commandPipeline

type commandPipeline struct {
	tool
	session *session
	name    string

	told, untimed sync.Once
	convictions   atomic.Int64
}

func newCommandEngine(ctx context.Context, s *session) (e commandEngine, err error) {
	for i, p := range s.config.Pipelines {
		if len(p.Command) == 0 {
			continue
		}
		if err := s.findTool(ctx, fmt.Sprintf("pipelines[%d].command", i), p.Command); err != nil {
			return nil, err
		}
		run := tool{p.Command, s.checkout.Root, time.Duration(s.config.Timeout), s.config.Optnone == config.OptimizeOptnone}
		e = append(e, &commandPipeline{tool: run, session: s, name: p.Name})
	}
	return e, nil
}

func (e commandEngine) pipelines() (described []store.Pipeline) {
	for _, p := range e {
		described = append(described, store.Pipeline{Name: p.name, Command: true, Definition: config.Quote(p.Words)})
	}
	return described
}

// Roughly what a command weighs against built-in passes. They only make shards more even.
const (
	commandFactor = 8
	commandStart  = 5000
)

func (e commandEngine) units(m *module, _ int) (units []unit) {
	weight := commandStart + commandFactor*m.instructions()
	if len(m.survey.Instructions) == 0 {
		return nil
	}
	for _, p := range e {
		units = append(units, unit{weight: weight, results: len(m.survey.Instructions), run: func(ctx context.Context, sl *slot) ([]store.Batch, error) {
			records, err := p.measure(ctx, sl.inspector, m)
			if err != nil {
				return nil, fmt.Errorf("pipeline %s on %s: %w", p.name, m.name, err)
			}
			return []store.Batch{records}, nil
		}})
	}
	return units
}

func (p *commandPipeline) measure(ctx context.Context, inspector *slot, m *module) (store.Batch, error) {
	scratch, err := command.NewScratch()
	if err != nil {
		return store.Batch{}, err
	}
	defer scratch.Remove()
	made, err := p.optimise(ctx, scratch, inspector, m.file)
	if err != nil {
		return store.Batch{}, err
	}
	if made.status != store.OK {
		return p.failed(m, made), nil
	}
	records := store.Batch{Workload: m.workload, Pipeline: p.name, Modules: []store.ModuleResult{
		{Module: m.name, CompileNS: store.Known(made.CPUNS), PeakBytes: store.Known(made.PeakBytes)},
	}}
	if err := (&inspection{p.session, inspector, m, made}).fill(ctx, &records); err != nil {
		return store.Batch{}, err
	}
	if !p.isOpt() {
		return records, nil
	}
	if err := p.convict(ctx, inspector, m, records.Results); err != nil {
		return store.Batch{}, err
	}
	records.Passes, err = p.timePasses(ctx, scratch, m)
	return records, err
}

// A product is what a command made of a module.
type product struct {
	command.Result
	status        store.Status
	input, output listing
}

// optimise runs the command and reads its output. An error is no fault of the command.
func (c tool) optimise(ctx context.Context, scratch command.Scratch, inspector *slot, m protocol.Module) (made product, err error) {
	if made.Result, err = c.invoke(ctx, scratch, m, protocol.Exec{}); err != nil {
		return made, err
	}
	if made.input, err = list(ctx, inspector, m); err != nil {
		return made, err
	}
	switch {
	case made.TimedOut:
		made.status = store.Timeout
	case made.Overflow:
		made.status = store.Invalid
	case made.Failure != "":
		made.status = store.Crash
	default:
		made.status = store.OK
		if made.output, err = listOutput(ctx, inspector, scratch); err != nil {
			made.status, made.Failure = store.Invalid, scratch.Hide(err.Error())
		}
	}
	if made.status != store.OK && ctx.Err() == nil {
		return made, scratch.CheckRoom(made.Message())
	}
	return made, ctx.Err()
}

// compare checks functions of the output, which the questions give by position.
func (p product) compare(ctx context.Context, inspector *slot, questions []question) ([]protocol.Check, error) {
	return ask(questions, func(pairs []protocol.Pair) (protocol.Reply, error) {
		request := protocol.Request{Op: protocol.OpCompare, Module: p.output.file, Original: p.input.file}
		for _, pair := range pairs {
			request.Functions = append(request.Functions, pair.Function)
		}
		return inspector.call(ctx, request)
	})
}

func listOutput(ctx context.Context, inspector *slot, scratch command.Scratch) (listing, error) {
	// Nothing at all is a valid module, and would look like a perfect optimiser.
	if info, err := os.Stat(scratch.Path(outFile)); err != nil || info.Size() == 0 || !info.Mode().IsRegular() {
		return listing{}, errors.New("the command wrote no output")
	}
	return list(ctx, inspector, protocol.Module{Path: scratch.Path(outFile), Name: outFile})
}

// failed records one failure against every function of a module, which keeps the whole message.
// If LLVM says which function it was on, only that one gets the pass.
func (p *commandPipeline) failed(m *module, made product) store.Batch {
	message := made.Message()
	records := store.Batch{Workload: m.workload, Pipeline: p.name, Modules: []store.ModuleResult{{Module: m.name, Message: message}}}
	cause := optlog.Cause(message)
	cause = strings.ToValidUTF8(cause[:min(len(cause), 400)], "")
	p.tell(m, message, cause)

	pass, function := optlog.Crashed(made.Output)
	isCulprit := func(in protocol.Input) bool { return string(in.Name) == function }
	own := &protocol.Failure{Status: string(made.status), Pass: pass, Message: cause}
	others := own
	if slices.ContainsFunc(made.input.functions, isCulprit) {
		others = &protocol.Failure{Status: own.Status, Message: fmt.Sprintf("its module failed on @%s: %s", function, cause)}
	}
	for _, in := range made.input.functions {
		failure := others
		if isCulprit(in) {
			failure = own
		}
		records.Results = append(records.Results, record(m.name, in, protocol.Result{Failure: failure}))
	}
	return records
}

// tell shows all that the command printed only once, since other modules are likely to fail alike.
func (p *commandPipeline) tell(m *module, message, cause string) {
	p.told.Do(func() { cause = message })
	p.session.noteFailure("pipeline %s failed on %s: %s", p.name, m.name, cause)
}

// timePasses runs opt again, since its timers slow it down.
func (p *commandPipeline) timePasses(ctx context.Context, scratch command.Scratch, m *module) (totals []store.PassTotal, err error) {
	path := scratch.Path("times.txt")
	ended, err := p.invoke(ctx, scratch, m.file, protocol.Exec{Words: []string{"-time-passes", "-info-output-file=" + path}})
	if err != nil {
		return nil, err
	}
	if ended.Failure != "" {
		if err := scratch.CheckRoom(ended.Message()); err != nil {
			return nil, err
		}
		p.untimed.Do(func() {
			p.session.warnf("pipeline %s has no times for the passes on %s: %s", p.name, m.name, ended.Message())
		})
		return nil, nil
	}
	report, _ := os.ReadFile(path) // there is none if no pass ran
	for _, t := range optlog.Times(string(report)) {
		totals = append(totals, store.PassTotal{Pass: t.Pass, NS: int64(t.Wall)})
	}
	return totals, nil
}
