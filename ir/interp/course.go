package interp

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// Goals let each branch suggest an input only a few times, so they do not lead far along one path: through
// the bytes of a signature, say, or back onto the path when a change has left it early. A course does. It
// notes where a replay turns away from some blocks, and the next input turns the other way there.

// A course leads to some blocks of one program.
type course struct {
	program  *program
	distance []int // by block: see [distances]
	attempt  uint8

	// Of the current replay.
	nearest, fatal, random turn   // the wrong turn that was closest, the one after which there is no way, and any branch at all
	branches               uint64 // that an input decides
	blockedAt              uint64 // how many had passed at a wrong turn that no input decides
	score                  score

	turnAt uint64 // if not 0, the branch to take for the random one
}

// A score is how far a replay has come along a course.
type score struct {
	distance int
	branches uint64 // that it had passed when it was last so near
}

func (s score) beats(other score) bool {
	return s.distance < other.distance || (s.distance == other.distance && s.branches > other.branches)
}

// A lead is the input that has come nearest to a block.
type lead struct {
	input
	score
}

// A turn is what should make one run of a branch go another way.
type turn struct {
	distance int // of the block that it then goes to
	changes  []override
}

func (c *course) begin() {
	c.nearest, c.fatal, c.random, c.branches = turn{}, turn{}, turn{}, 0
	c.blockedAt, c.score = 0, score{distance: math.MaxInt}
}

// noteTurn is told of a terminator that has taken a successor, and of how to make it take another.
func (m *search) noteTurn(p *program, in *inst, taken int32, toward func(succ int32) []override) {
	c := m.course
	succs := p.f.Succs(p.f.BlockOf(in.value))
	if len(succs) < 2 {
		return
	}
	if p.regs[in.a].from != 0 {
		c.branches++
		m.noise = scramble(m.seed+uint64(c.attempt), c.branches)
		other := (taken + 1 + int32(m.random()%uint64(len(succs)-1))) % int32(len(succs))
		chosen := c.turnAt == c.branches || (c.turnAt == 0 && m.random()%c.branches == 0)
		if chosen && (p != c.program || c.distance[succs[other].Block] > 0) {
			c.random = turn{changes: toward(other)}
		}
	}
	if p != c.program {
		return
	}
	best, went := int32(-1), c.distance[succs[taken].Block]
	for i, e := range succs {
		if d := c.distance[e.Block]; d > 0 && (best < 0 || d < c.distance[succs[best].Block]) {
			best = int32(i)
		}
	}
	if best < 0 {
		return
	}
	t := turn{distance: c.distance[succs[best].Block]}
	if now := (score{t.distance, min(c.branches, patientBranches)}); now.beats(c.score) {
		c.score = now
	}
	nearest := t.distance < went && (c.nearest.changes == nil || t.distance < c.nearest.distance || (t.distance == c.nearest.distance && m.random()%2 == 0))
	if went == 0 || nearest {
		t.changes = toward(best)
	}
	switch {
	case t.changes == nil && (went == 0 || (nearest && c.blockedAt == 0)):
		c.blockedAt = c.branches
	case t.changes == nil:
	case went == 0:
		c.fatal = t
	default:
		c.nearest = t
	}
}

func (m *search) noteBranchTurn(p *program, in *inst, taken int32) {
	m.noteTurn(p, in, taken, func(succ int32) (changes []override) {
		if !m.force(p, p.f.Arg(in.value, 0), succ == 0, m.course.attempt, &changes) {
			return nil
		}
		return changes
	})
}

func (m *search) noteSwitchTurn(p *program, in *inst, taken int32) {
	m.noteTurn(p, in, taken, func(succ int32) []override {
		value := m.random() % 64 // most likely no case
		if succ > 0 {
			value = p.f.Bits(p.f.Arg(in.value, int(succ)))
		}
		return m.moveAll(p, p.f.Arg(in.value, 0), p.regs[in.a], wanted{bits: value, attempt: m.course.attempt})
	})
}

// next returns the turn to take, if there is one.
func (c *course) next(r uint64) []override {
	order := [...]turn{c.fatal, c.nearest, c.random}
	switch {
	case r%8 == 0:
		order[0], order[2] = order[2], order[0]
	case c.nearest.changes != nil && c.nearest.distance < c.fatal.distance && r%8 < 6, r%8 == 1:
		order[0], order[1] = order[1], order[0]
	}
	for _, t := range order {
		if t.changes != nil {
			return t.changes
		}
	}
	return nil
}

const (
	maxStride       = 32  // by how many times a run may outlast the usual limit
	patientBranches = 200 // up to which a longer path to the same block counts as progress, as through a loop
)

// approach follows a course to a block from an input, for so many steps or until the two functions agree on a run of it.
func (h *hunt) approach(block ir.Block, in input, steps int, seed uint64) {
	m, p := h.m, h.guide
	m.course = &course{program: p, distance: distances(p.f, []ir.Block{block}, p.f.Preds)}
	defer func() { m.course = nil }()
	h.explorer.left -= p.f.NumBlocks()
	best := lead{in, score{distance: math.MaxInt}}
	for step := 0; step < steps && h.open(); step++ {
		r := scramble(seed, uint64(step))
		in.goal, in.keep, in.repairs = 0, false, maxRepairs
		m.course.attempt, m.course.turnAt = uint8(r>>8%2*(r>>16%6)), 0
		m.course.begin()
		if h.try(in) != nil && m.goals[p.starts[block]].run == m.serial {
			return
		}
		trace := m.traces[m.kept]
		if !trace.complete {
			h.scout(trace)
		}
		arrived := m.goals[p.starts[block]].run == m.serial
		if arrived {
			m.course.score = score{}
		}
		if !best.beats(m.course.score) {
			best = lead{in, m.course.score}
		} else if r>>32%3 == 0 {
			in = best.input
			continue
		}
		next := h.nextStep(in, trace, arrived, r)
		if next == in {
			break
		}
		in = next
	}
	if earlier, found := h.leads[block]; !found || best.beats(earlier.score) {
		h.leads[block] = best
	}
}

// nextStep returns what to try after an input, or that input if there is nothing.
func (h *hunt) nextStep(in input, trace *trace, arrived bool, r uint64) input {
	m, c := h.m, h.m.course
	var changes []override
	switch lost := !arrived && (c.fatal.changes != nil || c.blockedAt != 0); {
	case trace.complete || (lost && r>>24%4 != 0):
	case h.explorer.end.kind == endExhausted && in.stride < h.mostStride() && r>>26%3 == 0:
		in.stride = max(4*in.stride, 4)
		return in
	case h.explorer.end.kind == endExhausted && in.stride >= h.mostStride() && h.explorer.remedy != override{}:
		in.stride, changes = 0, []override{h.explorer.remedy}
	case h.explorer.remedy != override{} && (arrived || r>>24%4 != 1):
		changes = []override{h.explorer.remedy}
	}
	if changes == nil && c.blockedAt != 0 && c.fatal.changes == nil && r>>28%4 != 0 {
		// What decides that turn was most likely set by one of the last few branches.
		c.turnAt = max(1, c.blockedAt-min(c.blockedAt, r>>36%3*(r>>40%3)))
		h.scout(trace)
		changes = c.random.changes
	}
	if changes == nil {
		changes = c.next(r)
	}
	for _, o := range changes {
		in = m.with(in, o)
	}
	return in
}

func (h *hunt) mostStride() uint8 { return uint8(min(maxStride, 2*h.effort)) }

// scout replays a trace up to its very end, even if that was bad, only to see where the optimised function turns.
func (h *hunt) scout(t *trace) {
	m := h.m
	t.events = append(t.events[:t.recorded], event{kind: eventTrap})
	m.course.begin()
	m.replayWithin(t, t.effort)
	h.explorer.left -= m.steps + m.effort + setupEffort
}
