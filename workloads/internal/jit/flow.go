package jit

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/script"
)

// A state is what is known at one point of a frame.
type state struct {
	registers []value
	bets
}

// bets are the latest guards on the whole world, until some code relies on them.
type bets struct{ noImplicitCall, stillValid ir.Value }

// An edge is a block that still lacks its jump, so that a merge can add conversions to it.
type edge struct {
	block ir.Block
	state
}

type loop struct {
	header ir.Block
	phis   []ir.Value // by register, or 0
}

func (t *frame) enter(b ir.Block) {
	t.Func.MoveBlockToEnd(b)
	*t.Builder = t.Func.AtEnd(b)
}

func (t *frame) send(from ir.Block, target int) {
	t.arrivals[target] = append(t.arrivals[target], edge{from, state{slices.Clone(t.registers), t.bets}})
	t.live = false
}

func (t *frame) branch(condition ir.Value, targets [2]int) {
	yes, no := t.Func.NewBlock(), t.Func.NewBlock()
	t.CondBr(condition, yes, no)
	t.send(yes, targets[0])
	t.send(no, targets[1])
}

func (t *frame) jump(target int) {
	switch {
	case t.site().Form == script.Cold:
		t.deoptimise()
	case target > t.position:
		t.send(t.Block(), target)
	default:
		t.closeLoop(t.loops[target])
	}
	t.live = false
}

// arrive joins the paths that lead to the current position.
func (t *frame) arrive() {
	label := t.fn.Labels[t.position]
	if len(t.arrivals[t.position]) > 0 {
		if t.live {
			t.send(t.Block(), t.position)
		}
		t.state, t.live = t.merge(t.arrivals[t.position], len(label.Variables)), true
	}
	if t.live && label.LoopEnd != 0 {
		t.openLoop(label)
	}
}

// merge goes on where edges meet. Only the first inScope registers get phis.
func (t *frame) merge(edges []edge, inScope int) state {
	if len(edges) == 1 {
		t.enter(edges[0].block)
		return edges[0].state
	}
	f, join := t.Func, t.Func.NewBlock()
	merged := state{make([]value, len(edges[0].registers)), edges[0].bets}
	for _, e := range edges {
		f.AddEdge(e.block, join)
		merged.bets = bets{agreed(merged.noImplicitCall, e.noImplicitCall), agreed(merged.stillValid, e.stillValid)}
	}
	for r := range merged.registers {
		column := make([]*value, len(edges))
		for i := range edges {
			column[i] = &edges[i].registers[r]
		}
		if merged.registers[r] = t.common(column); merged.registers[r].origin != 0 || r >= inScope || some(column, isNothing) {
			continue
		}
		phi := f.NewPhi(join, commonType(column))
		for i, e := range edges {
			*t.Builder = f.AtEnd(e.block)
			f.SetArg(phi, i, t.as(column[i], f.Type(phi)))
		}
		merged.registers[r] = t.valueOf(phi)
	}
	for _, e := range edges {
		f.AtEnd(e.block).Inst(ir.OpBr, ir.Void)
	}
	t.enter(join)
	return merged
}

func isNothing(v *value) bool { return v.origin == 0 }

func some(values []*value, is func(*value) bool) bool { return slices.ContainsFunc(values, is) }

func agreed[T comparable](x, y T) (same T) {
	if x == y {
		return x
	}
	return same
}

// common returns what all paths know of a value, or nothing if they bring different ones.
func (t *frame) common(values []*value) value {
	v := *values[0]
	for _, w := range values[1:] {
		if v.origin != w.origin {
			return value{}
		}
		v = value{
			origin: v.origin, typed: agreed(v.typed, w.typed), bound: v.bound && w.bound,
			double: agreed(v.double, w.double), int32: agreed(v.int32, w.int32), int64: agreed(v.int64, w.int64),
			list: agreed(v.list, w.list), length: agreed(v.length, w.length), layout: v.layout, filled: min(v.filled, w.filled),
		}
	}
	if v.boxed == 0 && v.origin != 0 && t.Func.Type(v.origin) == ir.Ptr {
		v.boxed = v.origin
	}
	return v
}

// commonType returns the narrowest form that every value has without a guard.
func commonType(values []*value) ir.Type {
	switch {
	case !some(values, func(v *value) bool { return v.int32 == 0 }):
		return ir.I32
	case !some(values, func(v *value) bool { return !v.isNumber() }):
		return ir.Double
	}
	return ir.Ptr
}

// loopType returns the form in which a variable goes round a loop.
func loopType(v *value, p script.Profile) ir.Type {
	switch {
	case p.Kind == script.Counter:
		return ir.I64
	case p.Kind == script.Int && v.int32 != 0:
		return ir.I32
	case p.Kind.IsNumber() && v.isNumber():
		return ir.Double
	}
	return ir.Ptr
}

// openLoop gives a phi to each variable that the loop sets. Its temporaries hold nothing.
func (t *frame) openLoop(label script.Label) {
	f, l := t.Func, loop{t.Func.NewBlock(), make([]ir.Value, len(label.Variables))}
	for _, in := range t.fn.Instructions[t.position:label.LoopEnd] {
		switch r := in.Dest.Index(); {
		case !in.Writes():
		case r >= len(l.phis):
			t.registers[r] = value{}
		case l.phis[r] == 0:
			l.phis[r] = f.NewPhi(l.header, loopType(&t.registers[r], label.Variables[r]))
		}
	}
	t.closeLoop(l)
	for r, phi := range l.phis {
		if phi != 0 {
			t.registers[r] = t.valueOf(phi)
		}
	}
	t.loops[t.position] = l
	t.enter(l.header)
}

// closeLoop jumps to the header, and bets that the variables have the forms of its phis.
func (t *frame) closeLoop(l loop) {
	inputs := make([]ir.Value, len(l.phis))
	for r, phi := range l.phis {
		if phi != 0 {
			inputs[r] = t.as(&t.registers[r], t.Func.Type(phi))
		}
	}
	t.Br(l.header)
	for r, phi := range l.phis {
		if phi != 0 {
			t.Func.SetArg(phi, t.Func.NumArgs(phi)-1, inputs[r])
		}
	}
}
