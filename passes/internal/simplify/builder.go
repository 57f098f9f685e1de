package simplify

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/lattice"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

// A builder is all that a rule has: it tells types, and emits before the rule's instruction.
type builder struct {
	ir.Builder
	f          *ir.Func
	types      *lattice.Types
	dominators *analysis.Dominators

	borrows bool // a parameter may not be kept

	block    ir.Block   // of the rule's instruction
	untyped  ir.Value   // the first value that was emitted and has no type yet
	asked    []ir.Value // whose types the rule has asked for
	notes    []note
	diamonds []diamond
}

// A note is what the walk has seen of a value so far.
type note struct {
	guard  ir.Value // the latest that narrowed it
	before ir.Value // for a guard, the one before it on the same value
	marked bool     // it has an rt.use in its own block
}

// maxGuardSearch bounds the guards of one value that are searched for one that dominates.
const maxGuardSearch = 4

func (b *builder) start(c *pass.Context) {
	b.f, b.types, b.dominators = c.Func, lattice.Infer(c), c.Dominators()
	b.notes, b.diamonds, b.borrows = b.notes[:0], b.diamonds[:0], borrowsPointer(b.f)
}

func (b *builder) moveTo(v ir.Value) {
	b.Builder, b.block = b.f.Before(v), b.f.BlockOf(v)
	b.untyped, b.asked = ir.Value(b.f.NumValues()), b.asked[:0]
}

// commit keeps the guards behind the types that a rule, which has fired, asked for.
func (b *builder) commit() {
	b.typeEmitted()
	for _, x := range b.asked {
		b.types.Rely(x)
	}
}

func (b *builder) typeEmitted() {
	for ; int(b.untyped) < b.f.NumValues(); b.untyped++ {
		if b.f.Op(b.untyped).IsInst() {
			b.types.Update(b.untyped)
		}
	}
}

// typeOf returns the type of x, on which the rule then relies.
func (b *builder) typeOf(x ir.Value) lattice.Type {
	b.typeEmitted()
	b.asked = append(b.asked, x)
	return b.types.Of(x)
}

// objectType is typeOf for an operand of an operator, which cannot be null.
func (b *builder) objectType(x ir.Value) lattice.Type { return b.typeOf(x).Meet(lattice.NonNull) }

// is reports whether the object x has type t.
func (b *builder) is(x ir.Value, t lattice.Type) bool {
	own := b.objectType(x)
	return own != lattice.Bottom && own.Within(t)
}

func (b *builder) note(v ir.Value) *note {
	b.notes = scratch.Extend(b.notes, int(v)+1)
	return &b.notes[v]
}

// remember notes v if it is a guard that narrows its operand.
func (b *builder) remember(v ir.Value) {
	f := b.f
	if op := f.Op(v); op != ir.OpGuardType && op != ir.OpGuard && op != ir.OpRefine {
		return
	}
	if x := f.Arg(v, 0); b.types.Of(v) != b.types.Of(x) {
		previous := b.note(x).guard
		b.note(x).guard = v
		b.note(v).before = previous
	}
}

// operand returns operand i of v, or the result of a guard that it has passed on the way here.
func (b *builder) operand(v ir.Value, i int) ir.Value {
	x := b.f.Arg(v, i)
	if int(x) >= len(b.notes) {
		return x
	}
	for guard, n := b.notes[x].guard, 0; guard != 0 && n < maxGuardSearch; guard, n = b.notes[guard].before, n+1 {
		if b.dominators.Dominates(b.f.BlockOf(guard), b.block) {
			return guard
		}
	}
	return x
}

func (b *builder) operands(v ir.Value) (x, y ir.Value) { return b.operand(v, 0), b.operand(v, 1) }

// A diamond waits for the end of the walk, with a select where its phi will be.
// To split the block at once would move the rest of it each time.
type diamond struct {
	standIn ir.Value
	arms    [2]ir.Block
}

// diamond emits a branch on cond, two arms and a phi of their results. An arm cannot hold another.
func (b *builder) diamond(cond ir.Value, ifTrue, ifFalse func() ir.Value) ir.Value {
	var d diamond
	var results [2]ir.Value
	outer := b.Builder
	for i, emit := range [2]func() ir.Value{ifTrue, ifFalse} {
		d.arms[i] = b.f.NewBlock()
		b.Builder = b.f.AtEnd(d.arms[i])
		results[i] = emit()
	}
	b.Builder = outer
	d.standIn = b.Select(cond, results[0], results[1])
	b.diamonds = append(b.diamonds, d)
	return d.standIn
}

func (b *builder) closeDiamonds() {
	f := b.f
	for _, d := range slices.Backward(b.diamonds) {
		head := f.BlockOf(d.standIn)
		join := f.SplitBlock(d.standIn)
		f.AtEnd(head).CondBr(f.Arg(d.standIn, 0), d.arms[0], d.arms[1])
		for i, arm := range d.arms {
			f.MoveBlockAfter(arm, [2]ir.Block{head, d.arms[0]}[i])
			f.AtEnd(arm).Br(join)
		}
		phi := f.NewPhi(join, f.Type(d.standIn))
		f.SetArgs(phi, f.Arg(d.standIn, 1), f.Arg(d.standIn, 2))
		f.Replace(d.standIn, phi)
	}
}

// The rest emit plain instructions, and fold those on constants.

func (b *builder) int(n int64) ir.Value { return b.f.Int(ir.I64, n) }

func (b *builder) binary(op ir.Op, x, y ir.Value) ir.Value {
	if b.f.IsConst(x) && b.f.IsConst(y) {
		if folded := fold.Binary(b.f, op, 0, x, y); folded != 0 {
			return folded
		}
	}
	return b.Binary(op, x, y)
}

func (b *builder) compare(p ir.Pred, x, y ir.Value) ir.Value {
	if b.f.IsConst(x) && b.f.IsConst(y) {
		if folded := fold.Compare(b.f, p, 0, x, y); folded != 0 {
			return folded
		}
	}
	return b.Cmp(p, x, y)
}

func (b *builder) cast(op ir.Op, x ir.Value, to ir.Type) ir.Value {
	if b.f.IsConst(x) {
		if folded := fold.Cast(b.f, op, 0, x, to); folded != 0 {
			return folded
		}
	}
	return b.Cast(op, x, to)
}

func (b *builder) choose(cond, x, y ir.Value) ir.Value {
	switch {
	case b.f.IsInt(cond, 1):
		return x
	case b.f.IsInt(cond, 0):
		return y
	}
	return b.Select(cond, x, y)
}

func (b *builder) not(cond ir.Value) ir.Value { return b.binary(ir.OpXor, cond, b.f.Bool(true)) }

func (b *builder) check(ok ir.Value, reason ir.Failure) {
	if !b.f.IsInt(ok, 1) {
		b.Runtime(ir.OpCheck, ir.Void, nil, ok, b.f.Int(ir.I32, int64(reason)))
	}
}
