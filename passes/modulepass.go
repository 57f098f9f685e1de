package passes

import (
	"fmt"
	"time"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

func (d *Driver) runModulePass(step *Step, m *ir.Module) (changed bool, err error) {
	if d.isOverLimit() {
		return false, nil
	}
	defer d.catch(nil, &err)
	if d.Enter != nil {
		d.Enter(nil)
	}
	before, stats := takeSnapshot(m), &d.stats[step.Pass]
	d.context.Module, d.context.Func, d.clock = m, nil, time.Since(d.epoch)
	d.begin(step)
	d.invoke(step)
	if changed = before.differs(m); changed {
		stats.Changes++
		stats.Removed += before.instructions - countInstructions(m)
	}

	if d.Verify && changed {
		d.running = step // IR broken badly enough can crash the verifier
		err = d.verifyChanges(m, before)
		if d.running = nil; err != nil {
			return changed, &InvalidError{*step, err}
		}
	}
	if d.After != nil {
		d.After(step, nil, changed)
	}
	return changed, nil
}

func (d *Driver) verifyChanges(m *ir.Module, before snapshot) error {
	graph := analysis.NewCallGraph(m)
	for g, info := range m.Globals() {
		for _, r := range graph.References(g) {
			if !m.HasGlobal(r.To) {
				return fmt.Errorf("@%s uses @%s, which has been erased", ir.DisplayName(info.Name), ir.DisplayName(m.GlobalInfo(r.To).Name))
			}
		}
		if info.Kind == ir.GlobalVar && (info.ValueType == 0 || (info.Init != 0 && m.ConstInfo(info.Init).Type != info.ValueType)) {
			return fmt.Errorf("@%s has no type, or an initial value of another", ir.DisplayName(info.Name))
		}
		if info.Body != nil && before.differsIn(m, g) {
			if err := d.verifier.Verify(info.Body); err != nil {
				return err
			}
		}
	}
	return nil
}

// A snapshot tells whether a module has changed, so that no pass has to say.
type snapshot struct {
	globals      []globalState
	instructions int
}

type globalState struct {
	present, constant bool
	linkage           ir.Linkage
	unnamedAddr       string
	align             uint64
	init, personality ir.Const
	sig               ir.Sig
	body              *ir.Func
	edits             uint64
}

func stateOf(m *ir.Module, g ir.Global) globalState {
	info := m.GlobalInfo(g)
	state := globalState{m.HasGlobal(g), info.Constant, info.Linkage, info.UnnamedAddr, info.Align, info.Init, info.Personality, info.Sig, info.Body, 0}
	if info.Body != nil {
		state.edits = info.Body.Edits()
	}
	return state
}

func takeSnapshot(m *ir.Module) snapshot {
	s := snapshot{make([]globalState, m.NumGlobals()), countInstructions(m)}
	for g := range m.Globals() {
		s.globals[g] = stateOf(m, g)
	}
	return s
}

func (s snapshot) differs(m *ir.Module) bool {
	for g := range ir.Global(m.NumGlobals()) {
		if s.differsIn(m, g) {
			return true
		}
	}
	return false
}

func (s snapshot) differsIn(m *ir.Module, g ir.Global) bool {
	switch {
	case int(g) >= len(s.globals):
		return m.HasGlobal(g) && !m.GlobalInfo(g).OnDemand
	case !m.HasGlobal(g):
		return s.globals[g].present
	}
	return s.globals[g] != stateOf(m, g)
}

func countInstructions(m *ir.Module) (sum int) {
	for _, f := range m.Funcs() {
		sum += f.NumInsts()
	}
	return sum
}
