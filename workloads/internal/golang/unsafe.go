package golang

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

func (l *function) unsafeBuiltin(name string, args []ssa.Value) ir.Value {
	switch name {
	case "Add":
		return l.GEP(0, ir.I8, l.value(args[0]), l.word(args[1]))
	case "SliceData", "StringData":
		return l.Extract(l.value(args[0]), dataField)
	case "Slice", "String":
		data, length := l.value(args[0]), l.word(args[1])
		l.checkFits(elemType(args[0].Type()), length)
		l.check(l.Binary(ir.OpOr, l.Cmp(ir.NE, data, l.null()), l.Cmp(ir.EQ, length, l.int(0))), ir.FailRange)
		if name == "String" {
			return l.aggregate(l.m.stringType, data, length)
		}
		return l.aggregate(l.m.sliceType, data, length, length)

	// These three are constants by now, but for generic code.
	case "Sizeof":
		return l.int(l.m.layout(args[0].Type()).size)
	case "Alignof":
		return l.int(l.m.layout(args[0].Type()).align)
	case "Offsetof":
		return l.int(l.m.offsetOf(args[0]))
	}
	panic("no lowering for the built-in function " + name)
}

// unevaluated returns the instructions that only compute the operand of
// Sizeof, Alignof or Offsetof. Go does not evaluate it, but go/ssa does.
func unevaluated(fn *ssa.Function) map[ssa.Instruction]bool {
	if len(fn.TypeArgs()) == 0 {
		return nil
	}
	var work []ssa.Instruction
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if v, ok := instr.(ssa.Value); ok && slices.Contains([]string{"Sizeof", "Alignof", "Offsetof"}, builtinCalled(v)) {
				work = append(work, instr)
			}
		}
	}
	skipped := map[ssa.Instruction]bool{}
	for i := 0; i < len(work); i++ {
		for _, operand := range work[i].Operands(nil) {
			_, joins := (*operand).(*ssa.Phi)
			if instr, ok := (*operand).(ssa.Instruction); ok && !joins && len(*(*operand).Referrers()) == 1 {
				skipped[instr] = true
				work = append(work, instr)
			}
		}
	}
	return skipped
}

// notePromotedFields records, for each selector that goes
// through embedded fields, how many fields it selects. go/ssa does not keep that.
func (p *program) notePromotedFields(info *types.Info) {
	for selector, selection := range info.Selections {
		if selection.Kind() == types.FieldVal && len(selection.Index()) > 1 {
			p.selectorDepths.Store(selector.Sel.Pos(), len(selection.Index()))
		}
	}
}

func (m *module) offsetOf(selector ssa.Value) (offset int64) {
	if load, ok := selector.(*ssa.UnOp); ok {
		selector = load.X
	}
	depth := 1
	if noted, ok := m.program.selectorDepths.Load(selector.Pos()); ok {
		depth = noted.(int)
	}
	for range depth {
		if v, ok := selector.(*ssa.Field); ok {
			offset, selector = offset+m.layout(v.X.Type()).offsets[v.Field], v.X
		} else {
			v := selector.(*ssa.FieldAddr)
			offset, selector = offset+m.layout(elemType(v.X.Type())).offsets[v.Field], v.X
		}
	}
	return offset
}
