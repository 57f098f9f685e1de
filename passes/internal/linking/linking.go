// Package linking says how far the body of a function speaks for what its callers will get.
package linking

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// IsReplaceable reports whether the static or the dynamic linker may put a function that does something else in the place of f.
func IsReplaceable(f *ir.Func) bool {
	info := f.Module.GlobalInfo(f.Global)
	isBoundHere := info.DSOLocal || info.Linkage.IsLocal() || info.Visibility != ""
	return info.IsInterposable() || (!isBoundHere && hasFlag(f.Module, "SemanticInterposition"))
}

// IsFinal reports whether a call of f runs just the instructions that f has now.
func IsFinal(f *ir.Func) bool {
	return f.Module.GlobalInfo(f.Global).IsExact() && !IsReplaceable(f) && !IsUnfinished(f)
}

// IsUnfinished reports whether the body of f leaves something out: it is assembly, or a later pass will split or instrument it.
func IsUnfinished(f *ir.Func) bool {
	return slices.ContainsFunc(f.Attrs().All(), func(a ir.Attr) bool {
		return a.Name == "naked" || a.Name == "presplitcoroutine" || a.Name == `"instrument-function-entry"`
	})
}

func hasFlag(m *ir.Module, name string) bool {
	isSet := func(flag ir.MD) bool {
		parts := m.MDInfo(flag).Operands // how to merge it, its name and its value
		return len(parts) == 3 && m.MDInfo(parts[1]).Text == name && m.ConstInfo(m.MDInfo(parts[2]).Value).Bits != 0
	}
	return slices.ContainsFunc(m.NamedMD, func(list ir.NamedMD) bool {
		return list.Name == "llvm.module.flags" && slices.ContainsFunc(list.Nodes, isSet)
	})
}
