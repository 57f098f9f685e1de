package runner

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// newSubject returns the pipeline on trial, or the command if that is nil.
func (r *reduction) newSubject(pipeline *passes.Pipeline) (subject, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	sl := &slot{launcher: &launcher{options: client.Options{Command: []string{self, "worker"}, Timeout: r.Timeout}}}
	if pipeline != nil {
		sl.launcher.options.Setup = protocol.Setup{Pipelines: []string{pipeline.String()}, Optnone: r.Optnone}
		return &passSubject{sl}, nil
	}
	here, err := os.Getwd()
	return &commandSubject{tool{r.Command, here, r.Timeout, r.Optnone}, sl}, err
}

type passSubject struct{ *slot }

func (s *passSubject) close() { s.stop() }

func (s *passSubject) try(ctx context.Context, m protocol.Module, functions []int) (fault, error) {
	for _, function := range functions {
		reply, err := s.call(ctx, protocol.Request{Op: protocol.OpProbe, Module: m, Pairs: []protocol.Pair{{Function: function}}})
		death, died := errors.AsType[*client.Death](err)
		switch {
		case died && death.Phase == protocol.PhaseCheck: // no fault of a pass
		case died && death.Phase != protocol.PhaseOther:
			return fault{Failure: *failureOf(death), function: function, runs: death.Runs}, nil
		case err != nil:
			return fault{}, err
		case reply.Failure != nil:
			unprinted := reply.Failure.Status == protocol.Miscompile && !slices.ContainsFunc(reply.Checks, differs)
			return fault{*reply.Failure, function, reply.Runs, unprinted}, nil
		}
	}
	return fault{}, nil
}

func differs(c protocol.Check) bool { return c.Verdict == string(store.Differs) }

type commandSubject struct {
	tool
	inspector *slot
}

func (s *commandSubject) close() { s.inspector.stop() }

func (s *commandSubject) try(ctx context.Context, m protocol.Module, functions []int) (fault, error) {
	scratch, err := command.NewScratch()
	if err != nil {
		return fault{}, err
	}
	defer scratch.Remove()
	made, err := s.optimise(ctx, scratch, s.inspector, m)
	if err != nil {
		return fault{}, err
	}
	if made.status != store.OK {
		pass, _ := optlog.Crashed(made.Output)
		failure := protocol.Failure{Status: string(made.status), Pass: pass, Message: made.Message()}
		return fault{Failure: failure, function: -1}, nil
	}
	positions := map[string]int{}
	for i, out := range made.output.functions {
		positions[string(out.Name)] = i
	}
	var questions []question
	var asked []int
	for _, function := range functions {
		if i, kept := positions[string(made.input.functions[function].Name)]; kept {
			questions, asked = append(questions, question{pair: protocol.Pair{Function: i}}), append(asked, function)
		}
	}
	checks, err := made.compare(ctx, s.inspector, questions)
	if at := slices.IndexFunc(checks, differs); at >= 0 {
		return fault{Failure: protocol.Failure{Status: protocol.Miscompile, Message: checks[at].Difference()}, function: asked[at]}, nil
	}
	return fault{}, err
}
