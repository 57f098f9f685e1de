package moved

import (
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/workloads"
)

// A Position is a function among the definitions of its module.
type Position struct {
	Module   *engine.Module
	Function int
}

// Locate returns the positions of those places that it can find.
// Where modules are compiled whole, the first position stands for all, and no file is read.
func Locate(modules []*engine.Module, places []Place, whole bool) map[Place]Position {
	wanted := map[string][]Place{}
	for _, p := range places {
		wanted[p.Module] = append(wanted[p.Module], p)
	}
	found := map[Place]Position{}
	for _, m := range modules {
		if wanted[m.Name] == nil {
			continue
		}
		var positions map[string]int
		if !whole {
			positions = positionsIn(m)
		}
		for _, p := range wanted[m.Name] {
			if position, defined := positions[p.Function]; defined || whole {
				found[p] = Position{m, position}
			}
		}
	}
	return found
}

func positionsIn(m *engine.Module) map[string]int {
	text, readErr := workloads.ReadFile(m.File.Path)
	file, err := llvm.Open(m.Name, text)
	if readErr != nil || err != nil {
		return nil // it changed since the survey, as any worker will say
	}
	positions := make(map[string]int, len(file.Funcs))
	for position, global := range file.Funcs {
		positions[file.Module.GlobalInfo(global).Name] = position
	}
	return positions
}
