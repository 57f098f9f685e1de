package builtin

import (
	"slices"

	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// sizeTotals adds up the time of each pass, over its steps, for each class of size.
func sizeTotals(passes []string, steps []protocol.Step, inputs []protocol.Input) (totals []store.SizeTotal) {
	var classes [protocol.SizeClasses]store.SizeTotal
	for _, in := range inputs {
		class := &classes[protocol.SizeClass(in.Instructions)]
		class.Functions++
		class.Instructions += in.Instructions
	}
	for i, step := range steps {
		for class, t := range classes {
			if t.Functions == 0 {
				continue
			}
			if slices.Index(passes, passes[i]) < i {
				t = store.SizeTotal{} // its first step counted the functions
			}
			t.Pass, t.Class = passes[i], class
			if class < len(step.BySize) {
				t.NS = step.BySize[class]
			}
			totals = append(totals, t)
		}
	}
	return totals
}
