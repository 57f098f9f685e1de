package scalar

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/random"
)

const (
	maxNesting = 4
	maxTrips   = 8
)

// A loop is where continue and break go.
type loop struct{ step, done ir.Block }

func (g *generator) statements(depth int) {
	for range 1 + g.Below(3) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	g.budget--
	g.cost += g.weight
	choice := g.Below(20)
	if depth == maxNesting || g.budget <= 0 {
		choice %= 12
	}
	switch {
	case choice < 9:
		v := random.Pick(&g.Source, g.variables...)
		g.Store(g.expression(v.typ, 3), v.address)
	case choice < 11:
		g.Store(g.expression(ir.I32, 2), g.element(g.writableArray()))
	case choice < 12:
		g.call()
	case choice < 15:
		g.branch(depth + 1)
	case choice < 16:
		g.jump()
	case choice < 19:
		g.countedLoop(depth + 1)
	default:
		g.multiway(depth + 1)
	}
}

func (g *generator) writableArray() ir.Value {
	if g.array != 0 && !g.OneIn(4) {
		return g.array
	}
	return g.Func.Address(g.state)
}

func (g *generator) call() {
	if len(g.earlier) == 0 {
		return
	}
	to := random.Pick(&g.Source, g.earlier...)
	if g.cost+g.weight*to.cost > maxCost {
		return
	}
	g.cost += g.weight * to.cost
	var args []ir.Value
	for _, t := range g.module.TypeInfo(g.module.GlobalInfo(to.global).ValueType).Fields {
		args = append(args, g.expression(t, 1))
	}
	v := random.Pick(&g.Source, g.variables...)
	g.Store(g.convert(g.Call(to.global, args...), v.typ), v.address)
}

// test branches on a condition, which may be two joined by && or ||.
func (g *generator) test(ifTrue, ifFalse ir.Block) {
	if g.OneIn(4) {
		second := g.Func.ReserveBlock()
		if g.OneIn(2) {
			g.CondBr(g.condition(1), second, ifFalse)
		} else {
			g.CondBr(g.condition(1), ifTrue, second)
		}
		g.enter(second)
	}
	g.CondBr(g.condition(2), ifTrue, ifFalse)
}

func (g *generator) branch(depth int) {
	then, join := g.Func.ReserveBlock(), g.Func.ReserveBlock()
	arms := []ir.Block{then}
	if g.OneIn(2) {
		arms = append(arms, g.Func.ReserveBlock())
		g.test(then, arms[1])
	} else {
		g.test(then, join)
	}
	for _, arm := range arms {
		g.enter(arm)
		g.statements(depth)
		g.Br(join)
	}
	g.enter(join)
}

// jump is a break, continue or return under a condition.
func (g *generator) jump() {
	taken, rest := g.Func.ReserveBlock(), g.Func.ReserveBlock()
	g.test(taken, rest)
	g.enter(taken)
	if g.loop == nil || g.OneIn(4) {
		g.leave(g.expression(g.result.typ, 2))
	} else {
		g.Br(random.Pick(&g.Source, g.loop.step, g.loop.done))
	}
	g.enter(rest)
}

func (g *generator) countedLoop(depth int) {
	f, outer := g.Func, g.body
	counter := g.slot(random.Pick(&g.Source, ir.I32, ir.I64))
	bound := f.Int(counter.typ, int64(1+g.Below(maxTrips)))
	if g.OneIn(2) {
		bound = g.Binary(ir.OpAnd, g.expression(counter.typ, 1), f.Int(counter.typ, maxTrips-1))
	}
	g.Store(f.Int(counter.typ, 0), counter.address)
	head, inside, this := f.ReserveBlock(), f.ReserveBlock(), &loop{f.ReserveBlock(), f.ReserveBlock()}
	// A loop tests at its top, or at its bottom alone.
	g.Br(random.Pick(&g.Source, head, head, inside))
	g.enter(head)
	g.CondBr(g.Cmp(ir.SLT, g.load(counter), bound), inside, this.done)

	g.enter(inside)
	g.counters, g.loop, g.weight = append(g.counters, counter), this, g.weight*maxTrips
	g.statements(depth)
	g.counters, g.loop, g.weight = outer.counters, outer.loop, outer.weight
	g.Br(this.step)

	g.enter(this.step)
	next := g.Binary(ir.OpAdd, g.load(counter), f.Int(counter.typ, int64(random.Pick(&g.Source, 1, 1, 1, 2))))
	f.SetFlags(next, ir.NSW)
	g.Store(next, counter.address)
	g.Br(head)
	g.enter(this.done)
}

// multiway is a switch, dense or sparse. Cases may share an arm, or fall through.
func (g *generator) multiway(depth int) {
	f, t := g.Func, g.intType()
	arms := make([]ir.Block, 2+g.Below(4))
	for i := range arms {
		arms[i] = f.ReserveBlock()
	}
	join, from := f.ReserveBlock(), g.Block()
	gap := random.Pick(&g.Source, 1, 1, 2, 8)
	g.Switch(g.Binary(ir.OpAnd, g.expression(t, 2), f.Int(t, int64(8*gap-1))), arms[len(arms)-1])
	value := 0
	for _, arm := range arms[:len(arms)-1] {
		for range 1 + g.Below(2) {
			f.AddCase(from, f.Int(t, int64(value)), arm)
			value += 1 + g.Below(gap)
		}
	}
	for i, arm := range arms {
		g.enter(arm)
		g.statement(depth)
		if i+1 < len(arms) && g.OneIn(5) {
			g.Br(arms[i+1])
		} else {
			g.Br(join)
		}
	}
	g.enter(join)
}
