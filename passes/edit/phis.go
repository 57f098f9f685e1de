package edit

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// OnlyInput returns the one value besides itself that a phi merges, undef if
// there is none, or 0 if there are several.
func OnlyInput(f *ir.Func, phi ir.Value) ir.Value {
	var only ir.Value
	for _, arg := range f.Args(phi) {
		if arg != phi && arg != only {
			if only != 0 {
				return 0
			}
			only = arg
		}
	}
	if only == 0 {
		return f.Undef(f.Type(phi))
	}
	return only
}

// TrivialPhis removes phis of one value. The zero TrivialPhis is ready.
type TrivialPhis struct{ work scratch.Worklist[ir.Value] }

// Remove replaces those of the phis that merge one value, and any other phi
// that this leaves merging one. It returns their number.
func (t *TrivialPhis) Remove(f *ir.Func, phis []ir.Value) (removed int) {
	// Users wait until the list is done, so that a large phi is not read again for each of its inputs.
	for _, phi := range phis {
		removed += t.try(f, phi)
	}
	for phi := t.work.Pop(); phi != 0; phi = t.work.Pop() {
		removed += t.try(f, phi)
	}
	return removed
}

func (t *TrivialPhis) try(f *ir.Func, phi ir.Value) (removed int) {
	if f.Op(phi) != ir.OpPhi {
		return 0
	}
	only := OnlyInput(f, phi)
	if only == 0 {
		return 0
	}
	for user := range f.Users(phi) {
		if f.Op(user) == ir.OpPhi {
			t.work.Push(user)
		}
	}
	f.Replace(phi, only)
	return 1
}

// PhiWebs removes whole webs of phis that carry one value, cycles included.
//
// Take the graph in which each value leads to the phis that it feeds, and a
// root leads to the values that are no phis. If a node dominates a phi there,
// all that reaches the phi has come through that node, so the two are equal.
// The zero PhiWebs is ready.
type PhiWebs struct {
	graph  analysis.Graph
	inner  []ir.Value // the phis that may go; they are the first nodes after the root
	nodeOf []uint32   // by value; zero between runs
	values []ir.Value // by node
	top    []ir.Value // by node: its topmost dominator below the root
}

const webRoot = 1

// Remove replaces each phi by its topmost dominator below the root, and
// returns how many went. A web that no value enters becomes undef.
func (w *PhiWebs) Remove(f *ir.Func) (removed int) {
	w.nodeOf, w.values = scratch.Extend(w.nodeOf, f.NumValues()), append(w.values[:0], 0, 0)
	w.inner = w.inner[:0]
	for b := range f.Blocks() {
		for phi := range f.Phis(b) {
			if !isSource(f, phi) {
				w.inner = append(w.inner, phi)
			}
		}
	}
	if len(w.inner) == 0 {
		return 0
	}
	for _, phi := range w.inner {
		w.add(phi)
	}
	for _, phi := range w.inner {
		for _, arg := range f.Args(phi) {
			w.add(arg)
		}
	}
	w.solve(f)
	for node, v := range w.values {
		if w.nodeOf[v] = 0; f.Op(v) != ir.OpPhi || w.top[node] == v {
			continue
		}
		if w.top[node] == 0 {
			w.top[node] = f.Undef(f.Type(v))
		}
		f.Replace(v, w.top[node])
		removed++
	}
	return removed
}

// isSource reports whether a phi merges two values that are no phis. Only the
// root can dominate it, so it needs no edges but one from there. Most phis do.
func isSource(f *ir.Func, phi ir.Value) bool {
	var first ir.Value
	for _, arg := range f.Args(phi) {
		if f.Op(arg) != ir.OpPhi && arg != first {
			if first != 0 {
				return true
			}
			first = arg
		}
	}
	return false
}

func (w *PhiWebs) add(v ir.Value) {
	if w.nodeOf[v] == 0 {
		w.nodeOf[v] = uint32(len(w.values))
		w.values = append(w.values, v)
	}
}

func (w *PhiWebs) solve(f *ir.Func) {
	w.graph.Reset(len(w.values))
	for i, v := range w.values[webRoot+1:] {
		if i >= len(w.inner) {
			w.graph.AddEdge(webRoot, w.nodeOf[v])
			continue
		}
		for _, arg := range f.Args(v) {
			w.graph.AddEdge(w.nodeOf[arg], w.nodeOf[v])
		}
	}
	w.graph.Solve(webRoot)
	w.top = reuse.Zeroed(w.top, len(w.values))
	for _, node := range slices.Backward(w.graph.Postorder()) {
		if w.top[node] = w.top[w.graph.Idom(node)]; w.top[node] == 0 {
			w.top[node] = w.values[node]
		}
	}
}

// Choices returns the values that a phi or select picks from, and nil for anything else.
func Choices(f *ir.Func, v ir.Value) []ir.Value {
	switch f.Op(v) {
	case ir.OpPhi:
		return f.Args(v)
	case ir.OpSelect:
		return f.Args(v)[1:]
	}
	return nil
}
