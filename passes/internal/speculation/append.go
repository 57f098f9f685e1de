package speculation

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/backward"
	"github.com/optbench/optbench/passes/pass"
)

// maxLeaks is how many uses may let out the strings of one web while it is live.
const maxLeaks = 8

// An appender finds the joins that may overwrite their left operand. Its web
// must hold only constants and strings that were joined in this function. None
// of its members may be live after the join, nor after an earlier use that lets
// one out, so that no string is both out and in the web.
type appender struct {
	*pass.Context
	webs    *webs
	strings closure
	list    []ir.Value
	lasts   []ir.Value // the joins after which their left operand's web is dead
	shared  []bool     // by web: someone else may hold one of its strings
	aliases analysis.Aliases
	leaks   []leak
	latest  []int32 // by web: an index into leaks, or 0
}

// A leak is a use that lets a string out and leaves its web live.
type leak struct {
	inst            ir.Value
	previous, count int32
}

func (p *appender) run(c *pass.Context, w *webs) {
	f, blocks := c.Func, c.Dominators().ReversePostorder()
	p.Context, p.webs = c, w
	if f.MayHave(ir.OpDynamic) {
		p.findJoins(blocks)
	}
	p.list = collect(f, blocks, p.list, func(v ir.Value) bool { return f.Op(v) == ir.OpConcat || f.Op(v) == ir.OpAppend })
	if !slices.ContainsFunc(p.list, func(v ir.Value) bool { return f.Op(v) == ir.OpConcat }) {
		return
	}
	w.build(f, p.list)
	p.shared, p.lasts = reuse.Zeroed(p.shared, f.NumValues()), p.lasts[:0]
	p.leaks, p.latest = append(p.leaks[:0], leak{}), reuse.Zeroed(p.latest, f.NumValues())
	p.aliases.Reset(f, c.Analyses)
	for _, v := range w.members[len(p.list):] {
		if p.bringsOthers(v) {
			p.shared[w.of(v)] = true
		}
	}
	w.solveLiveness(c.Dominators(), w.members, p.visit)
	p.lasts = slices.DeleteFunc(p.lasts, p.isShared)
	for _, v := range p.lasts {
		f.Replace(v, f.Before(v).Runtime(ir.OpAppend, ir.Ptr, nil, f.Arg(v, 0), f.Arg(v, 1)))
		p.Count(appendedInPlace)
	}
}

// findJoins makes a concat of each add whose operands are sure to be exact strings.
func (p *appender) findJoins(blocks []ir.Block) {
	f := p.Func
	isAdd := func(v ir.Value) bool { return f.Operator(v) == ir.DynAdd }
	p.list = collect(f, blocks, p.list, func(v ir.Value) bool { return f.Type(v) == ir.Ptr && (isMerge(f, v) || isAdd(v)) })
	operands := func(f *ir.Func, v ir.Value) []ir.Value {
		if isAdd(v) {
			return f.CallArgs(v)
		}
		return edit.Choices(f, v)
	}
	p.strings.overInputs(f, p.list, operands, func(v ir.Value) bool { return exactClass(f, v) == ir.StringClass })
	for _, v := range p.list {
		if !isAdd(v) || !p.strings.has(v) {
			continue
		}
		b, s, t := f.Before(v), f.Arg(v, 0), f.Arg(v, 1)
		markClassUse(b, s)
		markClassUse(b, t)
		f.Replace(v, b.Runtime(ir.OpConcat, ir.Ptr, nil, s, t))
		p.Count(joinedStrings)
	}
}

// bringsOthers reports whether the member v may also hold a string from elsewhere.
func (p *appender) bringsOthers(v ir.Value) bool {
	f := p.Func
	return f.Type(v) != ir.Ptr || slices.ContainsFunc(edit.Choices(f, v), func(x ir.Value) bool { return !p.webs.has(x) && !f.IsConst(x) })
}

func (p *appender) visit(v ir.Value, live backward.Set) {
	f, w := p.Func, p.webs
	for i, s := range f.Args(v) {
		switch {
		case !w.has(s):
		case f.Op(v) == ir.OpConcat && i == 0:
			if t := f.Arg(v, 1); !w.mayBeLive(s, live) && (!w.has(t) || w.of(t) != w.of(s)) {
				p.lasts = append(p.lasts, v)
			}
		case !p.onlyReads(v, i) && w.mayBeLive(s, live):
			latest := &p.latest[w.of(s)]
			p.leaks = append(p.leaks, leak{v, *latest, p.leaks[*latest].count + 1})
			*latest = int32(len(p.leaks) - 1)
		}
	}
}

// isShared reports whether someone else may hold the left operand of a join.
func (p *appender) isShared(join ir.Value) bool {
	web := p.webs.of(p.Func.Arg(join, 0))
	for i := p.latest[web]; i != 0; i = p.leaks[i].previous {
		if p.leaks[i].count > maxLeaks || !p.aliases.NeverFollows(join, p.leaks[i].inst) {
			return true
		}
	}
	return p.shared[web]
}

// onlyReads reports whether v leaves no trace of the string that is its operand i, other than in the web.
// A guard that fails keeps its state, but then no more of the function runs.
func (p *appender) onlyReads(v ir.Value, i int) bool {
	f := p.Func
	switch op := f.Op(v); op {
	case ir.OpConcat, ir.OpAppend, ir.OpLoad, ir.OpICmp, ir.OpUnbox, ir.OpTypeOf, ir.OpIsA, ir.OpUse, ir.OpCheckNil:
		return true
	case ir.OpDynamic:
		o := f.Operator(v)
		return o == ir.DynLength || o == ir.DynIs || o == ir.DynIsNot || o == ir.DynTruth || o == ir.DynNot
	default:
		return op.IsGuard() || op == ir.OpSelect || i == 0 && p.webs.has(v)
	}
}
