package worker

import "github.com/optbench/optbench/ir"

// A route tells apart the ways in which a pipeline may reach one output, from
// counters that the function keeps anyway. Hashing the function after each pass
// would cost more than the passes do, so that is left to a replay when the route is new.
type route struct {
	f      *ir.Func
	edits  uint64
	digest uint64
}

func newRoute(f *ir.Func) route { return route{f: f, edits: f.Edits()} }

// note follows each run of a step. A whole module has no route.
func (r *route) note(step int) {
	if r.f == nil {
		return
	}
	edits := r.f.Edits()
	if edits == r.edits {
		return
	}
	for _, n := range [...]uint64{uint64(step), edits - r.edits, uint64(r.f.NumInsts()), uint64(r.f.NumValues())} {
		r.digest = (r.digest ^ r.digest>>32 ^ n) * 0x9e3779b97f4a7c15
	}
	r.edits = edits
}

// sum is never 0, which stands for an unknown route.
func (r *route) sum() uint32 { return max(1, uint32(r.digest>>32)) }
