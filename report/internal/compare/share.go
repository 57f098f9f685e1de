package compare

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/metric"
)

// shareOut moves the counts of each callee to the callers that absorbed it or gave it up.
// The shares add up to the callee, so no total changes, and nothing is paid for twice.
func shareOut(callers []*Function, keys []metric.Key) {
	var callees []*Function
	callersOf := map[*Function][]*Function{}
	for _, caller := range callers {
		for _, callee := range slices.Concat(caller.GaveUp, caller.Absorbed) {
			if callersOf[callee] == nil {
				callees = append(callees, callee)
			}
			callersOf[callee] = append(callersOf[callee], caller)
		}
	}
	// Those that leave no choice go first, so that the others follow what is left to explain.
	slices.SortStableFunc(callees, func(a, b *Function) int { return cmp.Compare(len(callersOf[a]), len(callersOf[b])) })
	for _, callee := range callees {
		callee.inlined = true
		for _, key := range keys {
			share(callee, callersOf[callee], key)
		}
	}
}

// share divides one metric of a callee in proportion to how far each caller moved the other way, since a copy may fold to nothing.
func share(callee *Function, callers []*Function, key metric.Key) {
	whole, paired := callee.Own(key)
	if !paired || whole == (Change{}) {
		return
	}
	var takers []*Function
	var weights []int64
	for _, caller := range callers {
		if net, paired := caller.Change(key); paired {
			opposite := net.Delta()
			if whole.Delta() > 0 {
				opposite = -opposite
			}
			takers, weights = append(takers, caller), append(weights, max(opposite, 0))
		}
	}
	bases, heads := blame.Divide(whole.Base, weights), blame.Divide(whole.Head, weights)
	for i, caller := range takers {
		caller.shift(key, Change{bases[i], heads[i]})
		callee.shift(key, Change{-bases[i], -heads[i]})
	}
}

func (f *Function) shift(key metric.Key, by Change) {
	if f.shares == nil {
		f.shares = map[metric.Key]Change{}
	}
	f.shares[key] = f.shares[key].plus(by)
}
