package speculation

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

const (
	wordSize = 8

	// maxShapeWrites is how many writes and joins may lie between two checks of one shape.
	maxShapeWrites = 100
)

// A shapeFolder removes the check of a shape that a dominating instruction
// checked or set, if nothing on any path between can change it.
type shapeFolder struct {
	*pass.Context
	aliases analysis.Aliases
	memory  analysis.MemorySSA
	facts   []shapeFact
	latest  []int32 // by the origin of a record: an index into facts, or 0
}

// A shapeFact says that a record has a shape in one version of memory.
type shapeFact struct {
	record, shape ir.Value
	block         ir.Block
	version       analysis.Version
	why           pass.Rewrite
	previous      int32
}

func (p *shapeFolder) fold(c *pass.Context) {
	f, dom := c.Func, c.Dominators()
	p.Context, p.facts, p.latest = c, append(p.facts[:0], shapeFact{}), reuse.Zeroed(p.latest, f.NumValues())
	p.aliases.Reset(f, c.Analyses)
	p.memory.Build(&p.aliases)
	for _, b := range dom.TreeOrder() {
		now := p.memory.AtStart(b)
		for v := range f.Insts(b) {
			now = p.memory.After(v, now)
			if record, shape := shapeSetBy(f, v); record != 0 {
				p.learn(shapeFact{record: record, shape: shape, block: b, version: now, why: knownShape})
			} else if f.Op(v) == ir.OpGuardShape && !p.remove(v, now) {
				p.learn(shapeFact{record: v, shape: f.Arg(v, 1), block: b, version: now, why: repeatedShape})
			}
		}
	}
}

// shapeSetBy returns the record whose word 0 the instruction v sets, and to what, or zeroes.
func shapeSetBy(f *ir.Func, v ir.Value) (record, shape ir.Value) {
	switch op := f.Op(v); {
	case op == ir.OpTransition:
		return f.Arg(v, 0), f.Arg(v, 1)
	case op == ir.OpStore && !f.IsOrdered(v) && f.AccessType(v) == ir.Ptr:
		return f.Arg(v, 1), f.Arg(v, 0)
	case f.Operator(v) == ir.DynRecord && f.Type(v) == ir.Ptr:
		return v, f.Arg(v, 0)
	}
	return 0, 0
}

func (p *shapeFolder) learn(fact shapeFact) {
	object := origin(p.Func, fact.record)
	fact.previous, p.latest[object] = p.latest[object], int32(len(p.facts))
	p.facts = append(p.facts, fact)
}

func (p *shapeFolder) remove(guard ir.Value, now analysis.Version) bool {
	f, dom := p.Func, p.Dominators()
	object := origin(f, guard)
	latest := &p.latest[object]
	for *latest != 0 && !dom.Dominates(p.facts[*latest].block, f.BlockOf(guard)) {
		*latest = p.facts[*latest].previous
	}
	fact := &p.facts[*latest]
	if *latest == 0 || fact.shape != f.Arg(guard, 1) {
		return false
	}
	word := p.aliases.At(object, wordSize)
	if !p.memory.Unchanged(&word, fact.version, now, maxShapeWrites, p.keepsShapes) {
		return false
	}
	if fact.why == repeatedShape {
		f.Replace(guard, fact.record)
	} else {
		f.Replace(guard, f.Arg(guard, 0))
	}
	p.Count(fact.why)
	return true
}

func (p *shapeFolder) keepsShapes(write ir.Value) bool {
	return p.Func.Op(write) == ir.OpStore && missesShapes(p.Func, &p.aliases, write)
}

// missesShapes reports whether a load or store cannot touch word 0 of any record.
// It can tell for a later word of an object, for a list and for the items of one.
func missesShapes(f *ir.Func, aliases *analysis.Aliases, access ir.Value) bool {
	if f.IsOrdered(access) {
		return false
	}
	l := aliases.Accessed(access)
	if f.Op(l.Object) == ir.OpLoad {
		items := aliases.Accessed(l.Object)
		return items.Index == 0 && items.Offset == wordSize && isList(f, items.Base)
	}
	op := f.Op(l.Base)
	isObject := op == ir.OpGuardShape || op == ir.OpGuardType || op.IsAllocation() || f.Operator(l.Base) == ir.DynRecord
	return l.Index == 0 && (isObject && l.Offset >= wordSize || l.Offset >= 0 && isList(f, l.Base))
}

func isList(f *ir.Func, v ir.Value) bool {
	if f.Op(v) == ir.OpGuard {
		x, ok := f.Arg(v, 0), f.Arg(v, 1)
		if f.Op(ok) == ir.OpIsA && f.Arg(ok, 0) == x && builtinOf(f, f.Arg(ok, 1)) == ir.ListClass {
			return true
		}
		v = x
	}
	return exactClass(f, v) == ir.ListClass || f.Operator(v) == ir.DynList
}
