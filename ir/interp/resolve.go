package interp

import "slices"

// A recording leaves the result of a freeze open, and stops where control depends on it. If only a few bits
// are open, every value can be tried. The optimised function is wrong if it agrees with none of those runs.

// A resolution gives the open bits of a run's freezes their values.
type resolution struct {
	active bool
	bits   uint64 // the lowest are for the first
	used   int
}

// maxResolved is the most bits whose values are all tried.
const maxResolved = 8

func (m *run) resolve(c cell) cell {
	r := &m.resolution
	for open := c.open; open != 0; open &= open - 1 {
		c.bits = c.bits&^(open&-open) | open&-open*(r.bits>>r.used&1)
		r.used++
	}
	if r.used > maxResolved {
		m.giveUp("too much is frozen")
	}
	c.open, c.mark = 0, 0
	return c
}

// tryResolutions runs an input with each value of what it freezes, and reports a difference that all of them show.
func (h *hunt) tryResolutions(in input) {
	m := h.m
	defer func() { m.resolution = resolution{} }()
	var world []choice
	var end ending
	for bits, width := uint64(0), 0; bits < 1<<width; bits++ {
		m.resolution = resolution{active: true, bits: bits}
		trace := h.explorer.record(in)
		width = max(width, m.resolution.used)
		if trace == nil || !trace.complete || trace.brokeClaim || width == 0 {
			return
		}
		// The runs must be of one world, so they may have made up nothing that depends on the path.
		made := slices.DeleteFunc(slices.Clone(trace.choices), func(c choice) bool { return c.origin.place == inUnwinding && c.value.bits == 0 })
		if bits > 0 && !slices.EqualFunc(made, world, func(a, b choice) bool { return a.origin == b.origin && a.value.bits == b.value.bits }) {
			return
		}
		world = made
		if end = m.replay(trace); end.kind == endComplete {
			h.Inputs, h.telling = h.Inputs+1, true
			h.BlocksReached = max(h.BlocksReached, 1)
			h.noteTargets()
		}
		if !end.isFault() || len(m.excusesFor()) > 0 {
			return
		}
	}
	h.report(end)
	h.Reason += ", and no other value of what the original freezes would do"
}
