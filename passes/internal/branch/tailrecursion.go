package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

const loopedCall pass.Rewrite = 0

// TailRecursion makes the entry block the header of a loop, with a phi for
// each parameter. A self call that is not in tail position stays a call.
var TailRecursion = pass.Info{
	Name:     "tail-recursion",
	Summary:  "Turn self calls in tail position into a loop",
	Rewrites: []string{loopedCall: "loop"},
	New:      func() pass.Pass { return new(looper) },
}

type looper struct{ phis []ir.Value }

func (p *looper) Run(c *pass.Context) {
	f := c.Func
	calls := pass.Shared[frame](c).tailCalls(f, isSelfCall)
	if len(calls) == 0 || !canLoop(f) {
		return
	}
	header := p.makeHeader(f)
	for _, call := range calls {
		b := f.BlockOf(call)
		f.ReplaceTerminator(b, ir.OpBr)
		if len(f.Succs(b)) > 0 {
			f.RemoveEdge(b, 0)
		}
		edge := f.AddEdge(b, header)
		for i, phi := range p.phis {
			f.SetArg(phi, edge, f.Arg(call, i))
		}
		f.Erase(call)
		c.Count(loopedCall)
	}
}

func isSelfCall(f *ir.Func, call ir.Value) bool {
	if f.GlobalOf(f.Callee(call)) != f.Global {
		return false
	}
	site, own := f.CallSignature(call), f.Signature()
	return site.Type == own.Type && site.CallConv == own.CallConv
}

// canLoop reports whether one frame can serve every round, and the name is sure to mean this body.
func canLoop(f *ir.Func) bool {
	m := f.Module
	if m.GlobalInfo(f.Global).IsInterposable() || m.TypeInfo(f.Signature().Type).Variadic {
		return false
	}
	for i := range f.NumParams() {
		// A byval argument is a copy, which a jump would not make.
		if f.ParamAttrs(f.Param(i)).Facts&(ir.ByVal|ir.InAllocaArg|ir.SwiftErrorArg) != 0 || f.Type(f.Param(i)).Kind() == ir.KindOpaque {
			return false
		}
	}
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpAlloca && (b != f.Entry() || f.NumArgs(v) > 0 && !f.IsConst(f.Arg(v, 0))) {
				return false
			}
		}
	}
	return true
}

// makeHeader puts a new entry, which takes the allocas, before the old one, and returns the old.
func (p *looper) makeHeader(f *ir.Func) ir.Block {
	header, entry := f.Entry(), f.NewBlockAfter(0)
	for v := range f.Insts(header) {
		if f.Op(v) == ir.OpAlloca {
			f.Append(entry, v)
		}
	}
	f.AtEnd(entry).Br(header)
	p.phis = p.phis[:0]
	for i := range f.NumParams() {
		param := f.Param(i)
		phi := f.NewPhi(header, f.Type(param))
		f.ReplaceUses(param, phi)
		f.SetArg(phi, 0, param)
		p.phis = append(p.phis, phi)
	}
	return header
}
