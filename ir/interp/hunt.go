package interp

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/ir"
)

// A hunt looks for a difference with the optimised function as its guide. That has the code
// which was inlined, once for each place, and its comparisons follow from the same choices as the original's.
// So each input is recorded and replayed at once, and both runs suggest the next.
type hunt struct {
	*trial
	explorer explorer
	guide    *program   // the optimised function
	wanted   []ir.Block // of it
	leads    map[ir.Block]lead
	firstTo  map[int32]input // by the goal of a block
	targets  []int32         // the goals of the blocks that changed
	goals    span            // those of the optimised function
	useful   []input         // that reached something new
	effort   int
	aimed    bool // at the targets
	freezes  bool // the original does
	ran      bool // some target, on an input on which the two agree
	narrowed bool // only inputs that run a target count
}

// The budget of a hunt, beside that of exploring.
const (
	baseHunt       = 20_000
	huntPerInst    = 250
	maxHunt        = 5_000_000
	leastAimedHunt = 500_000 // for each unit of effort
	maxAimedHunt   = 100_000_000
	resolvedInputs = 6
	approachSteps  = 12
	variants       = 6  // of one input
	idleRounds     = 40 // in a row that reach nothing new
)

func newHunt(t *trial, job task, size int) *hunt {
	m := t.m
	size = max(size, 2*job.after.NumInsts())
	h := &hunt{trial: t, aimed: job.effort > 0, effort: max(job.effort, 1)}
	h.freezes = job.focus == nil && slices.ContainsFunc(m.roots[original].code, func(in inst) bool { return in.op == ir.OpFreeze })
	h.explorer = explorer{m: m, left: min(baseHunt+huntPerInst*size, maxHunt), runLimit: 2 * runLimitFor(size)}
	if h.aimed {
		h.explorer.left = min(max(h.explorer.left, leastAimedHunt)*h.effort, maxAimedHunt)
	}
	guide := &m.roots[optimised]
	m.gatherConstants(guide)
	if job.focus != nil {
		h.aimAtCalls(guide, job.between)
		guide = h.focusOn(job.focus)
	}
	h.goals = span{guide.blockGoals.start, guide.goalStarts[len(guide.goalStarts)-1]}
	for _, b := range job.changed {
		h.targets = append(h.targets, guide.starts[b])
	}
	h.guide, h.wanted, h.firstTo = guide, slices.Collect(guide.f.Blocks()), map[int32]input{}
	h.leads = map[ir.Block]lead{}
	if h.aimed {
		h.rank(guide, job.changed, -1000)
		h.wanted = job.changed
	}
	return h
}

func (h *hunt) open() bool { return h.explorer.left > 0 && h.Verdict != Differs }

func (h *hunt) ranChange() bool { return h.ran || len(h.targets) == 0 }

func (h *hunt) run() {
	m := h.m
	for i := 0; i < m.kept && h.Verdict != Differs; i++ {
		h.pursue(m.traces[i])
	}
	h.counting = false // the inputs from here on differ from one optimised function to the next
	if h.aimed {
		h.drain(8)
	} else {
		h.drain(2)
	}
	for seed := uint64(1); seed <= resolvedInputs && h.open() && h.freezes; seed++ {
		h.tryResolutions(input{seed: seed, style: style(seed % 3)})
	}
	idle := 0
	for round := uint64(1); h.open() && idle < idleRounds*h.effort; round++ {
		if h.aimed && h.ran && !h.narrowed && (round > idleRounds || h.ranAllTargets()) {
			h.narrow()
		}
		had := len(h.useful)
		if block := h.unreached(round); block != 0 && round%4 != 0 {
			h.approach(block, h.startFor(block, round), approachSteps*min(h.effort, 4), round)
			h.drain(64)
		} else {
			h.branchOut(round)
		}
		if idle++; len(h.useful) > had {
			idle = 0
		}
	}
}

func (h *hunt) ranAllTargets() bool {
	return !slices.ContainsFunc(h.targets, func(g int32) bool { return !h.m.goals[g].covered })
}

// narrow begins again with the paths through the code that changed, since it takes more than running it to show a fault.
func (h *hunt) narrow() {
	const kept = 16 // of the inputs so far
	m := h.m
	for g := range m.goals {
		goal := &m.goals[g]
		within := h.goals.start <= int32(g) && int32(g) < h.goals.end
		goal.covered, goal.queued, goal.tries = goal.dropped || !within, false, 0
	}
	m.queues, m.probed = [priorities][]input{}, nil
	earlier := h.useful
	h.useful, h.narrowed = nil, true
	for i := len(earlier) - 1; i >= 0 && h.open() && len(h.useful) < kept; i-- {
		h.try(earlier[i])
	}
	h.drain(3)
}

// branchOut runs a useful input again, with new attempts at the goals beside its path, and then some that are like it.
func (h *hunt) branchOut(round uint64) {
	m := h.m
	parent := input{seed: 1000 + round, style: style(round / 4 % 5), keep: true}
	if len(h.useful) > 0 && (round%4 != 0 || h.narrowed) {
		recent := 1 + scramble(round, 1)%uint64(len(h.useful))
		parent = h.useful[uint64(len(h.useful))-1-scramble(round, 2)%recent]
	}
	for g := range m.goals {
		if goal := &m.goals[g]; goal.tries >= maxTries && int(goal.rounds) < min(maxRounds*h.effort, math.MaxUint8) && round%4 == 1 {
			goal.tries, goal.rounds = maxTries-1, goal.rounds+1
		}
	}
	h.explorer.left -= len(m.goals) / 64
	m.patience = uint8(round % 6)
	var children []input
	if trace := cmp.Or(h.try(parent), m.traces[m.kept]); len(trace.choices) > 1 { // one that is undefined may be near one that is not
		for i := range uint64(variants) {
			if seed := scramble(round, i+3); i%3 == 0 {
				children = append(children, m.vary(trace, seed))
			} else {
				children = append(children, m.mutate(trace, seed))
			}
		}
	}
	for _, child := range children {
		if h.open() {
			h.try(child)
		}
	}
	h.drain(16)
}

// maxRounds is how often a goal gets another attempt.
const maxRounds = 6

// drain tries the inputs that wait, with at most a share of what is left. Until a target has run, it tries only those that lead there.
func (h *hunt) drain(share int) {
	reserve := h.explorer.left - h.explorer.left/share
	for h.open() && (h.explorer.left > reserve || len(h.retries) > 0) {
		if len(h.retries) > 0 {
			next := h.retries[0]
			h.retries = h.retries[1:]
			h.try(next)
			continue
		}
		lowest := toProbe
		if h.aimed && !h.ran {
			lowest = toNewBlock
		}
		next, ok := h.m.nextInput(lowest)
		if !ok {
			return
		}
		h.try(next)
	}
}

// try records an input and replays it. It returns the trace, if there is one.
func (h *hunt) try(in input) *trace {
	m := h.m
	if len(h.suspects) > 0 {
		m.follow(h.suspects)
		h.suspects = h.suspects[:0]
	}
	trace := h.explorer.record(in)
	if trace != nil {
		m.cover(trace.goals, true)
		h.pursue(trace)
		h.explorer.left -= min(m.steps+m.effort, h.explorer.runLimit) + setupEffort
	}
	return trace
}

// noteTargets reports whether the latest replay, which agreed, ran some target.
func (h *hunt) noteTargets() bool {
	m := h.m
	ran := slices.ContainsFunc(h.targets, func(g int32) bool { return m.goals[g].run == m.serial })
	h.ran = h.ran || ran
	return ran
}

// pursue replays a trace, and keeps its input if either run reached something new.
func (h *hunt) pursue(trace *trace) {
	m := h.m
	var waiting [priorities]int
	for p, queue := range m.queues {
		waiting[p] = len(queue)
	}
	if !h.replay(trace) {
		return
	}
	if ran := h.noteTargets(); h.narrowed && !ran {
		for p, queue := range m.queues {
			for _, in := range queue[waiting[p]:] {
				m.goals[in.goal].queued = false
			}
			m.queues[p] = queue[:waiting[p]]
		}
		return
	}
	for _, d := range m.doubts {
		m.probeChoice(d.choice, d.kind, d.value)
	}
	m.suggestFailures()
	m.cover(m.reached, true)
	for _, g := range m.reached {
		if h.guide.blockGoals.start <= g && g < h.guide.blockGoals.end {
			h.firstTo[g] = trace.input
		}
	}
	if len(m.reached) > 0 || len(trace.goals) > 0 {
		useful := trace.input
		useful.goal = 0
		h.useful = append(h.useful, useful)
	}
}
