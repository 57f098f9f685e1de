package speculation

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/backward"
)

// webs follows new objects through the values that may hold them. Values that
// may hold the same object are in one web. It also tells where some member of a web is live.
type webs struct {
	f       *ir.Func
	members []ir.Value // the objects first
	info    []webValue
	solver  backward.Solver
	visit   func(v ir.Value, live backward.Set)
}

type webValue struct {
	leader ir.Value // towards the one that names the web; 0 for a value in none
	fact   int32    // one more than its fact, if its liveness is tracked

	// Of a leader: the range of its web's facts, and how many it should have.
	first, end, size int32
}

// carries reports whether the user of u may give a result that holds the same object.
func carries(f *ir.Func, u ir.Use) bool {
	user, i := f.User(u), f.UseIndex(u)
	switch f.Op(user) {
	case ir.OpPhi, ir.OpSelect, ir.OpIfaceData, ir.OpFreeze:
		return true
	case ir.OpIfaceMake: // an object is not followed into the place of a table, so reading that is harmless
		return i == 1
	case ir.OpInsertValue:
		m, t := f.Module, f.Type(user)
		return i == 0 || !f.IsInt(f.Arg(user, 2), 0) || m.NumElems(t) != 2 || m.ElemType(t, 1) != ir.Ptr
	case ir.OpExtractValue:
		return f.Type(user).IsPtr() || f.Type(user).IsAggregate() || f.Type(user).IsVector()
	case ir.OpGEP, ir.OpBitcast, ir.OpGuard, ir.OpBridge, ir.OpUnbridge:
		return i == 0
	}
	return i == 0 && isAlias(f, user)
}

func (w *webs) build(f *ir.Func, objects []ir.Value) {
	w.f, w.info, w.members = f, reuse.Zeroed(w.info, f.NumValues()), append(w.members[:0], objects...)
	for _, v := range objects {
		w.info[v].leader = v
	}
	for i := 0; i < len(w.members); i++ {
		v := w.members[i]
		for u := range f.Uses(v) {
			if user := f.User(u); carries(f, u) {
				if !w.has(user) {
					w.info[user].leader, w.members = user, append(w.members, user)
				}
				w.info[w.of(user)].leader = w.of(v)
			}
		}
	}
}

func (w *webs) has(v ir.Value) bool { return w.info[v].leader != 0 }

// of returns the value that names the web of a member.
func (w *webs) of(v ir.Value) ir.Value {
	for w.info[v].leader != v {
		w.info[v].leader = w.info[w.info[v].leader].leader
		v = w.info[v].leader
	}
	return v
}

// solveLiveness tracks some members, and calls visit once for each reachable
// instruction with those that are live after it, leaving out its own result.
func (w *webs) solveLiveness(dom *analysis.Dominators, tracked []ir.Value, visit func(v ir.Value, live backward.Set)) {
	for _, v := range tracked {
		w.info[w.of(v)].size++
	}
	var facts int32
	for _, v := range tracked {
		web := &w.info[w.of(v)]
		if web.end == 0 {
			if facts+web.size > maxFacts {
				continue
			}
			web.first, web.end = facts, facts
			facts += web.size
		}
		web.end++
		w.info[v].fact = web.end
	}
	w.visit = visit
	w.solver.Solve(w.f, dom, int(facts), w)
}

// mayBeLive reports whether a tracked member of the web of v is live. Beyond the cap all are.
func (w *webs) mayBeLive(v ir.Value, live backward.Set) bool {
	web := &w.info[w.of(v)]
	return web.end-web.first < web.size || live.HasAny(int(web.first), int(web.end))
}

// Transfer implements [backward.Problem].
func (w *webs) Transfer(b ir.Block, live backward.Set, final bool) {
	f := w.f
	for _, e := range f.Succs(b) {
		for phi := range f.Phis(e.Block) {
			w.use(f.Arg(phi, int(e.Index)), live)
		}
	}
	for v := range f.InstsBackward(b) {
		if fact := int(w.info[v].fact); fact != 0 {
			live.Remove(fact-1, fact)
		}
		if f.Op(v) == ir.OpPhi {
			continue
		}
		if final {
			w.visit(v, live)
		}
		for _, arg := range f.Args(v) {
			w.use(arg, live)
		}
	}
}

func (w *webs) use(v ir.Value, live backward.Set) {
	if fact := int(w.info[v].fact); fact != 0 {
		live.Add(fact-1, fact)
	}
}
