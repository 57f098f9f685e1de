package interp

import (
	"cmp"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// The budget of a function grows with its size. Its unit is one instruction executed.
const (
	baseEffort     = 6_000
	effortPerInst  = 90
	maxEffort      = 1_500_000
	baseRunEffort  = 1_200
	runEffortShare = 3  // of a run, for each instruction
	setupEffort    = 40 // of starting a run
	maxTraces      = 400
	maxTries       = 3
	maxRepairs     = 6
	resumedInsts   = 200 // added to the size of a function with dynamic objects
	dynamicFactor  = 4   // an operator or a guard stands for several instructions
)

// An explorer spends the budget of one function.
type explorer struct {
	m              *machine
	left, runLimit int

	// Of the latest run.
	end    ending
	remedy override // if it ended badly, and there is a course
}

// explore records the traces of f, which is as large as so many instructions.
func (m *machine) explore(f *ir.Func, size int) {
	m.findings = findings{
		traces: m.traces, goals: reuse.Zeroed(m.goals, 1), sites: reuse.Zeroed(m.sites, 1), overrides: reuse.Zeroed(m.overrides, 1),
		constants: m.constants[:0], reached: m.reached, repeated: m.repeated,
	}
	m.hasClasses, m.labels = false, nil
	m.vocabulary = vocabulary{classes: m.classes[:0], shapes: m.shapes[:0]}
	root := &m.roots[original]
	m.compile(root, f)
	m.symbols.addressesMatter = m.hasClasses
	m.gatherConstants(root)
	if m.dynamic {
		size = dynamicFactor*size + resumedInsts
	}
	s := explorer{m: m, left: min(baseEffort+effortPerInst*size, maxEffort), runLimit: runLimitFor(size)}
	reserve := s.left / 4
	for i, style := range [...]style{calm, wild, aliasing, mixed} {
		s.try(input{seed: uint64(i + 1), style: style, keep: true})
	}
	s.drain(reserve)
	if !m.dynamic { // bytecode has no poison
		s.tryPoison(root)
	}
	for round := 0; round < 12+2*min(m.kept, 12) && s.open(0); round++ {
		if seed := uint64(round + 5); round%2 == 0 || m.kept == 0 {
			s.try(input{seed: seed, style: [...]style{wild, mixed, wild, aliasing}[round/2%4], keep: true})
		} else {
			s.try(m.vary(m.traces[scramble(seed, 0)%uint64(m.kept)], seed))
		}
		s.drain(reserve / 2)
	}
	if m.kept == 0 { // perhaps it is only long
		s.runLimit *= 30
		s.try(input{seed: 1, keep: true})
	}
}

func runLimitFor(size int) int { return baseRunEffort + runEffortShare*size }

func (s *explorer) open(reserve int) bool { return s.left > reserve && s.m.kept < maxTraces }

func (s *explorer) drain(reserve int) {
	for s.open(reserve) {
		next, ok := s.m.nextInput(toProbe)
		if !ok {
			return
		}
		s.try(next)
	}
}

// tryPoison gives poison to the first few parameters that may have it, one at a time. A thorough search does so lane by lane.
func (s *explorer) tryPoison(root *program) {
	nth, left := int32(0), 4
	if s.m.thorough {
		left = 16
	}
	for i := range root.f.NumParams() {
		param := root.f.Param(i)
		t := root.f.Type(param)
		cells := root.unit.cells(t)
		wanted := !root.f.ParamAttrs(param).Has(ir.NoUndef) && (t.IsInt() || s.m.thorough) && !s.m.callers.known
		for cell := int32(0); wanted && cell < cells && left > 0; cell++ {
			left--
			s.tryOverride(override{key: choiceKey{0, nth + cell}, kind: choicePoison})
			if s.m.thorough && root.unit.Scalar(t).IsInt() {
				s.tryOverride(override{key: choiceKey{0, nth + cell}, kind: choiceUndef})
			}
		}
		nth += cells
	}
}

func (s *explorer) tryOverride(o override) {
	kept := s.m.kept
	for seed := uint64(1); seed <= 3 && s.open(0); seed++ {
		s.try(s.m.with(input{seed: seed, keep: true, repairs: maxRepairs}, o))
		if s.m.kept == kept { // it is undefined, and most likely always
			break
		}
	}
}

// try runs the original on one input, and keeps the trace if it is of use.
func (s *explorer) try(in input) {
	m := s.m
	if t := s.record(in); t != nil && (len(t.goals) > 0 || in.keep) {
		m.cover(t.goals, true)
		m.kept++
	}
}

// record runs the original on one input. It returns the trace, which is good until the next, or nil if that binds nothing.
func (s *explorer) record(in input) *trace {
	m := s.m
	if m.kept == len(m.traces) {
		m.traces = append(m.traces, new(trace))
	}
	t := m.traces[m.kept]
	t.reset(scramble(in.seed, 0))
	t.input = in
	m.enter(original)
	m.resetRun(t, s.runLimit*int(max(in.stride, 1)))
	m.beginRun(in)
	m.install(in)
	end := m.attempt(func() {
		m.chooseArguments(&m.roots[original])
		m.runRoot()
	})
	s.left -= m.steps + m.effort + setupEffort
	goals := len(m.reached)
	s.end, s.remedy, t.recorded = end, override{}, len(t.events)
	if t.complete = end.kind == endComplete; !t.complete {
		goals = t.cutAtBarrier()
		m.failure = cmp.Or(m.failure, end.reason)
		aimed := m.thorough && m.goals[in.goal].tries > 0 && !m.goals[in.goal].covered
		if goals < len(m.reached) || m.kept == 0 || (in.keep && in.goal == 0) || aimed {
			m.repair(end)
		}
		if m.course != nil {
			m.input.repairs = uint8(m.random() % maxTries)
			if o, ok := m.remedy(end); ok {
				s.remedy = o
			}
		}
	}
	if len(t.events) > 0 || m.course != nil {
		t.goals = append(t.goals, m.reached[:goals]...)
		m.closeTrace(t)
	}
	if len(t.events) == 0 {
		return nil
	}
	return t
}

// cutAtBarrier drops the events that undefined behaviour may undo, and returns how many new goals remain.
func (t *trace) cutAtBarrier() int {
	for ; len(t.events) > 0; t.events = t.events[:len(t.events)-1] {
		if last := &t.events[len(t.events)-1]; last.barrier {
			return last.goals
		}
	}
	return 0
}

func (m *search) cover(goals []int32, covered bool) {
	for _, g := range goals {
		m.goals[g].covered = covered
	}
}

// closeTrace adds what a replay needs of the state in which the recording ended.
func (m *machine) closeTrace(t *trace) {
	for i := range m.madeUp {
		o := &m.madeUp[i]
		t.madeUp = append(t.madeUp, object{
			low: o.low, high: o.high, usage: o.usage, public: o.public, immutable: o.immutable, madeBy: o.madeBy,
			backing: backing{backedByWorld, 0, newObjectID(classMadeUp, i)}, layout: o.layout, reusable: o.reusable,
		})
	}
	t.allocations = m.allocations
	t.effort, t.deoptimised = m.steps+m.effort, m.deoptimised
	callees, variables := t.callees, t.variables
	t.reliance = m.reliance
	t.callees, t.variables = append(callees, m.callees...), append(variables, m.variables...)
}
