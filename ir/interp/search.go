package interp

// An input is a seed, and the choices that are made otherwise than the seed would.
type input struct {
	seed     uint64
	style    style
	override int32 // the last of a chain
	goal     int32 // what it is meant to reach, or 0
	repairs  uint8 // how many inputs in a row before it were of no use
	keep     bool  // even if it reaches nothing new
	stride   uint8 // how many times the usual limit its run may take
	failing  uint8 // which allocation gives null, from 1
	folded   bool  // strcmp and llvm.is.constant answer as they may when an optimiser folds them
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
	choiceUndef
	choiceSubclass // of the class in value
	choiceBool     // True or False

	lastComparison // no override, but a way to repair: make that come out otherwise
)

// A goal is a block, or one outcome of an instruction, that some input should reach.
type goal struct {
	covered, queued bool
	dropped         bool // it is of no use to the aim
	tries, rounds   uint8
	rank            int16  // the lowest is tried first, in a search that has an aim
	run             uint32 // that last reached it
}

// A siteState is what one run has seen of an instruction.
type siteState struct {
	run         uint32
	choices     int32
	visits      int32
	override    int32
	gap, closed uint64 // between the operands at the latest forecast, and since the one before
	steps       int32  // of the run by then
	outcomes    uint8
	nullTested  bool // a pointer that it made up has been compared with null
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

// A search looks for inputs on which the original is defined, and which between them reach all of it.
type search struct {
	arithmetic
	vocabulary
	findings
	course   *course
	thorough bool // the optimised function steers it too, and it spends more
}

// Findings are what a search has learnt about one function.
type findings struct {
	traces     []*trace // beyond kept, for their memory
	kept       int
	failure    string // why the first input was of no use
	goals      []goal
	sites      []siteState // one for each instruction, and site 0 for the arguments
	overrides  []override
	queues     [priorities][]input
	probed     map[override]bool
	ranked     bool
	patience   uint8 // added to the attempts at each goal, so that a later round tries new ways
	constants  []uint64
	favourites map[habit]*override

	// Of the current run.
	input      input
	noise      uint64
	reached    []int32    // goals that are not covered yet
	also       []override // what the latest solution needs changed besides
	latest     comparison
	misfit     override // mends the first two pointers that should have been into one array
	repeated   []comparison
	touches    [4]touch // the latest, in a ring
	touchCount int
}

func (m *search) addGoals(n int) int32 {
	if !m.steers() {
		return 0
	}
	m.goals = append(m.goals, make([]goal, n)...)
	return int32(len(m.goals) - n)
}

func (m *search) addSite() int32 {
	if !m.steers() {
		return 0
	}
	m.sites = append(m.sites, siteState{})
	return int32(len(m.sites) - 1)
}

func (m *search) site(i int32) *siteState {
	s := &m.sites[i]
	if s.run != m.serial {
		*s = siteState{run: m.serial}
	}
	return s
}

func (m *search) reachGoal(i int32) {
	g := &m.goals[i]
	if !g.covered && g.run != m.serial {
		m.reached = append(m.reached, i)
	}
	g.run = m.serial
}

// wants reports whether an input that aims at a goal is welcome.
func (m *search) wants(i int32) bool {
	g := &m.goals[i]
	return !g.covered && !g.queued && g.tries < maxTries && g.run != m.serial
}

func (m *search) with(base input, o override) input {
	o.previous = base.override
	m.overrides = append(m.overrides, o)
	base.override = int32(len(m.overrides) - 1)
	return base
}

// suggest queues the current input with some choices changed.
func (m *search) suggest(goal int32, p priority, changes ...override) {
	next := m.input
	for _, o := range changes {
		next = m.with(next, o)
	}
	next.goal, next.repairs, next.keep = goal, 0, p >= toAlias
	m.goals[goal].queued = true
	m.queues[p] = append(m.queues[p], next)
}

// nextInput takes one from the queues down to a priority.
func (m *search) nextInput(lowest priority) (input, bool) {
	for p := range m.queues[:lowest+1] {
		for q := &m.queues[p]; len(*q) > 0; {
			if m.ranked && priority(p) != toRepair {
				m.promoteBest(*q)
			}
			next := (*q)[0]
			*q = (*q)[1:]
			if next.goal == 0 || priority(p) == toRepair {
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

// promoteBest moves the input whose goal ranks lowest to the front.
func (m *search) promoteBest(queue []input) {
	best := 0
	for i, in := range queue {
		if m.goals[in.goal].rank < m.goals[queue[best].goal].rank {
			best = i
		}
	}
	queue[0], queue[best] = queue[best], queue[0]
}

// beginRun prepares to steer from an input.
func (m *search) beginRun(in input) {
	m.input, m.reached, m.repeated = in, m.reached[:0], m.repeated[:0]
	m.also = m.also[:0]
	m.latest, m.misfit, m.touchCount = comparison{}, override{}, 0
}

// install links the overrides of an input to their sites, the latest first.
func (m *search) install(in input) {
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

func (m *search) gatherConstants(p *program) {
	const most = 256
	for i, had := 0, len(m.constants); i < len(p.code) && len(m.constants) < had+most; i++ {
		if in := &p.code[i]; in.action == doCompare || in.action == doBinary || in.action == doSwitch {
			for _, arg := range p.f.Args(in.value) {
				if n, ok := p.f.IntValue(arg); ok {
					m.constants = append(m.constants, uint64(n))
				}
			}
		}
	}
}

func (m *search) random() uint64 {
	m.noise = scramble(m.noise, 1)
	return m.noise
}
