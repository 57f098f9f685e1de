package blame

import (
	"cmp"
	"slices"
)

// A ledger charges each move of the gap to a cause.
type ledger struct {
	charges []Charge
	latest  string // the last cause
}

func (l *ledger) charge(instructions int64) {
	at := slices.IndexFunc(l.charges, func(c Charge) bool { return c.Pass == l.latest })
	if at < 0 {
		at, l.charges = len(l.charges), append(l.charges, Charge{Pass: l.latest})
	}
	l.charges[at].Instructions += instructions
}

// sorted puts first the charges that do most for a gap of that sign.
func (l *ledger) sorted(sign int64) []Charge {
	slices.SortStableFunc(l.charges, func(a, b Charge) int { return cmp.Compare(sign*b.Instructions, sign*a.Instructions) })
	return l.charges
}

// follow takes a run after the sides have parted. One that is no cause, and that narrows
// the gap, makes up for all the causes in proportion. One that widens it follows from the latest.
func (l *ledger) follow(r row, gapBefore int64) {
	move := r.gap() - gapBefore
	if r.unshared && r.changed {
		l.latest = r.pass
		l.charge(move)
		return
	}
	if move == 0 {
		return
	}
	sign := max(-1, min(move, 1))
	opposed, total := make([]int64, len(l.charges)), int64(0)
	for i, c := range l.charges {
		opposed[i] = max(-sign*c.Instructions, 0)
		total += opposed[i]
	}
	madeUp := min(sign*move, total)
	for i, share := range Divide(madeUp, opposed) {
		l.charges[i].Instructions += sign * share
	}
	l.charge(move - sign*madeUp)
}
