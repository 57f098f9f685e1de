package golang

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

// Maps and channels belong to the runtime. Keys and elements go to and from it by address.

func (l *function) makeMap(v *ssa.MakeMap) ir.Value {
	t, hint := v.Type().Underlying().(*types.Map), l.int(0)
	if v.Reserve != nil {
		hint = l.word(v.Reserve)
	}
	return l.runtime(makeMap, l.descriptor(t.Key()), l.descriptor(t.Elem()), hint)
}

func (l *function) keyType(m ssa.Value) ir.Value {
	return l.descriptor(m.Type().Underlying().(*types.Map).Key())
}

func (l *function) lookup(v *ssa.Lookup) []ir.Value {
	elem := elemType(v.X.Type())
	into := l.zeroed(elem)
	found := l.runtime(mapGet, l.keyType(v.X), l.value(v.X), l.spill(v.Index), into)
	return []ir.Value{l.view(elem, into), found}
}

// iterator returns a slot: for a string, with the next index.
func (l *function) iterator(v *ssa.Range) ir.Value {
	if isString(v.X.Type()) {
		return l.zeroed(types.Typ[types.Int])
	}
	state := l.bytesSlot(iteratorBytes)
	l.runtime(mapRange, state, l.value(v.X))
	return state
}

func (l *function) next(v *ssa.Next) []ir.Value {
	state, over := l.value(v.Iter), v.Iter.(*ssa.Range).X
	if v.IsString {
		s, index := l.value(over), l.Load(ir.I64, state)
		length := l.size(s, over.Type(), lenField)
		l.assumeAtMost(index, length)
		decoded := l.runtime(decodeRune, l.Extract(s, dataField), length, index)
		l.Store(l.Extract(decoded, 1), state)
		return []ir.Value{l.Cmp(ir.SLT, index, length), index, l.Resize(l.Extract(decoded, 0), ir.I32, false)}
	}
	t := over.Type().Underlying().(*types.Map)
	key, elem := l.zeroed(t.Key()), l.zeroed(t.Elem())
	more := l.runtime(mapNext, state, key, elem)
	return []ir.Value{more, l.view(t.Key(), key), l.view(t.Elem(), elem)}
}

func (l *function) makeChan(v *ssa.MakeChan) ir.Value {
	elem, capacity := elemType(v.Type()), l.word(v.Size)
	l.checkFits(elem, capacity)
	return l.runtime(makeChan, l.descriptor(elem), capacity)
}

func (l *function) receive(v *ssa.UnOp) []ir.Value {
	elem := elemType(v.X.Type())
	into := l.zeroed(elem)
	received := l.runtime(chanRecv, l.value(v.X), into)
	return []ir.Value{l.view(elem, into), received}
}

// selectCase describes each case to the runtime as { ptr channel, ptr element, i64 sends }.
func (l *function) selectCase(v *ssa.Select) []ir.Value {
	const caseBytes = 24
	cases := l.bytesSlot(caseBytes * int64(len(v.States)))
	elements := make([]ir.Value, len(v.States))
	for i, state := range v.States {
		sends := l.int(0)
		if state.Dir == types.SendOnly {
			elements[i], sends = l.spill(state.Send), l.int(1)
		} else {
			elements[i] = l.zeroed(elemType(state.Chan.Type()))
		}
		for j, word := range []ir.Value{l.value(state.Chan), elements[i], sends} {
			l.Store(word, l.Offset(ir.InBounds, cases, int64(caseBytes*i+8*j)))
		}
	}
	blocks := l.int(0)
	if v.Blocking {
		blocks = l.int(1)
	}
	picked := l.runtime(chanPick, cases, l.int(int64(len(v.States))), blocks)
	results := []ir.Value{l.Extract(picked, 0), l.Cmp(ir.NE, l.Extract(picked, 1), l.int(0))}
	for i, state := range v.States {
		if state.Dir != types.SendOnly {
			results = append(results, l.view(elemType(state.Chan.Type()), elements[i]))
		}
	}
	return results
}
