package shrink

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

// WithCallees returns the module with one definition, and those that it refers to, however indirectly.
// The function is made visible, so that an optimiser keeps it.
func WithCallees(text []byte, function int) []byte {
	m, _ := load(text)
	m.GlobalInfo(m.funcs[function].Global).Linkage = ir.External
	m.texts[function] = llvm.NewPrinter(m.Module).Func(m.funcs[function])
	return m.reachedFrom([]int{function})
}

// WithCallers is like [WithCallees], but keeps the function as it is, and with it its callers, which may be all that is known of its arguments.
func WithCallers(text []byte, function int) []byte {
	m, _ := load(text)
	roots, references := []int{function}, m.references()
	for caller, callees := range references {
		if caller != function && callees[function] {
			m.GlobalInfo(m.funcs[caller].Global).Linkage = ir.External
			m.texts[caller] = llvm.NewPrinter(m.Module).Func(m.funcs[caller])
			roots = append(roots, caller)
		}
	}
	return m.reachedFrom(roots)
}

// references returns, for each definition, those that its instructions name.
func (m module) references() []map[int]bool {
	positions := map[ir.Global]int{}
	for i, f := range m.funcs {
		positions[f.Global] = i
	}
	all := make([]map[int]bool, len(m.funcs))
	for i, f := range m.funcs {
		all[i] = map[int]bool{}
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				for _, arg := range f.Args(v) {
					if callee, defined := positions[f.GlobalOf(arg)]; defined {
						all[i][callee] = true
					}
				}
			}
		}
	}
	return all
}

func (m module) reachedFrom(roots []int) []byte {
	references, reached := m.references(), make([]bool, len(m.funcs))
	for work := roots; len(work) > 0; work = work[1:] {
		if reached[work[0]] {
			continue
		}
		reached[work[0]] = true
		for callee := range references[work[0]] {
			work = append(work, callee)
		}
	}
	var kept []llvm.Text
	for i, text := range m.texts {
		if reached[i] {
			kept = append(kept, text)
		}
	}
	return prune(m.print(kept))
}
