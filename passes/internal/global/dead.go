package global

import (
	"encoding/hex"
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
	m, aliased := c.Module, map[ir.Global]bool{}
	for g, info := range m.Globals() {
		if info.Kind == ir.GlobalAlias {
			aliased[objectOf(m, g)] = true
		}
	}
	for _, f := range m.Funcs() {
		info := m.GlobalInfo(f.Global)
		// What must be inlined may be defined nowhere else, so its body stays for a later inliner.
		if info.Linkage != ir.AvailableExternally || aliased[f.Global] || f.Attrs().Lists("alwaysinline") {
			continue
		}
		if !slices.ContainsFunc(slices.Collect(f.Blocks()), f.AddressTaken) {
			info.Body, info.Defined, info.Linkage = nil, false, ir.External
			info.Personality, info.Prefix, info.Prologue, info.Attachments = 0, 0, 0, nil
			c.Count(borrowedBody)
		}
	}
}

// maxAliasChain ends the search in a cycle of aliases, which is not valid.
const maxAliasChain = 64

// objectOf looks through aliases.
func objectOf(m *ir.Module, g ir.Global) ir.Global {
	for i := 0; i < maxAliasChain && m.GlobalInfo(g).Kind == ir.GlobalAlias; i++ {
		g, _, _ = m.ConstAddress(m.GlobalInfo(g).Init)
	}
	return g
}

func findLive(m *ir.Module) []bool {
	graph, live := analysis.NewCallGraph(m), make([]bool, m.NumGlobals())
	var work scratch.Stack[ir.Global]
	comdats := map[string][]ir.Global{} // a linker keeps or drops the members of one together
	for g, info := range m.Globals() {
		if comdat := m.GlobalInfo(objectOf(m, g)).Comdat; comdat != "" {
			comdats[comdat] = append(comdats[comdat], g)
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

var (
	symbolInText = regexp.MustCompile(`@(?:([-\w$.]+)|"([^"]*)")`)
	escapeInName = regexp.MustCompile(`\\(?:\\|[[:xdigit:]]{2})`)
)

func unescape(name string) string {
	return escapeInName.ReplaceAllStringFunc(name, func(escape string) string {
		if char, err := hex.DecodeString(escape[1:]); err == nil {
			return string(char)
		}
		return `\`
	})
}

// appendNamedInMetadata adds the globals that metadata names, such as the argument of a template.
func appendNamedInMetadata(globals []ir.Global, m *ir.Module) []ir.Global {
	for md := range ir.MD(m.NumMD()) {
		info := m.MDInfo(md)
		globals = slices.AppendSeq(globals, m.GlobalsIn(info.Value))
		if info.Kind != ir.MDSpecialized || !strings.Contains(info.Text, "@") {
			continue
		}
		for _, match := range symbolInText.FindAllStringSubmatch(info.Text, -1) {
			globals = append(globals, m.LookupGlobal(match[1]+unescape(match[2])))
		}
	}
	return globals
}
