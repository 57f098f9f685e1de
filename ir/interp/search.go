package interp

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

// A search looks for inputs on which the original is defined, and which between them reach all of it.
type search struct {
	arithmetic
	vocabulary
	findings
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

func (m *search) addGoals(n int) int32 {
	if !m.recording {
		return 0
	}
	m.goals = append(m.goals, make([]goal, n)...)
	return int32(len(m.goals) - n)
}

func (m *search) addSite() int32 {
	if !m.recording {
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
	if g := &m.goals[i]; !g.covered && g.run != m.serial {
		g.run, m.reached = m.serial, append(m.reached, i)
	}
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

// suggest queues the current input with one choice changed.
func (m *search) suggest(goal int32, p priority, o override) {
	next := m.with(m.input, o)
	next.goal, next.repairs, next.keep = goal, 0, p >= toAlias
	m.goals[goal].queued = true
	m.queues[p] = append(m.queues[p], next)
}

func (m *search) nextInput() (input, bool) {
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

// vary returns an input that takes the path of a kept trace, with daring values for what did not steer it.
func (m *search) vary(index int, seed uint64) input {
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

func (m *search) gatherConstants(p *program) {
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

func (m *search) random() uint64 {
	m.noise = scramble(m.noise, 1)
	return m.noise
}
