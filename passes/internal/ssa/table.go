package ssa

import (
	"math/bits"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// A valueTable is an open-addressed set of instructions, keyed by what they compute.
type valueTable struct {
	f       *ir.Func
	entries []valueEntry
}

type valueEntry struct {
	value ir.Value
	hash  uint32
}

// reset makes room for every instruction of f.
func (t *valueTable) reset(f *ir.Func) {
	t.f, t.entries = f, reuse.Zeroed(t.entries, 2<<bits.Len(uint(f.NumInsts())))
}

// find returns the entry of an instruction equal to v, or the empty one where v belongs.
// The first place tried follows from the number of an operand, so that a walk
// through a large function goes through the table in order, and stays in the cache.
func (t *valueTable) find(v ir.Value) *ir.Value {
	key, mask := t.keyOf(v), uint32(len(t.entries)-1)
	hash := t.hash(v, key)
	for i, next := 2*uint32(max(key.x, key.y))+hash>>31, hash; ; i, next = next, next+(hash>>16|1) {
		switch entry := &t.entries[i&mask]; {
		case entry.value == 0:
			entry.hash = hash
			return &entry.value
		case entry.hash == hash && t.f.Op(entry.value) == t.f.Op(v) && t.keyOf(entry.value) == key && t.sameRest(entry.value, v):
			return &entry.value
		}
	}
}

// A valueKey holds the first two operands in a canonical order, so that x+y is y+x and x<y is y>x.
type valueKey struct {
	shape ir.Shape
	x, y  ir.Value
	extra uint32 // a predicate, or the block of a phi
}

func (t *valueTable) keyOf(v ir.Value) valueKey {
	f := t.f
	op, args := f.Op(v), f.Args(v)
	key := valueKey{shape: f.Shape(v), x: args[0], y: args[min(1, len(args)-1)]}
	switch {
	case op == ir.OpPhi:
		key.extra = uint32(f.BlockOf(v))
	case op == ir.OpICmp, op == ir.OpFCmp:
		key.shape, key.extra = ir.Shape{}, uint32(f.Pred(v))
		if key.x > key.y {
			key.x, key.y, key.extra = key.y, key.x, uint32(f.Pred(v).Swapped())
		}
	case op.IsCommutative() && key.x > key.y:
		key.x, key.y = key.y, key.x
	}
	return key
}

func (t *valueTable) rest(v ir.Value) []ir.Value {
	args := t.f.Args(v)
	return args[min(2, len(args)):]
}

func (t *valueTable) sameRest(v, w ir.Value) bool { return slices.Equal(t.rest(v), t.rest(w)) }

// hash leaves out types and signatures, whose numbers depend on scheduling.
func (t *valueTable) hash(v ir.Value, key valueKey) uint32 {
	const odd = 0x9E3779B97F4A7C15
	h := (uint64(key.x)<<32|uint64(key.y))*odd ^ uint64(key.extra)<<8 ^ uint64(t.f.Op(v))
	for _, arg := range t.rest(v) {
		h = bits.RotateLeft64(h, 23)*odd ^ uint64(arg)
	}
	return uint32(bits.RotateLeft64(h, 32) * odd >> 32)
}
