package worker

import (
	"errors"
	"fmt"
	"os"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// optimiseModule runs one pipeline on a whole module. The passes change that, so it is read afresh each time.
func (w *worker) optimiseModule(request protocol.Request) (reply protocol.Reply, err error) {
	if len(request.Pairs) != 1 || request.Pairs[0].Pipeline < 0 || request.Pairs[0].Pipeline >= len(w.pipelines) {
		return reply, fmt.Errorf("%s takes exactly one pair, with a pipeline of the setup", request.Op)
	}
	p := w.pipelines[request.Pairs[0].Pipeline]
	w.status.Switch(protocol.PhaseOther)
	m, funcs, err := parse(request.Module)
	if err != nil {
		return reply, err
	}
	followed := newFollower(m, request.Follow)
	p.driver.Verify, p.driver.Limit, p.driver.After = request.Verify, request.Runs, nil
	if len(followed.histories) > 0 {
		p.driver.After = followed.after
	}

	out := protocol.Output{Results: make([]protocol.Result, 1)}
	timed(func() {
		p.counter, p.counted = newThreadCounter(w.counter), request.Pass
		defer p.counter.close()
		if request.Runs >= 0 {
			out.Results[0].CompileNS, reply.Place, err = p.runModule(m, funcs)
		}
		out.Executed = p.counter.take(protocol.DumpLabel(request.Label, p.index), nil)
	})
	out.Steps, out.Rewrites = p.takeTotals()
	reply.Outputs, reply.Runs, reply.Failure, reply.Histories = []protocol.Output{out}, int(p.runs), failure(err), followed.finish()
	if reply.Failure != nil || request.Path == "" {
		return reply, nil
	}
	texts, broken := w.print(m)
	if broken != nil {
		reply.Failure = &protocol.Failure{Status: protocol.Invalid, Message: broken.Error()}
	} else {
		err = writeModule(request.Path, m, texts)
	}
	return reply, err
}

// print leaves it to whoever reads the output to verify it. It fails only on IR that cannot even be printed.
func (w *worker) print(m *ir.Module) (texts []llvm.Text, err error) {
	defer w.status.Switch(protocol.PhaseOther)
	printer := llvm.NewPrinter(m)
	err = guarded(func() error {
		for _, f := range m.Funcs() {
			w.status.Switch(protocol.PhaseInspect)
			texts = append(texts, printer.Func(f))
		}
		return nil
	})
	return texts, err
}

func writeModule(path string, m *ir.Module, texts []llvm.Text) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	printed := llvm.PrintTexts(out, m, texts)
	_, ended := out.WriteString("\n") // an empty file would be taken for no output
	return errors.Join(printed, ended, out.Close())
}

// timeModule is [worker.time] for a worker that takes whole modules. Each output has one result.
func (w *worker) timeModule(request protocol.Request) (outputs []protocol.Output, err error) {
	for _, p := range w.pipelines {
		request.Pairs = []protocol.Pair{{Pipeline: p.index}}
		reply, err := w.optimiseModule(request)
		if err != nil {
			return nil, err
		}
		reply.Outputs[0].Results[0].Failure = reply.Failure
		outputs = append(outputs, reply.Outputs[0])
	}
	return outputs, nil
}

// runModule is [pipeline.run] for a whole module, whose definitions were these.
func (p *pipeline) runModule(m *ir.Module, funcs []*ir.Func) (ns int64, last protocol.Place, err error) {
	positions := make(map[*ir.Func]int, len(funcs))
	for i, f := range funcs {
		positions[f] = i
	}
	// The timeout is for each function's way to the next module pass, and for each of those.
	p.driver.Enter = func(f *ir.Func) {
		function, isInput := positions[f]
		if !isInput {
			function = protocol.NoFunction
		}
		p.status.Enter(protocol.PhasePasses, protocol.Pair{Function: function, Pipeline: p.index})
	}
	ns = p.clock(0, func() { err = p.driver.RunModule(p.parsed, m, 1) })
	if p.last != nil {
		last = protocol.Place{Pass: p.last.Name, Function: int(p.status.Function.Load())}
	}
	return ns, last, err
}
