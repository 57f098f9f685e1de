package interp

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
)

// A trial replays traces on one optimised function, and adds up how they went.
type trial struct {
	m *machine
	Finding
	counted   span     // the goals of the blocks that the result counts
	unchecked bool     // only the optimised function is marked so
	counting  bool     // the instructions executed
	telling   bool     // some input had a result that could have been wrong
	focus     *program // if a difference counts only once this has run

	excused  []input
	retries  []input
	suspects []string // callees to follow
}

func newTrial(m *machine, before, after *ir.Func) *trial {
	t := &trial{m: m, Finding: inconclusive(before, ""), counted: m.roots[original].blockGoals, counting: true}
	t.telling = !m.thorough || hasKnownResult(before)
	if before != after {
		t.unchecked = isUnchecked(after) && !isUnchecked(before)
		m.enter(optimised)
		m.compile(&m.roots[optimised], after)
		m.resetProvocations(after)
	}
	return t
}

func (t *trial) replayKept() {
	for i := 0; i < t.m.kept && t.Verdict != Differs; i++ {
		t.m.current.trace = int32(i)
		t.replay(t.m.traces[i])
	}
}

// replay reports whether the optimised function agrees with a trace.
func (t *trial) replay(trace *trace) bool {
	m := t.m
	if t.unchecked && trace.events[len(trace.events)-1].kind == eventFail {
		t.Reason = cmp.Or(t.Reason, "the original fails a check, and the optimised function is marked unchecked")
		return false
	}
	end := m.replay(trace)
	switch end.kind {
	case endComplete:
		t.agree(trace, m.steps)
		return true
	case endUnknown:
		t.Reason = cmp.Or(t.Reason, "in the optimised function, "+end.reason)
	default:
		t.judge(trace, end)
	}
	return false
}

func (t *trial) agree(trace *trace, steps int) {
	t.Inputs++
	t.telling = t.telling || trace.isTelling()
	if trace.deoptimised || (t.m.side == optimised && t.m.deoptimised) {
		t.Deoptimised++
	}
	for _, g := range trace.goals {
		if t.counted.start <= g && g < t.counted.end {
			t.BlocksReached++
		}
	}
	if t.counting {
		t.ExecutedBefore += int64(trace.events[len(trace.events)-1].steps)
		t.ExecutedAfter += int64(steps)
	}
}

// isTelling reports whether a trace holds an optimised function to anything: all that some do is return a number that may be any.
func (t *trace) isTelling() bool {
	last := &t.events[len(t.events)-1]
	values := cut(t.values, last.values)
	if len(t.events) > 1 || last.kind != eventReturn || len(t.words) > 0 || len(values) == 0 {
		return true
	}
	leaves := last.program.unit.shape(last.program.f.ResultType()).leaves
	for i, c := range values {
		if c.mark == markFrozen || c.mark.isNear() || (c.open != ones(leaves[i].width) && !c.poison) {
			return true
		}
	}
	return false
}

// judge looks into a difference. Before it is excused, the input is tried again in a world that may explain it.
func (t *trial) judge(trace *trace, end ending) {
	m := t.m
	if trace.brokeClaim {
		t.Reason = cmp.Or(t.Reason, "the original breaks its own attributes")
		return
	}
	if m.thorough {
		suspects := slices.DeleteFunc(m.suspects(), func(name string) bool { return !m.enabled || m.chosen[name] || !m.canFollow(name) })
		retry := trace.input
		retry.folded = retry.folded || (trace.tookLiberty && len(suspects) == 0)
		if len(suspects) > 0 || retry != trace.input {
			t.suspects, t.retries = append(t.suspects, suspects...), append(t.retries, retry)
			m.cover(trace.goals, false)
			return
		}
	}
	switch excuses := m.excusesFor(); {
	case trace.failure.happened && m.allocations < int(trace.input.failing) && m.events >= trace.failure.events: // it has been dropped
	case t.focus != nil && m.goals[t.focus.blockGoals.start].run != m.serial:
	case len(excuses) == 0:
		t.report(end)
	case len(t.excused) == 0:
		t.Reason, t.Excuse = excuses[0].String(), excuses[0].name
		fallthrough
	default:
		t.excused = append(t.excused, trace.input)
	}
}

func (t *trial) report(end ending) {
	t.Verdict, t.Excuse = Differs, ""
	t.Reason, t.Input = t.m.describeEnding(end), t.m.describeInput()
}

func (t *trial) conclude() Finding {
	r := t.Finding
	switch {
	case r.Verdict == Differs || len(t.excused) > 0:
	case r.Inputs == 0 || (t.focus != nil && r.BlocksReached == 0):
		r.Reason = cmp.Or(r.Reason, "no input gives the original a defined run: "+t.m.failure)
	case !t.telling:
		r.Reason = "the result of the original is free to be anything"
	default:
		r.Verdict, r.Reason = Same, ""
	}
	return r
}
