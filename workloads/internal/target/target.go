// Package target names the one machine that built workloads are for, so that
// they are the same wherever they are built.
package target

import "github.com/optbench/optbench/ir"

// NewModule returns an empty module for x86-64 Linux.
func NewModule(name string) *ir.Module {
	m := ir.NewModule()
	m.SourceFile, m.Triple = name, "x86_64-unknown-linux-gnu"
	if err := m.SetDataLayout("e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"); err != nil {
		panic(err)
	}
	return m
}
