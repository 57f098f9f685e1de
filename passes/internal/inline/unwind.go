package inline

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
)

// unwindTo sends every exception that would have left the callee to the landing pad of an invoke.
// It returns a new block on the invoke's normal edge.
func (p *inliner) unwindTo(invoke ir.Value, callee *summary) ir.Block {
	f, body, head := p.Func, callee.body, p.Func.BlockOf(invoke)
	pad := f.FirstNonPhi(f.Succ(head, 1))
	var resumes []ir.Block
	for _, original := range callee.blocks {
		if b := p.cloner.Block(original); b != 0 {
			if inner := f.FirstNonPhi(b); f.Op(inner) == ir.OpLandingPad {
				addClauses(f, inner, pad)
			}
		}
	}
	for _, original := range slices.Backward(callee.calls) {
		if call := p.cloner.Value(original); f.Op(call) == ir.OpCall && f.MayUnwind(call) && !isPlainAsm(f, f.Callee(call)) {
			p.cloner.Set(original, turnIntoInvoke(f, call, head))
		}
	}
	for _, original := range callee.blocks {
		if term := body.Last(original); body.Op(term) == ir.OpResume && p.cloner.Block(original) != 0 {
			resumes = append(resumes, f.BlockOf(p.cloner.Value(term)))
		}
	}
	if len(resumes) > 0 {
		resumeAt(f, pad, f.Succs(head)[1], resumes)
	}
	return f.SplitEdge(f.BlockOf(invoke), 0) // which is no longer head, if that was the pad's block too
}

// addClauses lets an inner pad stop all that the outer one would, since no frame lies between them any more.
func addClauses(f *ir.Func, inner, outer ir.Value) {
	for i := range f.NumArgs(outer) {
		if clause := f.Arg(outer, i); !slices.Contains(f.Args(inner), clause) {
			f.AppendArg(inner, clause)
		}
	}
	f.SetFlags(inner, f.Flags(inner)|f.Flags(outer))
}

func isPlainAsm(f *ir.Func, callee ir.Value) bool {
	if f.Op(callee) != ir.OpConst {
		return false
	}
	info := f.Module.ConstInfo(f.ConstOf(callee))
	keywords, _, _ := strings.Cut(info.Data, `"`)
	return info.Kind == ir.ConstAsm && !strings.Contains(keywords, "unwind")
}

// turnIntoInvoke lets a call unwind to where the invoke that ends head does.
func turnIntoInvoke(f *ir.Func, call ir.Value, head ir.Block) ir.Value {
	b := f.BlockOf(call)
	rest := f.SplitBlock(f.Next(call))
	invoke := f.Before(call).Insert(f.NewCall(ir.OpInvoke, f.Sig(call), f.Args(call)...))
	f.CopyAttachments(invoke, call)
	f.KeepAttachments(invoke, func(a ir.Attachment) bool { return a.Kind != "prof" && a.Kind != "tbaa" })
	f.Replace(call, invoke)
	f.AddEdge(b, rest)
	f.AddEdge(b, f.Succ(head, 1))
	edit.CopyIncoming(f, f.Succs(b)[1], f.Succs(head)[1])
	return invoke
}

// resumeAt leads blocks that resume an exception to the code after a landing pad, as if they had come over the invoke's edge.
func resumeAt(f *ir.Func, pad ir.Value, invoked ir.Edge, resumes []ir.Block) {
	padBlock := f.BlockOf(pad)
	rest := f.SplitBlock(f.Next(pad))
	f.AtEnd(padBlock).Br(rest)
	for _, b := range resumes {
		f.AddEdge(b, rest)
	}
	merge := func(v ir.Value, resumed func(i int) ir.Value) {
		phi := f.NewPhi(rest, f.Type(v))
		f.ReplaceUses(v, phi)
		f.SetArg(phi, 0, v)
		for i := range resumes {
			f.SetArg(phi, 1+i, resumed(i))
		}
	}
	for phi := range f.Phis(padBlock) {
		merge(phi, func(int) ir.Value { return f.Arg(phi, int(invoked.Index)) })
	}
	merge(pad, func(i int) ir.Value { return f.Arg(f.Last(resumes[i]), 0) })
	for _, b := range resumes {
		f.ReplaceTerminator(b, ir.OpBr)
	}
}
