package interp

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// An input is a seed, and the choices that are made otherwise than the seed would.
type input struct {
	seed     uint64
	style    style
	override int32 // the last of a chain
	goal     int32 // what it is meant to reach, or 0
	repairs  uint8 // how many inputs in a row before it were of no use
	keep     bool  // even if it reaches nothing new
}

type override struct {
	key      choiceKey
	kind     overrideKind
	value    uint64
	previous int32
	sameSite int32 // in the current input
}

type overrideKind uint8

const (
	choiceValue  overrideKind = iota
	choiceFresh               // a pointer to a new object
	choiceFrozen              // to one that never changes
	choiceHollow              // the address in value, or else a new one, without its provenance
	choiceMisaligned
	choicePoison
	choiceSubclass // of the class in value
	choiceBool     // True or False

	lastComparison // no override, but a way to repair: make that come out otherwise
)

// A goal is a block, or one outcome of an instruction, that some input should reach.
type goal struct {
	covered, queued bool
	tries           uint8
	run             uint32 // that last reached it
}

// A siteState is what one run has seen of an instruction.
type siteState struct {
	run        uint32
	choices    int32
	visits     int32
	override   int32
	outcomes   uint8
	nullTested bool // a pointer that it made up has been compared with null
}

// A priority orders the inputs that wait.
type priority uint8

const (
	toRepair priority = iota
	toNewBlock
	toBoundary
	toAlias
	toProbe
	priorities
)

// An explorer searches for inputs on which the original is defined, and which between them reach all of it.
type explorer struct {
	traces     []*trace // beyond kept, for their memory
	kept       int
	failure    string // why the first input was of no use
	goals      []goal
	sites      []siteState // one for each instruction, and site 0 for the arguments
	overrides  []override
	queues     [priorities][]input
	useful     []input // those of the traces that were kept
	constants  []uint64
	favourites map[habit]*override

	// Of the current run.
	input      input
	noise      uint64
	reached    []int32 // goals that are not covered yet
	latest     comparison
	repeated   []comparison
	touches    [4]touch // the latest, in a ring
	touchCount int
}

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

func (m *machine) addGoals(n int) int32 {
	if !m.recording {
		return 0
	}
	m.goals = append(m.goals, make([]goal, n)...)
	return int32(len(m.goals) - n)
}

func (m *machine) addSite() int32 {
	if !m.recording {
		return 0
	}
	m.sites = append(m.sites, siteState{})
	return int32(len(m.sites) - 1)
}

func (m *machine) site(i int32) *siteState {
	s := &m.sites[i]
	if s.run != m.run {
		*s = siteState{run: m.run}
	}
	return s
}

func (m *machine) reachGoal(i int32) {
	if g := &m.goals[i]; !g.covered && g.run != m.run {
		g.run, m.reached = m.run, append(m.reached, i)
	}
}

// wants reports whether an input that aims at a goal is welcome.
func (m *machine) wants(i int32) bool {
	g := &m.goals[i]
	return !g.covered && !g.queued && g.tries < maxTries && g.run != m.run
}

func (m *machine) with(base input, o override) input {
	o.previous = base.override
	m.overrides = append(m.overrides, o)
	base.override = int32(len(m.overrides) - 1)
	return base
}

// suggest queues the current input with one choice changed.
func (m *machine) suggest(goal int32, p priority, o override) {
	next := m.with(m.input, o)
	next.goal, next.repairs, next.keep = goal, 0, p >= toAlias
	m.goals[goal].queued = true
	m.queues[p] = append(m.queues[p], next)
}

func (m *machine) nextInput() (input, bool) {
	for p := range m.queues {
		for q := &m.queues[p]; len(*q) > 0; {
			next := (*q)[0]
			*q = (*q)[1:]
			if next.goal == 0 {
				return next, true
			}
			g := &m.goals[next.goal]
			if g.queued = false; !g.covered {
				g.tries++
				return next, true
			}
		}
	}
	return input{}, false
}

// explore records the traces of f.
func (m *machine) explore(f *ir.Func) {
	m.explorer = explorer{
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
	s := search{m: m, left: min(baseEffort+effortPerInst*size, maxEffort), runLimit: baseRunEffort + runEffortShare*size}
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

// A search spends the budget of one function.
type search struct {
	m              *machine
	left, runLimit int
}

func (s *search) open(reserve int) bool { return s.left > reserve && s.m.kept < maxTraces }

func (s *search) drain(reserve int) {
	for s.open(reserve) {
		next, ok := s.m.nextInput()
		if !ok {
			return
		}
		s.try(next)
	}
}

// tryPoison gives poison to the first few parameters that may have it, one at a time.
func (s *search) tryPoison(root *program) {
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

func (m *machine) gatherConstants(p *program) {
	const most = 256
	for i := 0; i < len(p.code) && len(m.constants) < most; i++ {
		if in := &p.code[i]; in.action == doCompare || in.action == doBinary || in.action == doSwitch {
			for _, arg := range p.f.Args(in.value) {
				if n, ok := p.f.IntValue(arg); ok {
					m.constants = append(m.constants, uint64(n))
				}
			}
		}
	}
}

// vary returns an input that takes the path of a kept trace, with daring values for what did not steer it.
func (m *machine) vary(index int, seed uint64) input {
	const most = 12
	next, choices := m.useful[index], m.traces[index].choices
	next.goal, next.keep, next.repairs = 0, true, maxRepairs
	m.input, m.noise = input{style: wild}, seed
	for i := len(choices) - 1; i > 0; i-- {
		switch c := &choices[i]; {
		case c.compared || c.leaf.scalar.IsPtr() || m.random()%uint64(max(len(choices), 2*most)) >= most:
		case c.leaf.scalar.IsFloat():
			next = m.with(next, override{key: c.key, value: m.chooseFloat(c.leaf, noPromise)})
		default:
			next = m.with(next, override{key: c.key, value: m.daringInteger(c.leaf.width)})
		}
	}
	return next
}

// try runs the original on one input, and keeps the trace if it is of use.
func (s *search) try(in input) {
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

// install links the overrides of an input to their sites, the latest first.
func (m *machine) install(in input) {
	for i := in.override; i != 0; i = m.overrides[i].previous {
		m.overrides[i].sameSite = 0
		link := &m.site(m.overrides[i].key.site).override
		for *link != 0 {
			link = &m.overrides[*link].sameSite
			m.effort++
		}
		*link = i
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
