package ir

import (
	"iter"
	"math/bits"
)

// A Use is one operand of one instruction. It is valid until that
// instruction gains or loses an operand.
type Use uint32

// A useLink chains the uses of one value.
type useLink struct {
	user       Value
	prev, next Use
}

// Args returns the operands of v. The slice must not be modified, and shows
// stale values once another instruction has been created.
func (f *Func) Args(v Value) []Value {
	s := f.nodes[v].operands
	end := uint(s.start) + uint(s.len)
	return f.operands[s.start:end:end]
}

// NumArgs returns the number of operands of v.
func (f *Func) NumArgs(v Value) int { return int(f.nodes[v].operands.len) }

// Arg returns operand i of v.
func (f *Func) Arg(v Value, i int) Value {
	s := f.nodes[v].operands
	if uint(i) >= uint(s.len) {
		panic("operand index out of range")
	}
	return f.operands[int(s.start)+i]
}

// SetArg changes operand i of v.
func (f *Func) SetArg(v Value, i int, arg Value) {
	_ = f.Arg(v, i) // a wrong index must not reach a neighbour's operands
	f.SetUse(Use(f.nodes[v].operands.start)+Use(i), arg)
}

// SetUse makes the operand u refer to arg.
func (f *Func) SetUse(u Use, arg Value) {
	if f.operands[u] != arg {
		f.edits++
		f.dropUse(u)
		f.addUse(u, arg)
	}
}

// SwapArgs exchanges operands i and j of v.
func (f *Func) SwapArgs(v Value, i, j int) {
	x, y := f.Arg(v, i), f.Arg(v, j)
	f.SetArg(v, i, y)
	f.SetArg(v, j, x)
}

// AppendArg gives v one more operand, in amortised constant time.
func (f *Func) AppendArg(v, arg Value) {
	f.edits++
	n := &f.nodes[v]
	if n.room == 0 || n.operands.len == 1<<n.room {
		f.growOperands(v)
	}
	n.operands.len++
	f.addUse(Use(n.operands.start+n.operands.len-1), arg)
}

func (f *Func) growOperands(v Value) {
	n := &f.nodes[v]
	old := n.operands
	n.room = uint8(bits.Len32(old.len | 1))
	start := uint32(f.newOperands(1 << n.room))
	n.operands.start = start
	for i := range uint32(1) << n.room {
		f.operands[start+i], f.uses[start+i] = 0, useLink{user: v}
	}
	for i := range old.len {
		arg := f.operands[old.start+i]
		f.dropUse(Use(old.start + i))
		f.addUse(Use(start+i), arg)
	}
}

// SetArgs replaces all the operands of v. args must not be a slice from [Func.Args] of v.
func (f *Func) SetArgs(v Value, args ...Value) {
	for f.NumArgs(v) > len(args) {
		f.removeArg(v, f.NumArgs(v)-1)
	}
	for i, arg := range args {
		if i < f.NumArgs(v) {
			f.SetArg(v, i, arg)
		} else {
			f.AppendArg(v, arg)
		}
	}
}

// removeArg moves the last operand into the place of operand i.
func (f *Func) removeArg(v Value, i int) {
	f.edits++
	s := &f.nodes[v].operands
	last := Use(s.start + s.len - 1)
	f.SetArg(v, i, f.operands[last])
	f.dropUse(last)
	s.len--
}

func (f *Func) addUse(u Use, v Value) {
	uses, n := f.uses, &f.nodes[v]
	next := n.firstUse
	f.operands[u], n.firstUse = v, u
	uses[u].prev, uses[u].next = 0, next
	uses[next].prev = u // index 0 absorbs the write for an empty list
}

func (f *Func) dropUse(u Use) {
	uses, operand := f.uses, &f.operands[u]
	l := uses[u]
	if l.prev == 0 {
		f.nodes[*operand].firstUse = l.next
	} else {
		uses[l.prev].next = l.next
	}
	uses[l.next].prev = l.prev
	*operand = 0
}

// Uses yields each use of v. The loop may change or erase the use that it is
// at, but no other use of v: erasing a user that has v twice needs [Func.FirstUser].
func (f *Func) Uses(v Value) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for u := f.nodes[v].firstUse; u != 0; {
			next := f.uses[u].next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// Users yields the instruction of each use of v, so one may come twice.
// The rule of [Func.Uses] holds.
func (f *Func) Users(v Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for u := f.nodes[v].firstUse; u != 0; {
			l := f.uses[u]
			if !yield(l.user) {
				return
			}
			u = l.next
		}
	}
}

// User returns the instruction that has the operand u.
func (f *Func) User(u Use) Value { return f.uses[u].user }

// UseIndex returns which operand of its instruction u is.
func (f *Func) UseIndex(u Use) int { return int(uint32(u) - f.nodes[f.User(u)].operands.start) }

// UseBlock returns the block that needs the operand u: for a phi, the predecessor.
func (f *Func) UseBlock(u Use) Block {
	user := f.User(u)
	if f.Op(user) == OpPhi {
		return f.Preds(f.BlockOf(user))[f.UseIndex(u)].Block
	}
	return f.BlockOf(user)
}

// IsUsed reports whether v has any use.
func (f *Func) IsUsed(v Value) bool { return f.nodes[v].firstUse != 0 }

// HasOneUse reports whether v has exactly one use.
func (f *Func) HasOneUse(v Value) bool {
	u := f.nodes[v].firstUse
	return u != 0 && f.uses[u].next == 0
}

// FirstUser returns some user of v, or 0 if there is none.
func (f *Func) FirstUser(v Value) Value { return f.uses[f.nodes[v].firstUse].user }

// ReplaceUses makes every use of old a use of with.
func (f *Func) ReplaceUses(old, with Value) {
	if old == with {
		return
	}
	if len(f.records) > 1 {
		f.cold[old].forward = with
	}
	first := f.nodes[old].firstUse
	if first == 0 {
		return
	}
	f.edits++
	last := first
	for u := first; u != 0; u = f.uses[u].next {
		f.operands[u], last = with, u
	}
	head := &f.nodes[with].firstUse
	f.uses[last].next, f.uses[*head].prev = *head, last
	*head, f.nodes[old].firstUse = first, 0
}

// Replace makes every use of the instruction old a use of with, and erases old.
// An instruction replaced by itself, as unreachable code allows, becomes poison.
func (f *Func) Replace(old, with Value) {
	f.ReplaceUses(old, with)
	f.Erase(old)
}
