package worker

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A follower writes down what each run of a pass leaves of some functions of a module.
type follower struct {
	m         *ir.Module
	listed    bool
	histories []*history
	byName    map[string]*history // by the name of the global
	time      int
	hasher    ir.Hasher
	lister    llvm.Lister
}

type history struct {
	protocol.History
	name    string // a module pass may give it to a new function
	sig     ir.Sig
	calls   map[string]int // by callee
	listing string
	deleted bool
}

func newFollower(m *ir.Module, asked protocol.Follow) *follower {
	w := &follower{m: m, listed: asked.Listed, byName: map[string]*history{}}
	if len(asked.Names) == 0 {
		return w
	}
	bySymbol := map[string]*ir.Func{}
	for _, f := range m.Funcs() {
		bySymbol[symbol(f)] = f
	}
	for _, name := range asked.Names {
		w.add(bySymbol[string(name)], asked.Most)
	}
	for next := 0; next < len(w.histories); next++ {
		h := w.histories[next]
		for _, callee := range slices.Sorted(maps.Keys(h.calls)) {
			if w.add(bySymbol[callee], asked.Most) {
				h.Callees = append(h.Callees, []byte(callee))
			}
		}
	}
	return w
}

// add reports whether f, which may be nil, is now followed.
func (w *follower) add(f *ir.Func, most int) bool {
	if f == nil {
		return false
	}
	info := w.m.GlobalInfo(f.Global)
	if w.byName[info.Name] == nil && len(w.histories) < most {
		h := &history{History: protocol.History{Name: []byte(symbol(f))}, name: info.Name, sig: info.Sig}
		w.histories, w.byName[info.Name] = append(w.histories, h), h
		h.Runs = []protocol.Run{w.look(h, f)}
	}
	return w.byName[info.Name] != nil
}

// after is the driver's hook.
func (w *follower) after(step *passes.Step, f *ir.Func, changed bool) {
	w.time++
	if f != nil {
		if h := w.byName[w.m.GlobalInfo(f.Global).Name]; h != nil {
			w.note(h, step, f, changed)
		}
		return
	}
	for _, h := range w.histories {
		if !h.deleted {
			w.note(h, step, w.m.GlobalInfo(w.m.LookupGlobal(h.name)).Body, changed)
		}
	}
}

func (w *follower) note(h *history, step *passes.Step, f *ir.Func, changed bool) {
	last, calls := h.Runs[len(h.Runs)-1], h.calls
	run := protocol.Run{Stage: protocol.Stage{Instructions: last.Instructions}, Hash: last.Hash}
	switch {
	case f == nil:
		run, h.deleted = protocol.Run{Stage: protocol.Stage{Listing: "; deleted\n"}}, true
	case changed:
		run = w.look(h, f)
		run.Annotated = run.Hash == last.Hash && step.Scope != pass.ModuleScope
	}
	if f != nil && step.Scope != pass.FunctionScope {
		for _, callee := range slices.Sorted(maps.Keys(calls)) {
			if h.calls[callee] < calls[callee] {
				run.Inlined = append(run.Inlined, []byte(callee))
			}
		}
	}
	run.Pass, run.Step, run.Time = step.Text, step.Index, w.time
	h.Runs = append(h.Runs, run)
}

// look hashes a function with the attributes that it was read with. New ones show only
// once it has left a stretch of passes, and so would be put down to the wrong pass.
func (w *follower) look(h *history, f *ir.Func) protocol.Run {
	run := protocol.Run{Stage: protocol.Stage{Instructions: int64(f.NumInsts())}}
	info := w.m.GlobalInfo(f.Global)
	sig := info.Sig
	if w.m.Signature(h.sig).Type == info.ValueType {
		info.Sig = h.sig
	}
	run.Hash = protocol.Hash(w.hasher.Hash(f))
	if w.listed {
		if listing := string(w.lister.Append(nil, f)); listing != h.listing {
			run.Listing, h.listing = listing, listing
		}
	}
	info.Sig = sig

	h.calls = map[string]int{}
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if g := f.DirectCallee(v); g != 0 && !w.m.GlobalInfo(g).IsDeclaration() {
				h.calls[symbol(&ir.Func{Module: w.m, Global: g})]++
			}
		}
	}
	return run
}

func (w *follower) finish() (all []protocol.History) {
	for _, h := range w.histories {
		all = append(all, h.History)
	}
	return all
}
