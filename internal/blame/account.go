package blame

import (
	"cmp"
	"slices"
)

// An Account says how a function came to differ.
type Account struct {
	FirstDiffers string // the pass after which the sides are never the same again
	GapOpens     string // the pass that opens most of the gap that lasts; "" if there is none, or no counts
	Callee       string // if the first difference was inlined, the function in which it arose

	Charges []Charge // which add up to the gap, the largest first; there is at least one
	Steps   []Step   // the input, and each run that changed either side; none without counts

}

// A Charge is the instructions that the head has more because of one pass.
type Charge struct {
	Pass         string
	Instructions int64
}

// A Step is the instructions of each side after a run of a pass. Its JSON keys are public.
type Step struct {
	Pass    string `json:"after"` // "" for the input
	Base    int64  `json:"base"`
	Head    int64  `json:"head"`
	Differs bool   `json:"differs"`
	Only    string `json:"only,omitempty"` // "base" or "head", if the other has no such run
}

// Pass returns the one that is charged most.
func (a *Account) Pass() string { return a.Charges[0].Pass }

// Traces returns those of a function on the base and the head, if both are known.
type Traces func(function string) (sides [2]Trace, known bool)

// Find returns the account of a function, or nil if a trace is not known, or no pass made a difference.
func Find(function string, traces Traces) *Account {
	sides, known := traces(function)
	if !known {
		return nil
	}
	return (&search{traces: traces, callees: map[string]*Account{}}).account(sides)
}

func (s *search) account(sides [2]Trace) *Account {
	rows := lineUp(sides)
	first := len(rows)
	for first > 0 && !rows[first-1].equal() {
		first--
	}
	if first == len(rows) {
		return nil
	}
	a := &Account{FirstDiffers: rows[first].pass}
	sign := int64(cmp.Compare(rows[len(rows)-1].gap(), 0))
	var opened []Charge
	counted := !sides[0].Uncounted && !sides[1].Uncounted
	if counted {
		opened, a.Steps = lastingGaps(rows[first:], sign), stepsOf(rows)
	}
	if len(opened) > 0 {
		a.GapOpens = opened[0].Pass
	}
	if len(opened) > 0 && sides[0].Release != sides[1].Release && sides[0].Release != "" && sides[1].Release != "" {
		a.Charges = opened
		return a
	}

	cause := s.origin(sides, rows, first)
	books := ledger{latest: cause.pass, charges: []Charge{{Pass: cause.pass}}}
	if counted {
		books.charge(rows[first].gap())
		for i := first + 1; i < len(rows); i++ {
			books.follow(rows[i], rows[i-1].gap())
		}
	}
	a.Callee, a.Charges = cause.callee, books.sorted(sign)
	return a
}

// lastingGaps returns what each pass adds to the part of the gap that never closes again. Sign is that of the final gap.
func lastingGaps(rows []row, sign int64) []Charge {
	lasting := make([]int64, len(rows))
	least := sign * rows[len(rows)-1].gap()
	for i, r := range slices.Backward(rows) {
		least = max(min(least, sign*r.gap()), 0)
		lasting[i] = least
	}
	var books ledger
	var before int64
	for i, r := range rows {
		if lasting[i] > before {
			books.latest = r.pass
			books.charge(sign * (lasting[i] - before))
		}
		before = lasting[i]
	}
	return books.sorted(sign)
}

func stepsOf(rows []row) (steps []Step) {
	for i, r := range rows {
		step := Step{Pass: r.pass, Base: r.instructions[0], Head: r.instructions[1], Differs: !r.equal()}
		switch {
		case i == 0:
		case !r.changed:
			continue
		case r.runs[0] == nil:
			step.Only = "head"
		case r.runs[1] == nil:
			step.Only = "base"
		}
		steps = append(steps, step)
	}
	return steps
}
