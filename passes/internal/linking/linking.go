// Package linking says how far the body of a function speaks for what its callers will get.
package linking

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// IsFinal reports whether a call of f runs just the instructions that f has now.
func IsFinal(f *ir.Func) bool {
	return f.Module.GlobalInfo(f.Global).IsExact() && !IsUnfinished(f)
}

// IsUnfinished reports whether the body of f leaves something out: it is assembly, or a later pass will split or instrument it.
func IsUnfinished(f *ir.Func) bool {
	return slices.ContainsFunc([]string{"naked", "presplitcoroutine", `"instrument-function-entry"`}, f.Attrs().Lists)
}
