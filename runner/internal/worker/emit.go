package worker

import (
	"errors"
	"fmt"
	"os"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// emit writes a module for another code generator: the pairs optimised, the
// other functions as they were read, and all of them lowered.
func (w *worker) emit(request protocol.Request) error {
	if err := w.source.open(request.Module); err != nil {
		return err
	}
	lower, err := w.registry.Parse(protocol.LowerPass)
	if err != nil {
		return err
	}
	lowerer := passes.NewDriver(w.registry)
	lowerer.OptNone = true
	pipelines := map[int]int{}
	for _, pair := range request.Pairs {
		if pair.Pipeline < 0 || pair.Pipeline >= len(w.pipelines) {
			return fmt.Errorf("there is no pipeline number %d", pair.Pipeline)
		}
		pipelines[pair.Function] = pair.Pipeline
	}
	file := w.source.file
	printer, texts := llvm.NewPrinter(file.Module), make([]llvm.Text, len(file.Funcs))
	var input ir.Func
	for i := range texts {
		if err := w.source.reader.Read(i, &input); err != nil {
			return err
		}
		f := &input
		if pipeline, ok := pipelines[i]; ok {
			if f, err = &w.scratch, w.rerun(protocol.Pair{Function: i, Pipeline: pipeline}, &input); err != nil {
				return err
			}
		}
		w.status.Switch(protocol.PhaseOther)
		if err := lowerer.Run(lower, f); err != nil {
			return err
		}
		texts[i] = printWithSymbol(printer, f)
	}
	out, err := os.Create(request.Path)
	if err != nil {
		return err
	}
	return errors.Join(llvm.PrintTexts(out, file.Module, texts), out.Close())
}

// printWithSymbol prints a private function as internal: the code is the same, and it gets a symbol to be measured by.
func printWithSymbol(printer *llvm.Printer, f *ir.Func) llvm.Text {
	if info := f.Module.GlobalInfo(f.Global); info.Linkage == ir.Private {
		info.Linkage = ir.Internal
		defer func() { info.Linkage = ir.Private }()
	}
	return printer.Func(f)
}

// writeObject has the built-in generator compile a module that has been lowered.
func writeObject(request protocol.Request) error {
	module, _, err := parse(request.Module)
	if err != nil {
		return err
	}
	out, err := os.Create(request.Path)
	if err != nil {
		return err
	}
	return errors.Join(amd64.WriteObject(out, module, 1), out.Close())
}
