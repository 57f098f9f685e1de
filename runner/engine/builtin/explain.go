package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Explain makes it an [engine.Explainer].
func (e *Engine) Explain(ctx context.Context, pipeline string, m *engine.Module, function int) (x engine.Explanation, err error) {
	worker := e.workers.Slot(0)
	pair := protocol.Pair{Function: function, Pipeline: slices.Index(e.Pipelines(), pipeline)}
	request := protocol.Request{Op: protocol.OpExplain, Module: m.File, Pairs: []protocol.Pair{pair}}
	reply, err := worker.Call(ctx, request)
	if death, died := errors.AsType[*client.Death](err); died && death.Phase != protocol.PhaseOther {
		// A new worker goes as far as the last one lived.
		survived := death.Runs
		if death.Phase == protocol.PhasePasses || death.Phase == protocol.PhaseInspect {
			survived--
		}
		request.Runs = cmp.Or(survived, -1)
		reply, err = worker.Call(ctx, request)
		reply.Failure = death.Failure()
	}
	if err != nil {
		return x, err
	}
	found := reply.Explanation
	if len(found.Stages) == 0 {
		return x, client.ErrBadReply
	}

	x = engine.Explanation{Assembly: disassemble(found.Code, found.Links), CodeBytes: len(found.Code), NoCode: found.NoCode}
	for _, stage := range found.Stages {
		x.Stages = append(x.Stages, engine.Stage(stage))
	}
	if f := reply.Failure; f != nil {
		x.Failure = fmt.Sprintf("%s in %s: %s", f.Status, cmp.Or(f.Pass, "an unknown pass"), f.Message)
	} else if x.Assembly == "" {
		x.NoCode = cmp.Or(x.NoCode, "the config's code generator is not the built-in one")
	}
	return x, nil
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
			text += "  ; "
			if branches {
				text = mnemonic + " "
			}
			text += strings.ReplaceAll(string(links[0].Symbol), "\n", `\n`)
		}
		fmt.Fprintf(&out, "%04x  %-20x  %s\n", at, code[at:at+inst.Len], text)
		at += inst.Len
	}
	return out.String()
}
