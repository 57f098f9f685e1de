package turns

import (
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// locate returns the positions in their modules of the functions of stored results. It leaves out any that it cannot find.
// Where modules are compiled whole, one position stands for all, and no file is read.
func locate(modules []*engine.Module, results []store.Result, whole bool) map[*engine.Module][]int {
	wanted := map[string]map[string]bool{}
	for _, r := range results {
		if wanted[r.Module] == nil {
			wanted[r.Module] = map[string]bool{}
		}
		wanted[r.Module][r.Function] = true
	}
	found := map[*engine.Module][]int{}
	for _, m := range modules {
		if wanted[m.Name] == nil {
			continue
		}
		if whole {
			found[m] = []int{0}
			continue
		}
		text, readErr := workloads.ReadFile(m.File.Path)
		file, err := llvm.Open(m.Name, text)
		if readErr != nil || err != nil {
			continue // it changed since the survey, as any worker will say
		}
		for position, global := range file.Funcs {
			if wanted[m.Name][file.Module.GlobalInfo(global).Name] {
				found[m] = append(found[m], position)
			}
		}
	}
	return found
}
