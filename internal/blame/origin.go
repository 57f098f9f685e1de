package blame

import (
	"cmp"
	"math"
	"slices"
)

// A search follows a difference back into the callees that brought it.
type search struct {
	traces  Traces
	callees map[string]*Account // as they were when they were first asked for
}

// An origin is the cause of a first difference.
type origin struct {
	pass   string
	callee string // if it ran on one
}

// origin returns the pass of the first row that differs, unless that only passed on what an earlier one did.
func (s *search) origin(sides [2]Trace, rows []row, first int) origin {
	r := rows[first]
	own := origin{pass: r.pass}
	if r.unshared {
		return own
	}
	times := timesAt(rows[first:])
	if inlined, found := s.inlinedOrigin(r, times); found {
		return inlined
	}
	// A pass that only one side has may leave no more than an attribute, here or on a callee, for another to act on.
	if pass := annotator(rows[:first]); pass != "" {
		return origin{pass: pass}
	}
	for _, callee := range sides[1].Callees {
		if earlier, known := s.before(callee, times); known {
			if pass := annotator(lineUp(earlier)); pass != "" {
				return origin{pass, callee}
			}
		}
	}
	return own
}

// inlinedOrigin returns the cause in the callee that differed most when a row copied it in.
func (s *search) inlinedOrigin(r row, times [2]int) (best origin, found bool) {
	widest := int64(-1)
	for _, run := range r.runs {
		if run == nil {
			continue
		}
		for _, callee := range run.Inlined {
			a := s.calleeAccount(callee, times)
			if a == nil {
				continue
			}
			gap := a.Charges[0].Instructions
			gap = max(gap, -gap)
			if gap > widest {
				best, widest = origin{a.Pass(), cmp.Or(a.Callee, callee)}, gap
			}
		}
	}
	return best, widest >= 0
}

func (s *search) calleeAccount(callee string, times [2]int) *Account {
	if a, asked := s.callees[callee]; asked {
		return a
	}
	s.callees[callee] = nil // which ends a cycle of calls
	if earlier, known := s.before(callee, times); known {
		s.callees[callee] = s.account(earlier)
	}
	return s.callees[callee]
}

func (s *search) before(function string, times [2]int) ([2]Trace, bool) {
	sides, known := s.traces(function)
	return [2]Trace{sides[0].before(times[0]), sides[1].before(times[1])}, known
}

// timesAt returns when each side made the first of its runs among some rows.
func timesAt(rows []row) [2]int {
	times := [2]int{math.MaxInt, math.MaxInt}
	for side := range times {
		if at := slices.IndexFunc(rows, func(r row) bool { return r.runs[side] != nil }); at >= 0 {
			times[side] = rows[at].runs[side].Time
		}
	}
	return times
}

// annotator returns the last pass that only one side has, and that changed nothing but annotations.
func annotator(rows []row) string {
	for _, r := range slices.Backward(rows) {
		if r.unshared && r.annotated() {
			return r.pass
		}
	}
	return ""
}
