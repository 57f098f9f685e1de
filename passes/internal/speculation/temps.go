package speculation

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/backward"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	tempBox pass.Rewrite = iota
	tempObject
	droppedArguments
	droppedScope
	joinedStrings
	appendedInPlace
)

const (
	maxObjectOption = iota
	maxFrameOption
)

// MarkTemp spares the heap the objects that no one sees once the function is
// done with them. A temp has one home, which its instruction fills again each
// time it runs. So besides not escaping, the object of the last round must be dead by then.
var MarkTemp = pass.Info{
	Name:    "mark-temp",
	Summary: "Put objects that do not escape in the frame, drop those that are only indexed, and append to dead strings in place",
	Options: []pass.Option{
		maxObjectOption: {Name: "max-object", Summary: "The bytes of the largest object to put in the frame", Default: 1024, Max: 1 << 20},
		maxFrameOption:  {Name: "max-frame", Summary: "The bytes that all the temps of a function may take", Default: 4096, Max: 1 << 24},
	},
	Rewrites: []string{
		tempBox: "box", tempObject: "object", droppedArguments: "arguments", droppedScope: "scope",
		joinedStrings: "concat", appendedInPlace: "append",
	},
	New: func() pass.Pass { return new(tempMarker) },
}

// An exposure is how far the objects that a value holds may get.
type exposure uint8

const (
	contained   exposure = iota
	toStates             // whose temps move to the heap, if the runtime knows their size
	toOperators          // which copy an exact Int or Float before they keep it
	escaped
)

type tempMarker struct {
	*pass.Context
	indexed  indexedDropper
	appender appender
	webs     webs
	objects  []ir.Value
	exposure []exposure
	work     scratch.Worklist[ir.Value]
	carried  []ir.Value
	seen     []bool
}

func (p *tempMarker) Run(c *pass.Context) {
	f := c.Func
	p.Context = c
	if f.MayHave(ir.OpNew, ir.OpTuple, ir.OpDynamic) {
		p.indexed.run(c)
	}
	if f.MayHave(ir.OpConcat, ir.OpDynamic) {
		p.appender.run(c, &p.webs)
	}
	if f.MayHave(ir.OpNew, ir.OpBox) {
		p.markTemps()
	}
}

// objectSize returns the bytes of a box or object, on the heap or in the frame, if they are constant.
func objectSize(f *ir.Func, v ir.Value) (size uint64, known bool) {
	switch f.Op(v) {
	case ir.OpBox, ir.OpTempBox:
		return f.Module.SizeOf(f.Type(f.Arg(v, 1))), true
	case ir.OpNew, ir.OpTempNew:
		if n := f.Arg(v, 1); f.Op(n) == ir.OpInt {
			return f.Bits(n), true
		}
	}
	return 0, false
}

// frameBytes is what a temp takes, with its type word and alignment.
func frameBytes(size uint64) int {
	return int((min(size, 1<<30)+ir.ObjectAlign-1)&^(ir.ObjectAlign-1)) + ir.ObjectAlign
}

func (p *tempMarker) markTemps() {
	f, room := p.Func, p.Option(maxFrameOption)
	p.objects = collect(f, p.Dominators().ReversePostorder(), p.objects, func(v ir.Value) bool {
		size, known := objectSize(f, v)
		if f.Op(v).IsTemp() {
			room -= frameBytes(size)
			return false
		}
		return known && size <= uint64(p.Option(maxObjectOption))
	})
	p.webs.build(f, p.objects)
	p.findExposures()
	if !slices.ContainsFunc(p.objects, p.staysInside) {
		return
	}
	p.excludeOutliving()
	p.seen = reuse.Zeroed(p.seen, f.NumValues())
	for _, v := range p.objects {
		if size, _ := objectSize(f, v); p.staysInside(v) && frameBytes(size) <= room {
			room -= frameBytes(size)
			p.seen[p.webs.of(v)] = true
		} else {
			p.exposure[v] = escaped
		}
	}
	p.clearTailMarks()
	for _, v := range p.objects {
		if p.staysInside(v) {
			p.makeTemp(v)
		}
	}
}

func (p *tempMarker) staysInside(object ir.Value) bool {
	allowed := contained
	switch builtinOf(p.Func, p.Func.Arg(object, 0)) {
	case ir.IntClass, ir.FloatClass:
		if p.Func.Op(object) == ir.OpBox {
			allowed = toOperators
		}
	case ir.RecordClass:
		allowed = toStates
	}
	return p.exposure[object] <= allowed
}

func (p *tempMarker) findExposures() {
	f := p.Func
	p.exposure = reuse.Zeroed(p.exposure, f.NumValues())
	for _, v := range p.webs.members {
		for u := range f.Uses(v) {
			if !carries(f, u) {
				p.expose(v, exposureBy(f, u))
			}
		}
	}
	for v := p.work.Pop(); v != 0; v = p.work.Pop() {
		args := f.Args(v)
		if op := f.Op(v); op.IsGuard() {
			args = args[:1]
		} else if op.IsAllocation() {
			continue
		}
		for _, x := range args {
			p.expose(x, p.exposure[v])
		}
	}
}

func (p *tempMarker) expose(v ir.Value, e exposure) {
	if p.webs.has(v) && e > p.exposure[v] {
		p.exposure[v] = e
		p.work.Push(v)
	}
}

// exposureBy classifies a use that gives no other pointer to the object.
func exposureBy(f *ir.Func, u ir.Use) exposure {
	if f.InFrameState(u) {
		return toStates
	}
	user := f.User(u)
	switch op := f.Op(user); op {
	case ir.OpICmp, ir.OpExtractValue, ir.OpUnbox, ir.OpTypeOf, ir.OpIsA, ir.OpIfaceTable, ir.OpIfaceType, ir.OpIfaceMethod:
		return contained
	case ir.OpDynamic:
		return exposureByOperator(f.Operator(user), f.UseIndex(u))
	}
	if analysis.CaptureBy(f, u) == analysis.CapturesNothing && !f.Has(user, ir.MustTail) {
		return contained
	}
	return escaped
}

func exposureByOperator(o ir.Operator, operand int) exposure {
	switch o {
	case ir.DynIs, ir.DynIsNot:
		return contained
	case ir.DynSetItem, ir.DynSet:
		if operand == 2 {
			return escaped
		}
	case ir.DynTuple, ir.DynList, ir.DynRecord, ir.DynFill, ir.DynCall, ir.DynInt, ir.DynNumber: // the last two may give their operand back
		return escaped
	}
	return toOperators
}

// excludeOutliving finds the objects that may still be in use when their instruction runs again.
// Only a phi on an edge that leads back can keep one that long, and what is made of such a phi.
func (p *tempMarker) excludeOutliving() {
	f := p.Func
	p.carried, p.seen = p.carried[:0], reuse.Zeroed(p.seen, f.NumValues())
	for _, v := range p.webs.members {
		if f.Op(v) == ir.OpPhi && p.carriesRound(v) {
			p.carried, p.seen[v] = append(p.carried, v), true
		}
	}
	for i := 0; i < len(p.carried); i++ {
		for u := range f.Uses(p.carried[i]) {
			if user := f.User(u); !p.seen[user] && carries(f, u) {
				p.carried, p.seen[user] = append(p.carried, user), true
			}
		}
	}
	if len(p.carried) == 0 {
		return
	}
	p.webs.solveLiveness(p.Dominators(), p.carried, func(v ir.Value, live backward.Set) {
		if f.Op(v).IsAllocation() && p.webs.has(v) && p.webs.mayBeLive(v, live) {
			p.exposure[v] = escaped
		}
	})
}

// carriesRound reports whether a phi gets, over an edge that leads back, an object that does not escape.
func (p *tempMarker) carriesRound(phi ir.Value) bool {
	f, dom, b := p.Func, p.Dominators(), p.Func.BlockOf(phi)
	if p.exposure[phi] == escaped || !dom.Reachable(b) {
		return false
	}
	for i, e := range f.Preds(b) {
		if p.webs.has(f.Arg(phi, i)) && dom.Reachable(e.Block) && dom.Position(e.Block) >= dom.Position(b) {
			return true
		}
	}
	return false
}

// clearTailMarks takes back the promise that a callee does not touch the frame.
func (p *tempMarker) clearTailMarks() {
	f := p.Func
	for _, v := range p.webs.members {
		if !p.seen[p.webs.of(v)] {
			continue
		}
		for user := range f.Users(v) {
			if f.Op(user).IsCall() && f.Has(user, ir.Tail) {
				f.SetFlags(user, f.Flags(user)&^ir.Tail)
			}
		}
	}
}

func (p *tempMarker) makeTemp(v ir.Value) {
	f := p.Func
	op, why := ir.OpTempNew, tempObject
	if f.Op(v) == ir.OpBox {
		op, why = ir.OpTempBox, tempBox
	}
	f.Replace(v, f.Before(v).Runtime(op, ir.Ptr, []ir.Type{f.Type(f.Arg(v, 1))}, f.Arg(v, 0), f.Arg(v, 1)))
	p.Count(why)
}
