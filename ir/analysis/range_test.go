package analysis

import (
	"testing"

	"github.com/optbench/optbench/ir"
)

const (
	testWidth  = 4
	testValues = 1 << testWidth
)

var intPreds = []ir.Pred{ir.EQ, ir.NE, ir.ULT, ir.ULE, ir.UGT, ir.UGE, ir.SLT, ir.SLE, ir.SGT, ir.SGE}

// setOf returns a bit for each value that has the property.
func setOf(has func(uint64) bool) (set uint16) {
	for n := range uint64(testValues) {
		if has(n) {
			set |= 1 << n
		}
	}
	return set
}

func comparing(p ir.Pred, y uint64) uint16 {
	return setOf(func(x uint64) bool {
		a, b := int64(x), int64(y)
		if p.IsSigned() {
			a, b = ir.SignExtend(x, testWidth), ir.SignExtend(y, testWidth)
		}
		return a < b && p.IfLess() || a == b && p.IfEqual() || a > b && p.IfGreater()
	})
}

func TestRangesAgainstSets(t *testing.T) {
	ranges, isRange := []Range{FullRange(testWidth).Inverse()}, map[uint16]bool{0: true}
	for i := range uint64(testValues * testValues) {
		ranges = append(ranges, Between(i/testValues, i%testValues, testWidth))
		isRange[setOf(ranges[i+1].Has)] = true
	}
	for _, r := range ranges {
		a := setOf(r.Has)
		if p, c, ok := r.AsCompare(); ok && !r.Empty && !r.IsFull() && comparing(p, c) != a {
			t.Fatalf("%+v is not %v %d", r, p, c)
		}
		for n := range uint64(testValues) {
			least, greatest := r.Bounds(false)
			lowest, highest := r.Bounds(true)
			if signed := ir.SignExtend(n, testWidth); r.Has(n) && (n < least || n > greatest || signed < int64(lowest) || signed > int64(highest)) {
				t.Fatalf("%d is outside the bounds of %+v", n, r)
			}
		}
		for _, s := range ranges {
			b := setOf(s.Has)
			if union, exact := r.Union(s); exact != isRange[a|b] || exact && setOf(union.Has) != a|b {
				t.Fatalf("%+v ∪ %+v gives %+v, %v", r, s, union, exact)
			}
			if common, exact := r.Intersect(s); a&b&^setOf(common.Has) != 0 || exact != (setOf(common.Has) == a&b) {
				t.Fatalf("%+v ∩ %+v gives %+v, %v", r, s, common, exact)
			}
			if within, known := r.Decides(s); within != (a&b == a) || known != (within || a&b == 0) {
				t.Fatalf("%+v in %+v gives %v, %v", r, s, within, known)
			}
		}
	}
}

func TestComparisonsAgainstSets(t *testing.T) {
	for _, p := range intPreds {
		for c := range uint64(testValues) {
			first := comparing(p, c)
			if setOf(Satisfying(p, c, testWidth).Has) != first {
				t.Errorf("wrong range for %v %d", p, c)
			}
			for _, q := range intPreds {
				both := first & comparing(q, c)
				if holds, known := Implies(p, q); known && (holds && both != first || !holds && both != 0) {
					t.Errorf("%v %d does not make %v %v", p, c, q, holds)
				}
			}
		}
	}
}
