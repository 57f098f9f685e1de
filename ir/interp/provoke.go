package interp

import (
	"fmt"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// Few inputs fail any one guard, and some guards never fail, so most mistakes in
// a frame state would go unseen. But to deoptimise is always right. So traces
// are replayed again, and a guard that passes is made to fail.

// A provocation is one execution of a guard: the nth that passed, from 1, in the replay of a trace.
type provocation struct{ trace, nth int32 }

// provocationsPerGuard is on how many inputs each guard of the optimised function is made to fail.
const provocationsPerGuard = 3

type provoker struct {
	current      provocation // the latest guard that passed
	provoked     int32       // which is to fail, or 0
	provocations []provocation
	guards       []provoked // by the Value of the guard
}

type provoked struct {
	count     uint8
	lastTrace int32 // plus one
}

// canFail reports whether a guard tests anything. The state of one that does not is never used.
func canFail(p *program, in *inst) bool {
	if in.op < ir.OpInt32Add || in.op > ir.OpInt32From {
		return true
	}
	checks := ir.Int32Checks(p.f.Immediate(in.value))
	return checks&ir.CheckOverflow != 0 || checks != 0 && in.op >= ir.OpInt32Mul
}

// isProvoked counts a guard that has passed in a replay, and reports whether it is to fail all the same.
func (m *machine) isProvoked(p *program, in *inst) bool {
	if p != &m.roots[optimised] || !canFail(p, in) {
		return false
	}
	if m.current.nth++; m.provoked != 0 {
		return m.current.nth == m.provoked
	}
	// The first input to get here, and then some that are not much like it.
	if c := &m.guards[in.value]; c.count == 0 || c.count < provocationsPerGuard && m.current.trace >= c.lastTrace && scramble(m.seed, uint64(m.current.trace))%4 == 0 {
		c.count, c.lastTrace = c.count+1, m.current.trace+1
		m.provocations = append(m.provocations, m.current)
	}
	return false
}

func (m *machine) resetProvocations(f *ir.Func) {
	if m.provoked, m.provocations = 0, m.provocations[:0]; f.MayHave() {
		m.guards = reuse.Zeroed(m.guards, f.NumValues())
	}
}

func (m *machine) replayProvoked(p provocation) ending {
	m.provoked = p.nth
	end := m.replay(m.traces[p.trace])
	m.provoked = 0
	return end
}

func (e ending) isFault() bool { return e.kind != endComplete && e.kind != endUnknown }

// provoke returns how the optimised function goes wrong when a guard is made to fail, or "".
func (m *machine) provoke(before *ir.Func) (reason, input string) {
	left := maxEffort / 4
	for _, p := range m.provocations {
		end := m.replayProvoked(p)
		if left -= m.steps + m.effort + setupEffort; end.isFault() {
			reason = fmt.Sprintf("if the optimised function deoptimises at guard %d of the run, then %s", p.nth, m.describeEnding(end))
			if input = m.describeInput(); len(m.excusesFor()) == 0 && m.deoptimisesRightly(before, p.trace) {
				return reason, input
			}
			break
		}
		if left < 0 {
			break
		}
	}
	return "", ""
}

// deoptimisesRightly reports whether the original keeps its own promise at every
// guard of a trace. If it does not, no pass is to blame. It ends the check, since
// it puts the original in the optimised function's place.
func (m *machine) deoptimisesRightly(before *ir.Func, trace int32) bool {
	m.compile(&m.roots[optimised], before)
	for nth, left := int32(1), 4*maxEffort; left > 0; nth++ {
		if m.replayProvoked(provocation{trace, nth}).isFault() {
			return false
		}
		if left -= m.steps + m.effort + setupEffort; m.current.nth < nth {
			return true
		}
	}
	return false
}
