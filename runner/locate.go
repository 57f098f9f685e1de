package runner

import (
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// locate returns the positions in their modules of the functions of stored results. It leaves out any that it cannot find.
func (s *session) locate(workload string, results []store.Result) map[*module][]int {
	wanted := map[string]map[string]bool{}
	for _, r := range results {
		if wanted[r.Module] == nil {
			wanted[r.Module] = map[string]bool{}
		}
		wanted[r.Module][r.Function] = true
	}
	found := map[*module][]int{}
	for _, m := range s.modules() {
		if m.workload != workload || wanted[m.name] == nil {
			continue
		}
		text, readErr := workloads.ReadFile(m.file.Path)
		file, err := llvm.Open(m.name, text)
		if readErr != nil || err != nil {
			continue // it changed since the survey, as any worker will say
		}
		for position, global := range file.Funcs {
			if wanted[m.name][file.Module.GlobalInfo(global).Name] {
				found[m] = append(found[m], position)
			}
		}
	}
	return found
}
