package worker

import (
	"bytes"
	"errors"
	"os"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// probe looks for any fault of one pair, with the IR verified after every pass.
func (w *worker) probe(request protocol.Request) (reply protocol.Reply, err error) {
	input, err := w.onlyInput(request)
	if err != nil {
		return reply, err
	}
	reply.Failure = failure(w.replay(request.Pairs[0], input, 0, func(_ *passes.Step, f *ir.Func, _ bool) error { return w.verifier.Verify(f) }))
	if reply.Failure == nil {
		w.status.Switch(protocol.PhaseCheck)
		if w.checker.check(input, &w.scratch).Verdict == interp.Differs.String() {
			reply.Checks = w.checkPrinted(input)
			reply.Failure, err = w.blameMiscompile(request)
		}
	}
	reply.Runs = int(w.status.Runs.Load())
	return reply, err
}

// checkPrinted checks the output as `optbench check` would see it: in a module
// of its own, where more differences are excused.
func (w *worker) checkPrinted(input *ir.Func) []protocol.Check {
	text, err := printAlone(&w.scratch)
	if err != nil {
		return nil
	}
	printed, err := llvm.Parse("", text, 1)
	if err != nil {
		return nil
	}
	return []protocol.Check{new(checker).check(input, printed.Funcs()[0])}
}

// advance writes the module with one function, as some runs of passes leave it.
func (w *worker) advance(request protocol.Request) error {
	input, err := w.onlyInput(request)
	if err != nil {
		return err
	}
	if err := w.replay(request.Pairs[0], input, request.Runs, func(*passes.Step, *ir.Func, bool) error { return nil }); err != nil {
		return err
	}
	text, err := printAlone(&w.scratch)
	if err != nil {
		return err
	}
	return os.WriteFile(request.Path, text, 0o600)
}

func (w *worker) onlyInput(request protocol.Request) (*ir.Func, error) {
	if len(request.Pairs) != 1 {
		return nil, errors.New(string(request.Op) + " takes exactly one pair")
	}
	inputs, err := w.inputsOf(request.Module, request.Pairs)
	if err != nil {
		return nil, err
	}
	return inputs[0], nil
}

func printAlone(f *ir.Func) ([]byte, error) {
	var text bytes.Buffer
	err := llvm.PrintTexts(&text, f.Module, []llvm.Text{llvm.NewPrinter(f.Module).Func(f)})
	return text.Bytes(), err
}
