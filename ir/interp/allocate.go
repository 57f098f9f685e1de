package interp

import "math"

// An optimiser may drop an allocation, and with it the chance that it fails. So one is made to
// fail only after an input on which both functions made as many, and then it is the same one.

// A failure is an allocation that gave null.
type failure struct {
	events   int
	size     uint64
	happened bool
}

// tryAllocate is malloc.
func (m *library) tryAllocate(size cell, kind backingKind) cell {
	m.allocations++
	fails := int(m.trace.input.failing) == m.allocations
	switch {
	case fails && m.recording:
		m.trace.failure = failure{m.events, size.bits, true}
	case fails && m.trace.failure != failure{m.events, size.bits, true}:
		m.giveUp("another allocation fails")
	case !fails:
		if m.aiming && m.mayFail && m.allocations <= math.MaxUint8 {
			m.fallible = append(m.fallible, fallible{m.at.goal + 1, uint8(m.allocations)})
		}
		return m.allocate(size, kind)
	}
	return cell{}
}

// A fallible is an allocation of a replay, and the goal of its failure.
type fallible struct {
	goal int32
	nth  uint8
}

// suggestFailures follows a replay that agreed.
func (m *library) suggestFailures() {
	if m.allocations != m.trace.allocations || m.input.failing != 0 {
		return
	}
	for _, f := range m.fallible {
		if m.input.failing = f.nth; m.wants(f.goal) {
			m.suggest(f.goal, toNewBlock)
			m.goals[f.goal].tries = maxTries
		}
	}
	m.input.failing = 0
}
