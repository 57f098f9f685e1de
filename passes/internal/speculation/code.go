package speculation

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
	"github.com/optbench/optbench/passes/internal/backward"
)

// Bytecode whose liveness needs more than this counts as unreadable.
const (
	maxLiveWords  = 1 << 22
	maxLiveSweeps = 32
)

// A code is the bytecode of one Code object, and which registers it may read from each position on.
type code struct {
	bytecode.Program
	object   ir.Object
	readable bool
	words    int
	live     []uint64 // one set for each position, and a spare
}

// codes reads each Code object of a function once.
type codes struct {
	f     *ir.Func
	index map[ir.Value]*code
	pool  []*code
}

func (cs *codes) reset(f *ir.Func) {
	if cs.f = f; cs.index == nil {
		cs.index = map[ir.Value]*code{}
	}
	clear(cs.index)
}

// of returns the code of a frame, or nil if it cannot be read or has no such position.
func (cs *codes) of(frame ir.Frame) *code {
	c := cs.index[frame.Code]
	if c == nil {
		if len(cs.index) == len(cs.pool) {
			cs.pool = append(cs.pool, new(code))
		}
		c = cs.pool[len(cs.index)]
		cs.index[frame.Code] = c
		c.object = cs.f.ObjectOf(frame.Code)
		c.readable = c.Read(cs.f.Module, c.object) == nil && c.solve()
	}
	if !c.readable || frame.Position >= len(c.Instructions) {
		return nil
	}
	return c
}

func (c *code) liveSet(position int) backward.Set { return c.live[position*c.words:][:c.words] }

// reads reports whether the code may read a register, from before the instruction at a position.
func (c *code) reads(position, register int) bool {
	return register < c.Registers && c.liveSet(position).Has(register)
}

// readsAfter is reads for code that resumes with the result of that instruction.
func (c *code) readsAfter(position, register int) bool {
	in := &c.Instructions[position]
	return (!in.Writes() || in.Dest.Index() != register) && c.reads(position+1, register)
}

// solve reports whether liveness settled within the caps.
func (c *code) solve() bool {
	n := len(c.Instructions)
	if c.words = (c.Registers + 63) / 64; c.words*n > maxLiveWords {
		return false
	}
	c.live = reuse.Zeroed(c.live, c.words*(n+1))
	for range maxLiveSweeps {
		if !c.sweep(c.liveSet(n)) {
			return true
		}
	}
	return false
}

func (c *code) sweep(needed backward.Set) (grew bool) {
	for position, in := range slices.Backward(c.Instructions) {
		clear(needed)
		if in.FallsThrough() {
			needed.Union(c.liveSet(position + 1))
		}
		for _, target := range in.Jumps() {
			needed.Union(c.liveSet(target))
		}
		if in.Writes() {
			needed.Remove(in.Dest.Index(), in.Dest.Index()+1)
		}
		for _, arg := range in.Args {
			if arg.IsRegister() {
				needed.Add(arg.Index(), arg.Index()+1)
			}
		}
		grew = c.liveSet(position).Union(needed) || grew
	}
	return grew
}

// registerOf returns what register i of a frame holds, looking through a recorded copy.
func registerOf(f *ir.Func, guard ir.Value, frame ir.Frame, i int) ir.Value {
	v := f.Arg(guard, frame.First+i)
	if f.Type(v) == ir.I16 {
		return f.Arg(guard, frame.First+int(f.Bits(v)))
	}
	return v
}

// isInnermost reports whether a frame is the last of its state.
func isInnermost(f *ir.Func, guard ir.Value, frame ir.Frame) bool {
	return frame.First+frame.Count == f.NumArgs(guard)-1
}
