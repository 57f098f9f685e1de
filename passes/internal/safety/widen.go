package safety

import "github.com/optbench/optbench/ir"

const (
	maxWidenDistance = 32      // instructions between two checks that become one
	maxWidenStep     = 1 << 16 // between their indices
)

// widen lets the check of s[i] do the work of a later one of s[i+3]. Nobody can
// tell which of the two failed, if nothing between them has an effect.
func (p *checks) widen(later ir.Value) ir.Value {
	f := p.Func
	base, offset := splitIndex(f, f.Arg(later, 0))
	earlier := f.Prev(later)
	for n := 0; n < maxWidenDistance && earlier != 0 && isPlain(f, later); n, earlier = n+1, f.Prev(earlier) {
		if f.Op(earlier) != ir.OpCheckBounds {
			if !isUnobservable(f, earlier) {
				break
			}
			continue
		}
		// The greater index covers the lesser only if that is not negative.
		otherBase, otherOffset := splitIndex(f, f.Arg(earlier, 0))
		step := offset - otherOffset
		if f.Arg(earlier, 1) == f.Arg(later, 1) && otherBase == base && 0 < step && step < maxWidenStep &&
			p.verdict(earlier) == indexNotNegative && f.Type(f.Arg(later, 0)).Bits() >= 32 && isPlain(f, earlier) {
			index, old := f.Int(f.Type(f.Arg(later, 0)), offset), f.Arg(earlier, 0)
			if base != 0 {
				index = f.Before(earlier).Binary(ir.OpAdd, base, index)
			}
			f.SetArg(earlier, 0, index)
			p.verdicts[earlier] = p.verdict(later)
			p.Revisit(old)
			return p.Erase(later)
		}
	}
	return 0
}

// splitIndex returns the i and 3 of i + 3. The base of a constant is 0.
func splitIndex(f *ir.Func, index ir.Value) (base ir.Value, offset int64) {
	if n, known := f.IntValue(index); known {
		return 0, n
	}
	if f.Op(index) == ir.OpAdd || f.Op(index) == ir.OpOr && f.Has(index, ir.Disjoint) {
		if n, known := f.IntValue(f.Arg(index, 1)); known {
			return f.Arg(index, 0), n
		}
	}
	return index, 0
}

func isPlain(f *ir.Func, check ir.Value) bool { return len(f.CallSignature(check).Bundles) == 0 }

// isUnobservable reports whether it makes no difference to fail before v rather than after.
func isUnobservable(f *ir.Func, v ir.Value) bool {
	return f.IsRemovable(v) || f.Intrinsic(v) == ir.Assume
}
