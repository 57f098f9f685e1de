package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const (
	cannotUnwind pass.Rewrite = iota
	emptyCleanup
	undefinedPath
	undefinedEdge
)

// DeadPaths cuts the edges that no well-defined run takes, and those that an
// exception would take only to be thrown on.
var DeadPaths = pass.Info{
	Name:    "dead-paths",
	Summary: "Turn needless invokes into calls, and cut paths that are undefined",
	Rewrites: []string{
		cannotUnwind: "cannot-unwind", emptyCleanup: "empty-cleanup",
		undefinedPath: "undefined-path", undefinedEdge: "undefined-edge",
	},
	New: func() pass.Pass { return new(pathCutter) },
}

type pathCutter struct {
	*pass.Context
	nullValid bool
}

func (p *pathCutter) Run(c *pass.Context) {
	f := c.Func
	p.Context, p.nullValid = c, f.Attrs().Has(ir.NullIsValid)
	edits := f.FlowEdits()
	for b := range f.Blocks() {
		if f.Op(f.Last(b)) == ir.OpInvoke {
			p.simplifyInvoke(b)
		}
		p.cutUndefinedEdges(b)
		p.cutTail(b)
	}
	if f.FlowEdits() != edits {
		pass.Shared[edit.Sweeper](c).RemoveUnreachable(f)
	}
}

// simplifyInvoke leaves the pads of Windows alone: a hardware fault can reach those from any call.
func (p *pathCutter) simplifyInvoke(b ir.Block) {
	f := p.Func
	invoke, pad := f.Last(b), f.FirstNonPhi(f.Succ(b, 1))
	switch {
	case f.Op(pad) != ir.OpLandingPad:
		return
	case !f.MayUnwind(invoke), f.Op(f.Next(pad)) == ir.OpUnreachable:
		p.Count(cannotUnwind)
	case f.NumArgs(pad) == 0 && onlyResumes(f, pad):
		p.Count(emptyCleanup)
	default:
		return
	}
	edit.DropUnwindEdge(f, b)
}

// onlyResumes reports whether the exception of a landing pad is thrown on with nothing done.
func onlyResumes(f *ir.Func, pad ir.Value) bool {
	v := f.Next(pad)
	for range maxLookAhead {
		switch op := f.Op(v); {
		case op == ir.OpResume:
			return f.Arg(v, 0) == pad
		case op == ir.OpBr:
			e := f.Succs(f.BlockOf(v))[0]
			if v = f.First(e.Block); f.Op(v) == ir.OpPhi && incoming(f, v, e) == pad {
				pad = v
			}
		case op == ir.OpPhi, f.IsMarker(v):
			v = f.Next(v)
		default:
			return false
		}
	}
	return false
}

// cutTail ends b in unreachable at the first store or call that is undefined.
func (p *pathCutter) cutTail(b ir.Block) {
	f := p.Func
	for v := range f.Insts(b) {
		if op := f.Op(v); (op == ir.OpStore || op == ir.OpCall) && p.isUndefined(v, ir.Edge{}) {
			for ; v != f.Last(b); v = f.Next(v) {
				f.Erase(v) // which leaves v its link
			}
			f.MakeUnreachable(b)
			p.Count(undefinedPath)
			return
		}
	}
}

// isUndefined reports whether running v is undefined, for control that entered its block over the edge e.
func (p *pathCutter) isUndefined(v ir.Value, e ir.Edge) bool {
	f := p.Func
	var address ir.Value
	switch op := f.Op(v); {
	case f.Intrinsic(v) == ir.Assume:
		return f.IsInt(incoming(f, f.Arg(v, 0), e), 0)
	case op == ir.OpCall:
		address = f.Callee(v)
	case (op == ir.OpLoad || op == ir.OpStore) && !f.Has(v, ir.Volatile):
		address = f.Pointer(v)
	}
	if f.Op(address) == ir.OpGEP && f.Has(address, ir.InBounds) {
		address = f.Arg(address, 0)
	}
	address = incoming(f, address, e)
	return f.Op(address).IsUndefined() || f.Op(address) == ir.OpZero && f.Type(address) == ir.Ptr && !p.nullValid
}

// cutUndefinedEdges removes each edge that brings a phi of b a null which b is bound to use as an address.
func (p *pathCutter) cutUndefinedEdges(b ir.Block) {
	f := p.Func
	if f.Op(f.First(b)) != ir.OpPhi {
		return
	}
	for i := len(f.Preds(b)) - 1; i >= 0; i-- {
		from := f.Preds(b)[i]
		op := f.Op(f.Last(from.Block))
		if op != ir.OpBr && op != ir.OpCondBr || !p.endsUndefined(ir.Edge{Block: b, Index: int32(i)}) {
			continue
		}
		if op == ir.OpBr {
			f.MakeUnreachable(from.Block)
		} else {
			f.KeepOnlySucc(from.Block, int(1-from.Index))
		}
		p.Count(undefinedEdge)
	}
}

func (p *pathCutter) endsUndefined(e ir.Edge) bool {
	f, suspect := p.Func, false
	for v, n := f.First(e.Block), 0; n < maxLookAhead; v, n = f.Next(v), n+1 {
		switch {
		case f.Op(v) == ir.OpPhi:
			suspect = suspect || f.Type(v).IsPtr() && f.IsConst(incoming(f, v, e))
		case suspect && p.isUndefined(v, e):
			return true
		case !suspect || !f.AlwaysContinues(v):
			return false
		}
	}
	return false
}
