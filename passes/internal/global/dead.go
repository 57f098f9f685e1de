package global

import (
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	deadFunction pass.Rewrite = iota
	deadVariable
	borrowedBody
)

const dropBorrowed = 0

// DeadGlobals marks from the globals that other modules may need, and erases the rest.
var DeadGlobals = pass.Info{
	Name:    "dead-globals",
	Summary: "Remove the functions and variables that nothing uses, and that no other module needs",
	Options: []pass.Option{
		dropBorrowed: {Name: "borrowed", Summary: "Also drop available_externally bodies, which are only there to be inlined", Max: 1},
	},
	Rewrites: []string{deadFunction: "dead-function", deadVariable: "dead-variable", borrowedBody: "borrowed-body"},
	Scope:    pass.ModuleScope,
	New:      func() pass.Pass { return pass.Func(removeDeadGlobals) },
}

func removeDeadGlobals(c *pass.Context) {
	m := c.Module
	if c.Option(dropBorrowed) == 1 {
		dropBorrowedBodies(c)
	}
	live := findLive(m)
	for g, info := range m.Globals() {
		// The printer leaves out what passes declared and do not use. A debug record may be the text of a call.
		if live[g] || info.OnDemand || strings.HasPrefix(info.Name, "llvm.dbg.") {
			continue
		}
		if info.Kind == ir.GlobalFunc {
			c.Count(deadFunction)
		} else {
			c.Count(deadVariable)
		}
		m.EraseGlobal(g)
	}
}

func dropBorrowedBodies(c *pass.Context) {
	for _, f := range c.Module.Funcs() {
		info := c.Module.GlobalInfo(f.Global)
		if info.Linkage == ir.AvailableExternally && !slices.ContainsFunc(slices.Collect(f.Blocks()), f.AddressTaken) {
			info.Body, info.Defined, info.Linkage = nil, false, ir.External
			info.Personality, info.Prefix, info.Prologue, info.Attachments = 0, 0, 0, nil
			c.Count(borrowedBody)
		}
	}
}

func findLive(m *ir.Module) []bool {
	graph, live := analysis.NewCallGraph(m), make([]bool, m.NumGlobals())
	var work scratch.Stack[ir.Global]
	comdats := map[string][]ir.Global{} // a linker keeps or drops the members of one together
	for g, info := range m.Globals() {
		if info.Comdat != "" {
			comdats[info.Comdat] = append(comdats[info.Comdat], g)
		}
		// Without a name, its number is its place among the others.
		if !info.IsDiscardable() || ir.DisplayName(info.Name) != info.Name {
			work.Push(g)
		}
	}
	for work = appendNamedInMetadata(work, m); len(work) > 0; {
		g := work.Pop()
		if live[g] {
			continue
		}
		live[g] = true
		for _, r := range graph.References(g) {
			work.Push(r.To)
		}
		comdat := m.GlobalInfo(g).Comdat
		work = append(work, comdats[comdat]...)
		delete(comdats, comdat)
	}
	return live
}

var symbolInText = regexp.MustCompile(`@(?:([-\w$.]+)|"([^"]*)")`)

// appendNamedInMetadata adds the globals that metadata names, such as the argument of a template.
func appendNamedInMetadata(globals []ir.Global, m *ir.Module) []ir.Global {
	for md := range ir.MD(m.NumMD()) {
		info := m.MDInfo(md)
		globals = slices.AppendSeq(globals, m.GlobalsIn(info.Value))
		if info.Kind != ir.MDSpecialized || !strings.Contains(info.Text, "@") {
			continue
		}
		for _, match := range symbolInText.FindAllStringSubmatch(info.Text, -1) {
			globals = append(globals, m.LookupGlobal(match[1]+match[2]))
		}
	}
	return globals
}
