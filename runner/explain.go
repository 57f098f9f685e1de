package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/arch/x86/x86asm"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A Function is a function of a workload.
type Function struct {
	Workload, Module, Symbol string

	module *module
	index  int
}

// An Explanation is one function on its way through a pipeline.
type Explanation struct {
	Function
	Pipeline  string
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

// passPipeline returns the position of a `passes` pipeline. The default is the last.
func passPipeline(cfg *config.Config, name string) (int, error) {
	var names []string
	for _, i := range slices.Backward(passPipelines(cfg)) {
		if name == "" || cfg.Pipelines[i].Name == name {
			return i, nil
		}
		names = slices.Insert(names, 0, cfg.Pipelines[i].Name)
	}
	if names == nil {
		return 0, fmt.Errorf("%s has no `passes` pipeline, and the passes of a command cannot be run one by one", cfg.Path)
	}
	return 0, fmt.Errorf("%s has no `passes` pipeline named %q; it has %q", cfg.Path, name, names)
}

// Explain follows the function that choose picks through a `passes` pipeline,
// which is the config's last if it is "". It stores nothing.
func Explain(ctx context.Context, cfg *config.Config, options Options, pipeline string, choose func([]Function) (Function, error)) (Explanation, error) {
	position, err := passPipeline(cfg, pipeline)
	if err != nil {
		return Explanation{}, err
	}
	s := &session{config: cfg, options: options}
	defer s.stopWorkers()
	if err := s.start(ctx); err != nil {
		return Explanation{}, err
	}
	functions, err := s.functions(ctx)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{Pipeline: cfg.Pipelines[position].Name}
	if e.Function, err = choose(functions); err != nil {
		return Explanation{}, err
	}
	err = e.follow(ctx, s.slots[0], protocol.Pair{Function: e.index, Pipeline: slices.Index(passPipelines(cfg), position)})
	if e.Assembly == "" && e.Failure == "" {
		e.NoCode = cmp.Or(e.NoCode, "the config's code generator is not the built-in one")
	}
	return e, err
}

func (s *session) functions(ctx context.Context) ([]Function, error) {
	if err := s.resolve(ctx); err != nil {
		return nil, err
	}
	modules := s.modules()
	functions := make([][]Function, len(modules))
	var next atomic.Int64
	err := s.onEverySlot(ctx, func(ctx context.Context, sl *slot) error {
		for i := int(next.Add(1)) - 1; i < len(modules); i = int(next.Add(1)) - 1 {
			m := modules[i]
			reply, err := sl.call(ctx, protocol.Request{Op: protocol.OpNames, Module: m.file})
			if err != nil {
				return err
			}
			for index, in := range reply.Inputs {
				functions[i] = append(functions[i], Function{m.workload, m.name, string(in.Name), m, index})
			}
		}
		return nil
	})
	return slices.Concat(functions...), err
}

func (e *Explanation) follow(ctx context.Context, sl *slot, pair protocol.Pair) error {
	request := protocol.Request{Op: protocol.OpExplain, Module: e.module.file, Pairs: []protocol.Pair{pair}}
	reply, err := sl.call(ctx, request)
	if death, died := errors.AsType[*client.Death](err); died && death.Phase != protocol.PhaseOther {
		// A new worker goes as far as the last one lived.
		if request.Runs = death.Runs; death.Phase == protocol.PhasePasses || death.Phase == protocol.PhaseInspect {
			request.Runs--
		}
		request.Runs = cmp.Or(request.Runs, -1)
		reply, err = sl.call(ctx, request)
		reply.Failure = failureOf(death)
	}
	if err != nil {
		return err
	}
	if len(reply.Explanation.Stages) == 0 {
		return client.ErrBadReply
	}
	for _, stage := range reply.Explanation.Stages {
		e.Stages = append(e.Stages, Stage(stage))
	}
	if f := reply.Failure; f != nil {
		e.Failure = fmt.Sprintf("%s in %s: %s", f.Status, cmp.Or(f.Pass, "an unknown pass"), f.Message)
	}
	e.Assembly, e.CodeBytes, e.NoCode = disassemble(reply.Explanation.Code, reply.Explanation.Links), len(reply.Explanation.Code), reply.Explanation.NoCode
	return nil
}

// disassemble names, after each instruction, the symbol that it refers to.
func disassemble(code []byte, links []protocol.Link) string {
	var out strings.Builder
	slices.SortFunc(links, func(a, b protocol.Link) int { return a.Offset - b.Offset })
	for at := 0; at < len(code); {
		inst, err := x86asm.Decode(code[at:], 64)
		text := fmt.Sprintf(".byte %#02x", code[at])
		if err != nil || inst.Op == 0 {
			inst = x86asm.Inst{Len: 1}
		} else {
			text = x86asm.IntelSyntax(inst, 0, nil)
		}
		mnemonic, _, _ := strings.Cut(text, " ")
		distance, branches := inst.Args[0].(x86asm.Rel)
		if branches {
			text = fmt.Sprintf("%s %04x", mnemonic, at+inst.Len+int(distance))
		}
		for ; len(links) > 0 && links[0].Offset < at+inst.Len; links = links[1:] {
			if text += "  ; "; branches {
				text = mnemonic + " "
			}
			text += strings.ReplaceAll(string(links[0].Symbol), "\n", `\n`)
		}
		fmt.Fprintf(&out, "%04x  %-20x  %s\n", at, code[at:at+inst.Len], text)
		at += inst.Len
	}
	return out.String()
}
