package interp

import (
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
	followedInsts  = 400 // added to the size of a function whose calls are followed
	resumedInsts   = 200 // and to that of one with dynamic objects
	dynamicFactor  = 4   // an operator or a guard stands for several instructions
)

// explore records the traces of f.
func (m *machine) explore(f *ir.Func) {
	m.findings = findings{
		traces: m.traces, goals: reuse.Zeroed(m.goals, 1), sites: reuse.Zeroed(m.sites, 1), overrides: reuse.Zeroed(m.overrides, 1),
		useful: m.useful[:0], constants: m.constants[:0], reached: m.reached, repeated: m.repeated,
	}
	m.vocabulary = vocabulary{classes: m.classes[:0], shapes: m.shapes[:0]}
	root := &m.roots[original]
	m.compile(root, f)
	m.symbols.addressesMatter = m.hasClasses
	m.gatherConstants(root)
	size := f.NumInsts()
	if m.followCalls {
		size += followedInsts
	}
	if m.dynamic {
		size = dynamicFactor*size + resumedInsts
	}
	s := explorer{m: m, left: min(baseEffort+effortPerInst*size, maxEffort), runLimit: baseRunEffort + runEffortShare*size}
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
			s.try(m.vary(int(scramble(seed, 0)%uint64(m.kept)), seed))
		}
		s.drain(reserve / 2)
	}
	if m.kept == 0 { // perhaps it is only long
		s.runLimit *= 30
		s.try(input{seed: 1, keep: true})
	}
}

// An explorer spends the budget of one function.
type explorer struct {
	m              *machine
	left, runLimit int
}

func (s *explorer) open(reserve int) bool { return s.left > reserve && s.m.kept < maxTraces }

func (s *explorer) drain(reserve int) {
	for s.open(reserve) {
		next, ok := s.m.nextInput()
		if !ok {
			return
		}
		s.try(next)
	}
}

// tryPoison gives poison to the first few parameters that may have it, one at a time.
func (s *explorer) tryPoison(root *program) {
	const most = 4
	nth, tried := int32(0), 0
	for i := 0; i < root.f.NumParams() && tried < most && s.open(0); i++ {
		param := root.f.Param(i)
		if !root.f.ParamAttrs(param).Has(ir.NoUndef) && root.f.Type(param).IsInt() {
			tried++
			kept := s.m.kept
			for seed := uint64(1); seed <= 3 && s.open(0); seed++ {
				s.try(s.m.with(input{seed: seed, keep: true, repairs: maxRepairs}, override{key: choiceKey{0, nth}, kind: choicePoison}))
				if s.m.kept == kept { // it is undefined, and most likely always
					break
				}
			}
		}
		nth += root.unit.cells(root.f.Type(param))
	}
}

// try runs the original on one input, and keeps the trace if it is of use.
func (s *explorer) try(in input) {
	m := s.m
	if m.kept == len(m.traces) {
		m.traces = append(m.traces, new(trace))
	}
	t := m.traces[m.kept]
	t.reset(scramble(in.seed, 0))
	m.resetRun(t, s.runLimit)
	m.input, m.reached, m.repeated, m.latest = in, m.reached[:0], m.repeated[:0], comparison{}
	m.touchCount = 0
	m.install(in)
	end := m.attempt(func() {
		m.chooseArguments(&m.roots[original])
		m.runRoot()
	})
	s.left -= m.steps + m.effort + setupEffort
	goals := len(m.reached)
	if t.complete = end.kind == endComplete; !t.complete {
		goals = t.cutAtBarrier()
		if m.failure == "" {
			m.failure = end.reason
		}
		if goals < len(m.reached) || m.kept == 0 || in.keep && in.goal == 0 {
			m.repair(end)
		}
	}
	if len(t.events) > 0 && (goals > 0 || in.keep) {
		m.keep(t, goals)
	}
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

func (m *machine) keep(t *trace, goals int) {
	blocks := m.roots[original].blockGoals
	for _, g := range m.reached[:goals] {
		if m.goals[g].covered = true; blocks.start <= g && g < blocks.end {
			t.blocks++
		}
	}
	for i, o := range m.madeUp {
		t.madeUp = append(t.madeUp, object{
			low: o.low, high: o.high, reachedLow: o.reachedLow, reachedHigh: o.reachedHigh, public: o.public, immutable: o.immutable,
			backing: backing{backedByWorld, 0, newObjectID(classMadeUp, i)}, reachedEpoch: o.reachedEpoch, layout: o.layout, reusable: o.reusable,
		})
	}
	t.effort, t.deoptimised = m.steps+m.effort, m.deoptimised
	t.callees, t.usedInternal, t.aliasedLocal = append(t.callees, m.callees...), m.usedInternal, m.aliasedLocal
	m.kept++
	m.useful = append(m.useful, m.input)
}
