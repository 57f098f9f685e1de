package simplify

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/lattice"
	"github.com/optbench/optbench/passes/pass"
)

// An unboxer removes the boxes that no rule can, because they pass through phis.
//
// A web is a connected set of phis and selects of exact Ints, or of exact
// Floats, with the boxes that feed them. Such numbers have no identity, so a web
// can carry plain numbers, and box one again only for a use that needs an
// object. That is done unless it would allocate more often.
type unboxer struct {
	*pass.Context
	types *lattice.Types
	loops *analysis.Loops

	members []member // by value
	web     []ir.Value
	uses    []ir.Use
}

type member struct {
	seen   bool
	number ir.Value // what it holds, once that has been made
}

// never is the cost of a box in a place where there can be none.
const never = 1 << 40

func (u *unboxer) run(c *pass.Context) {
	f := c.Func
	if !f.MayHave(ir.OpBox, ir.OpUnbox) || isCounted(f) {
		return
	}
	u.Context, u.types, u.loops = c, lattice.Infer(c), nil
	u.members = reuse.Zeroed(u.members, f.NumValues())
	for _, b := range c.Dominators().ReversePostorder() {
		for v := range f.Insts(b) {
			if t := u.numberType(v); t != 0 && !u.members[v].seen {
				if u.loops == nil {
					u.loops = c.Loops()
				}
				u.collect(v)
				u.improve(t)
			}
		}
	}
}

// numberType returns what v holds if it can be part of a web, and otherwise 0.
func (u *unboxer) numberType(v ir.Value) ir.Type {
	f := u.Func
	if op := f.Op(v); int(v) >= len(u.members) || op != ir.OpPhi && op != ir.OpSelect && !isNumberBox(f, v) {
		return 0
	}
	return u.held(v)
}

func (u *unboxer) held(v ir.Value) ir.Type {
	switch t := u.types.Of(v); {
	case t == lattice.Bottom:
	case t.Within(lattice.Int):
		return ir.I64
	case t.Within(lattice.Float):
		return ir.Double
	}
	return 0
}

// inputs returns the values among which a member chooses.
func (u *unboxer) inputs(v ir.Value) []ir.Value {
	switch u.Func.Op(v) {
	case ir.OpPhi:
		return u.Func.Args(v)
	case ir.OpSelect:
		return u.Func.Args(v)[1:]
	}
	return nil
}

func (u *unboxer) collect(first ir.Value) {
	t := u.numberType(first)
	add := func(v ir.Value) {
		if u.numberType(v) == t && !u.members[v].seen {
			u.members[v].seen = true
			u.web = append(u.web, v)
		}
	}
	u.web = u.web[:0]
	add(first)
	for i := 0; i < len(u.web); i++ {
		for _, input := range u.inputs(u.web[i]) {
			add(input)
		}
		for user := range u.Func.Users(u.web[i]) {
			add(user)
		}
	}
}

func (u *unboxer) improve(t ir.Type) {
	f := u.Func
	if len(u.web) == 1 && f.Op(u.web[0]) == ir.OpBox {
		u.sink(u.web[0], t)
		return
	}
	if !u.pays(t) {
		return
	}
	for _, v := range u.web {
		u.members[v].number = u.plainCopy(v, t)
	}
	for _, v := range u.web {
		for i := range len(u.inputs(v)) {
			at := f.NumArgs(v) - len(u.inputs(v)) + i
			f.SetArg(u.members[v].number, at, u.numberIn(f.Arg(v, at), t))
		}
	}
	for _, v := range u.web {
		u.serveUses(v, t)
	}
	for _, v := range u.web {
		if f.Op(v) != ir.OpBox {
			f.Erase(v)
			u.Count(unboxedPhi)
		}
	}
}

// sink moves a box to its uses, if they are elsewhere and run no more often.
func (u *unboxer) sink(box ir.Value, t ir.Type) {
	f := u.Func
	atUses, _ := u.costAtUses(box, t)
	if len(u.uses) > 0 && atUses <= u.frequency(f.BlockOf(box)) && f.UseBlock(u.uses[0]) != f.BlockOf(box) {
		u.members[box].number = f.Arg(box, 1)
		u.serveUses(box, t)
		u.Count(sunkBox)
	}
}

// pays reports whether the web can be unboxed, and would then do less.
func (u *unboxer) pays(t ir.Type) bool {
	f := u.Func
	var before, after int64
	var read bool
	for _, v := range u.web {
		for _, input := range u.inputs(v) {
			if !u.canRead(input, t) {
				return false
			}
		}
		if f.IsPadBlock(f.BlockOf(v)) {
			return false
		}
		here := u.frequency(f.BlockOf(v))
		if f.Op(v) == ir.OpBox {
			before += here
		}
		atUses, unboxed := u.costAtUses(v, t)
		after, read = after+min(here, atUses), read || unboxed
	}
	return after <= before && (before > 0 || read)
}

// canRead reports whether the number in an input may be had on every path. What only passes a pointer on may hold poison.
func (u *unboxer) canRead(x ir.Value, t ir.Type) bool {
	switch op := u.Func.Op(x); {
	case u.types.Of(x) == lattice.Bottom:
		return true
	case op.IsConst(), op == ir.OpGuardType, op == ir.OpRefine, op == ir.OpItem, op == ir.OpDynamic:
		return u.held(x) == t
	}
	return u.numberType(x) == t
}

// frequency guesses how often a block runs.
func (u *unboxer) frequency(b ir.Block) int64 { return 1 << (3 * min(u.loops.Depth(b), 8)) }

// isRead reports whether a use only takes the number out.
func (u *unboxer) isRead(use ir.Use, t ir.Type) bool {
	user := u.Func.User(use)
	return u.Func.Op(user) == ir.OpUnbox && u.Func.Type(user) == t
}

// costAtUses leaves in u.uses the uses of v that need an object, and returns the cost of a box for each.
func (u *unboxer) costAtUses(v ir.Value, t ir.Type) (cost int64, read bool) {
	f := u.Func
	u.uses = u.uses[:0]
	for use := range f.Uses(v) {
		switch b := f.UseBlock(use); {
		case u.isRead(use, t):
			read = true
		case u.numberType(f.User(use)) != t && !f.InFrameState(use):
			u.uses = append(u.uses, use)
			cost = min(cost+u.frequency(b), never)
			if loop := u.loops.Header(b); f.Op(u.placeFor(use)).IsPad() || loop != 0 && !u.loops.Contains(loop, f.BlockOf(v)) {
				cost = never
			}
		}
	}
	return cost, read
}

// placeFor returns the instruction before which a box for this use would go.
func (u *unboxer) placeFor(use ir.Use) ir.Value {
	f := u.Func
	if user := f.User(use); f.Op(user) != ir.OpPhi {
		return user
	}
	return f.Last(f.UseBlock(use))
}

// plainCopy returns a member's counterpart on numbers, whose inputs are yet to be set.
func (u *unboxer) plainCopy(v ir.Value, t ir.Type) ir.Value {
	switch f := u.Func; f.Op(v) {
	case ir.OpPhi:
		return f.NewPhi(f.BlockOf(v), t)
	case ir.OpSelect:
		return f.Before(v).Select(f.Arg(v, 0), f.Poison(t), f.Poison(t))
	default:
		return f.Arg(v, 1)
	}
}

func (u *unboxer) numberIn(x ir.Value, t ir.Type) ir.Value {
	f, known := u.Func, u.types.Of(x)
	if known == lattice.Bottom {
		return f.Poison(t)
	}
	if u.numberType(x) == t {
		return u.members[x].number
	}
	u.types.Rely(x)
	if n, ok := known.Int(); ok {
		return f.Int(t, n)
	}
	if n, ok := known.Float(); ok {
		return f.Float(t, n)
	}
	if f.IsConst(x) {
		return unbox(f.Before(f.First(f.Entry())), x, t)
	}
	return unbox(f.Before(f.Next(x)), x, t)
}

// serveUses gives each use of v outside the web the number, or a box of it.
func (u *unboxer) serveUses(v ir.Value, t ir.Type) {
	f, number := u.Func, u.members[v].number
	for use := range f.Uses(v) {
		if f.InFrameState(use) {
			f.SetUse(use, number)
		} else if u.isRead(use, t) {
			f.ReplaceUses(f.User(use), number)
		}
	}
	atUses, _ := u.costAtUses(v, t)
	var shared ir.Value
	switch {
	case atUses <= u.frequency(f.BlockOf(v)):
	case f.Op(v) == ir.OpBox:
		return
	case f.Op(v) == ir.OpPhi:
		shared = boxNumber(f.Before(f.FirstNonPhi(f.BlockOf(v))), number)
	default:
		shared = boxNumber(f.Before(v), number)
	}
	for _, use := range u.uses {
		box := shared
		if box == 0 {
			box = boxNumber(f.Before(u.placeFor(use)), number)
		}
		f.SetUse(use, box)
	}
}
