package combine

import (
	"math/bits"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

var aggregateRules = []rule{
	{"extract-inserted", on(ir.OpExtractValue), anyType, (*combiner).extractInserted},
	{"extract-extracted", on(ir.OpExtractValue), anyType, (*combiner).extractExtracted},
	{"extract-loaded", on(ir.OpExtractValue), anyType, (*combiner).extractLoaded},
	{"extract-phi", on(ir.OpExtractValue), anyType, (*combiner).extractPhi},
	{"extract-unchecked", on(ir.OpExtractValue), anyType, (*combiner).extractUnchecked},
	{"insert-overwritten", on(ir.OpInsertValue), anyType, (*combiner).insertOverwritten},
	{"insert-rebuilds", on(ir.OpInsertValue), anyType, (*combiner).insertRebuilds},
	{"insert-phis", on(ir.OpInsertValue), anyType, (*combiner).insertPhis},
	{"extract-lane", on(ir.OpExtractElement), anyType, (*combiner).extractLane},
}

// maxInserts is how far up a chain of insertions a rule looks.
const maxInserts = 32

// part looks for what the indices select of an aggregate. It returns the
// value, with no indices left, or the earliest aggregate that holds it.
func (c *combiner) part(aggregate ir.Value, indices []ir.Value) (ir.Value, []ir.Value) {
	f := c.f
	for n := 0; n < maxInserts && len(indices) > 0 && f.Op(aggregate) == ir.OpInsertValue; n++ {
		inserted := f.Args(aggregate)[2:]
		switch common := min(len(inserted), len(indices)); {
		case !slices.Equal(inserted[:common], indices[:common]):
			aggregate = f.Arg(aggregate, 0)
		case common < len(inserted):
			return aggregate, indices // only some of the part was replaced
		default:
			aggregate, indices = f.Arg(aggregate, 1), indices[common:]
		}
	}
	if f.IsConst(aggregate) {
		if constant := fold.Extract(f, aggregate, indices); constant != 0 {
			return constant, nil
		}
	}
	return aggregate, indices
}

func (c *combiner) extract(t ir.Type, aggregate ir.Value, indices []ir.Value) ir.Value {
	if len(indices) == 0 {
		return aggregate
	}
	return c.f.Before(c.at).Inst(ir.OpExtractValue, t, append(append(make([]ir.Value, 0, 8), aggregate), indices...)...)
}

// extract(insert(a, x, i), i) → x, extract(insert(a, x, i), j) → extract(a, j)
func (c *combiner) extractInserted(in *inst) ir.Value {
	source, indices := c.part(in.x, c.f.Args(in.v)[1:])
	if source == in.x {
		return 0
	}
	return c.extract(in.typ, source, indices)
}

// extract(extract(a, i), j) → extract(a, i, j)
func (c *combiner) extractExtracted(in *inst) ir.Value {
	inner := c.sole(in.x)
	if inner.op != ir.OpExtractValue {
		return 0
	}
	c.list = append(append(c.list[:0], c.f.Args(in.x)[1:]...), c.f.Args(in.v)[1:]...)
	return c.extract(in.typ, inner.x, c.list)
}

// An aggregate that is loaded for one part is not loaded whole.
func (c *combiner) extractLoaded(in *inst) ir.Value {
	f, m, load := c.f, c.f.Module, c.sole(in.x)
	if load.op != ir.OpLoad || f.IsOrdered(load.v) || !m.HasFixedSize(load.typ) {
		return 0
	}
	t, offset := load.typ, uint64(0)
	for _, index := range f.Args(in.v)[1:] {
		t, offset = m.ElemType(t, f.Bits(index)), offset+m.OffsetOf(t, f.Bits(index))
	}
	at := f.Before(load.v)
	narrow := at.Load(in.typ, at.Offset(ir.InBounds, load.x, int64(offset)))
	f.SetAlign(narrow, commonAlign(c.accessAlign(load.v), offset))
	return narrow
}

// extract(phi(a, b), i) → phi(aᵢ, bᵢ), if those parts are at hand, or all but one
func (c *combiner) extractPhi(in *inst) ir.Value {
	f, b, left := c.f, c.f.BlockOf(in.x), -1
	if f.Op(in.x) != ir.OpPhi || f.NumArgs(in.x) > maxPhiInputs || !c.allPredsReachable(b) {
		return 0
	}
	c.list = c.list[:0]
	for i := range f.Preds(b) {
		source, indices := c.part(f.Arg(in.x, i), f.Args(in.v)[1:])
		if len(indices) > 0 {
			pred := f.Preds(b)[i].Block
			if left >= 0 || f.Op(f.Last(pred)) != ir.OpBr || c.dom.Position(pred) >= c.dom.Position(b) || !c.onlyExtracted(in.x) {
				return 0
			}
			left = i
		}
		c.list = append(c.list, source)
	}
	if left >= 0 {
		c.at = f.Last(f.Preds(b)[left].Block)
		c.list[left] = c.extract(in.typ, f.Arg(in.x, left), f.Args(in.v)[1:])
	}
	return c.phi(b, in.typ, c.list)
}

// onlyExtracted reports whether v has few uses, all of which take it apart.
func (c *combiner) onlyExtracted(v ir.Value) bool {
	uses := 0
	for user := range c.f.Users(v) {
		if uses++; uses > 4 || c.f.Op(user) != ir.OpExtractValue {
			return false
		}
	}
	return true
}

// An operation whose overflow flag goes unread is the plain one.
func (c *combiner) extractUnchecked(in *inst) ir.Value {
	call := c.sole(in.x)
	op, _ := fold.CheckedOp(c.f.Intrinsic(call.v))
	if op == 0 || in.k != 0 {
		return 0
	}
	return c.binary(op, 0, call.x, call.y)
}

// An insertion is dropped if a later one in its chain replaces the same part.
func (c *combiner) insertOverwritten(in *inst) ir.Value {
	f := c.f
	for n, later := 0, in.v; n < maxInserts; n++ {
		earlier := c.sole(f.Arg(later, 0))
		if earlier.op != ir.OpInsertValue {
			break
		}
		if slices.Equal(f.Args(earlier.v)[2:], f.Args(in.v)[2:]) {
			c.replace(earlier.v, earlier.x)
			return in.v
		}
		later = earlier.v
	}
	return 0
}

// Putting parts back where they came from gives the aggregate that they came from.
func (c *combiner) insertRebuilds(in *inst) ir.Value {
	f, last := c.f, c.inst(in.y)
	if last.op == ir.OpPoison {
		return in.x
	}
	if last.op != ir.OpExtractValue || f.Type(last.x) != in.typ {
		return 0
	}
	var restored uint64 // a bit for each field
	for n, v := 0, in.v; n < maxInserts; n, v = n+1, f.Arg(v, 0) {
		if v == last.x || f.Op(v) == ir.OpPoison {
			return last.x
		}
		if f.Op(v) != ir.OpInsertValue || f.NumArgs(v) != 3 {
			break
		}
		field := c.inst(f.Arg(v, 1))
		if field.op != ir.OpExtractValue || field.x != last.x || field.y != f.Arg(v, 2) || f.NumArgs(field.v) != 2 {
			break
		}
		if restored |= 1 << field.k; uint64(bits.OnesCount64(restored)) == f.Module.NumElems(in.typ) {
			return last.x
		}
	}
	return 0
}

// fields are the parts of a small aggregate, with zeros after the last.
type fields [4]ir.Value

// Aggregates that were taken apart, only to pass through phis and be put together again, pass whole.
func (c *combiner) insertPhis(in *inst) ir.Value {
	f, n := c.f, c.f.Module.NumElems(in.typ)
	var parts fields
	if f.Op(in.y) != ir.OpPhi || n > uint64(len(parts)) {
		return 0
	}
	for i := range n {
		part, rest := c.part(in.v, []ir.Value{c.number(ir.I32, i)})
		if len(rest) > 0 {
			return 0
		}
		parts[i] = part
	}
	if !c.wasWhole(parts[:n], in.typ, 0) {
		return 0
	}
	return c.whole(parts[:n], in.typ)
}

// wasWhole reports whether the parts are those of one aggregate, or phis of such parts.
func (c *combiner) wasWhole(parts []ir.Value, t ir.Type, depth int) bool {
	f, first := c.f, c.inst(parts[0])
	b := f.BlockOf(first.v)
	for i, v := range parts {
		part := c.inst(v)
		extracted := part.op == ir.OpExtractValue && part.x == first.x && f.Type(part.x) == t && f.NumArgs(v) == 2 && part.k == uint64(i)
		merged := part.op == ir.OpPhi && f.BlockOf(v) == b && f.HasOneUse(v) && f.NumArgs(v) <= maxPhiInputs && depth < maxDepth
		if part.op != first.op || !extracted && !merged {
			return false
		}
	}
	for edge := 0; first.op == ir.OpPhi && edge < f.NumArgs(first.v); edge++ {
		if inputs := c.inputs(parts, edge); !c.wasWhole(inputs[:len(parts)], t, depth+1) {
			return false
		}
	}
	return true
}

func (c *combiner) whole(parts []ir.Value, t ir.Type) ir.Value {
	f := c.f
	if f.Op(parts[0]) == ir.OpExtractValue {
		return f.Arg(parts[0], 0)
	}
	phi := f.NewPhi(f.BlockOf(parts[0]), t)
	for edge := range f.NumArgs(phi) {
		inputs := c.inputs(parts, edge)
		f.SetArg(phi, edge, c.whole(inputs[:len(parts)], t))
	}
	return phi
}

func (c *combiner) inputs(phis []ir.Value, edge int) (inputs fields) {
	for i, phi := range phis {
		inputs[i] = c.f.Arg(phi, edge)
	}
	return inputs
}

// extractelement(insertelement(v, x, i), i) → x
func (c *combiner) extractLane(in *inst) ir.Value {
	f, insert := c.f, c.inst(in.x)
	if insert.op != ir.OpInsertElement {
		return 0
	}
	switch lane := f.Arg(in.x, 2); {
	case lane == in.y, in.hasK && c.isNumber(lane) && f.Bits(lane) == in.k:
		return insert.y
	case in.hasK && c.isNumber(lane):
		return f.Before(c.at).Inst(ir.OpExtractElement, in.typ, insert.x, in.y)
	}
	return 0
}
