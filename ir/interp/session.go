package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// A session is a machine with the traces of one function.
type session struct {
	machine
	f           *ir.Func // nil if the traces hold only for one optimised function
	edits       uint64
	symbolCount int // how many the original met
}

// A task is one check between two modules.
type task struct {
	units         [2]*unit
	before, after *ir.Func
	changed       []ir.Block // of after
	earlier       earlier
	follows       bool
	across        bool
	sources       []source // if the parameters have changed
	resultKept    int      // see [callers]
	ambiguous     bool     // others would fit as well
	effort        int      // of a search that is aimed at the changed blocks, or 0

	// A function that is reached through these, as callers, and those that lie between.
	focus   *ir.Func
	between []string
}

func (s *session) begin(units [2]*unit) {
	m := &s.machine
	m.symbols.keep(0)
	m.symbols.units, m.addressSpace = units, newAddressSpace(units[original].pointerBits)
	m.thorough, m.callers, s.f = !m.symbols.oneModule(), callers{}, nil
	m.enter(original)
}

// checkWithin checks a function that a pass has made in the module of the original.
func (s *session) checkWithin(units [2]*unit, before, after *ir.Func) Finding {
	m := &s.machine
	if reason := incomparable(units, before, after); reason != "" {
		return inconclusive(before, reason)
	}
	if s.f == before && s.edits == before.Edits() && m.symbols.units == units {
		m.symbols.keep(s.symbolCount)
	} else {
		s.begin(units)
		m.plan(after, false, nil)
		m.explore(before, before.NumInsts())
		s.f, s.edits, s.symbolCount = before, before.Edits(), len(m.symbols.list)
	}
	t := newTrial(m, before, after)
	if before == after {
		for _, trace := range m.traces[:m.kept] {
			t.agree(trace, trace.events[len(trace.events)-1].steps)
		}
		return t.conclude()
	}
	t.replayKept()
	r := t.conclude()
	if r.Verdict == Same {
		if r.Reason, r.Input = m.provoke(before); r.Reason != "" {
			r.Verdict = Differs
		}
	}
	return r
}

// checkAcross checks a function in a module of its own, and if need be, as its callers run it.
func (s *session) checkAcross(job task) Finding {
	u := job.units[optimised]
	r := inconclusive(job.before, incomparable(job.units, job.before, job.after))
	r.Wide = true
	if r.Reason == "" {
		r = s.perform(job)
	} else if u.hasKnownCallers(job.after.Global) {
		r = s.checkMapped(job, r)
	}
	if r.Verdict == Inconclusive && job.follows && u.hasKnownCallers(job.after.Global) {
		if through := s.checkThroughCallers(job); through.Verdict != Inconclusive {
			through.Excuse = r.Excuse
			return through
		}
	}
	return r
}

// checkMapped tries each way in which the signatures may correspond, and otherwise returns what it is given.
func (s *session) checkMapped(job task, r Finding) Finding {
	all, results := mappings(job.units, job.before, job.after), keptResults(job.units, job.before, job.after)
	job.ambiguous = len(all)*len(results) > 1
	for _, sources := range all {
		for _, job.resultKept = range results {
			job.sources = append([]source{}, sources...)
			mapped := s.perform(job)
			if mapped.Verdict != Inconclusive {
				return mapped
			}
			if r.Reason == changedSignature || mapped.Inputs > r.Inputs {
				r = mapped
			}
		}
	}
	return r
}

func (s *session) checkThroughCallers(job task) (best Finding) {
	callers, between := entrances(job.units, job.after)
	for _, caller := range callers {
		outer := job
		outer.focus, outer.between, outer.earlier = job.after, between, earlier{}
		outer.before, outer.after = job.units[original].named(caller.Module.GlobalInfo(caller.Global).Name).Body, caller
		r := s.perform(outer)
		r.ExecutedBefore, r.ExecutedAfter = 0, 0 // they are mostly the caller's
		if r.Verdict == Differs {
			r.Reason = "as " + symbolText(caller.Name()) + " calls it, " + r.Reason
			return r
		}
		if r.Verdict == Same && r.BlocksReached > best.BlocksReached {
			best = r
		}
		if best.Verdict == Same && 4*best.BlocksReached >= 3*best.Blocks && job.effort == 0 {
			break
		}
	}
	return best
}

func (s *session) perform(job task) Finding {
	m := &s.machine
	s.begin(job.units)
	m.acrossFunctions = job.across
	m.callers = callersOf(job.units, job.before, job.after, job.sources, job.ambiguous)
	m.callers.resultKept = job.resultKept
	m.plan(job.after, job.follows, job.between)
	size := m.followedSize(job.before)
	m.explore(job.before, size)
	t := newTrial(m, job.before, job.after)
	h := newHunt(t, job, size)
	h.run()
	t.Wide = job.focus != nil || m.isWide(job.after)
	if t.Verdict != Differs && len(t.excused) > 0 && job.earlier.f != nil {
		h.askEarlier(job.earlier)
	}
	r := t.conclude()
	if r.Verdict == Same && !h.ranChange() {
		r.Verdict, r.Reason = Inconclusive, "no input ran the code that changed"
	}
	return r
}

// isWide reports whether the check has met anything of the two modules that the hashes of the functions do not cover.
func (m *machine) isWide(after *ir.Func) bool {
	return after.Module.GlobalInfo(after.Global).Linkage.IsLocal() || slices.ContainsFunc(m.symbols.list, func(sym symbol) bool {
		before, after := m.symbols.info(original, sym.id), m.symbols.info(optimised, sym.id)
		isPlain := func(g *ir.GlobalInfo) bool { return g.IsDeclaration() || isLiteral(g) }
		return !isPlain(before) || !isPlain(after)
	})
}
