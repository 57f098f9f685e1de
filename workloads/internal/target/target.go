// Package target writes the modules of built workloads. They are for one
// machine, x86-64 Linux, so that they are the same wherever they are built.
package target

import (
	"bytes"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

const (
	triple     = "x86_64-unknown-linux-gnu"
	dataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
)

// A Module keeps each finished function as text, which is a fraction of the size of its body.
type Module struct {
	*ir.Module
	verifier ir.Verifier
	printer  *llvm.Printer
	texts    []llvm.Text
	spare    []*ir.Func
}

// NewModule returns an empty module.
func NewModule(name string) *Module {
	m := ir.NewModule()
	m.SourceFile, m.Triple = name, triple
	if err := m.SetDataLayout(dataLayout); err != nil {
		panic(err)
	}
	return &Module{Module: m, printer: llvm.NewPrinter(m)}
}

// Begin returns a builder at the entry of an empty body for g, which must have none yet.
func (m *Module) Begin(g ir.Global) ir.Builder {
	info := m.GlobalInfo(g)
	if info.Defined {
		panic("two functions have the symbol " + info.Name)
	}
	info.Defined = true
	f := new(ir.Func)
	if last := len(m.spare) - 1; last >= 0 {
		f, m.spare = m.spare[last], m.spare[:last]
	}
	f.Reset(m.Module, g)
	return f.AtEnd(f.NewBlock())
}

// End takes back a finished body. One that does not verify is its builder's fault, and a panic.
func (m *Module) End(f *ir.Func) {
	if err := m.verifier.Verify(f); err != nil {
		panic(err)
	}
	m.texts, m.spare = append(m.texts, m.printer.Func(f)), append(m.spare, f)
}

// Text returns the whole module.
func (m *Module) Text() ([]byte, error) {
	var text bytes.Buffer
	err := llvm.PrintTexts(&text, m.Module, m.texts)
	return text.Bytes(), err
}
