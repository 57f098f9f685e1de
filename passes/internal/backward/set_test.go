package backward

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRangesAgreeWithASliceOfBools(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	set, model := make(Set, 3), make([]bool, 192)
	for range 5000 {
		first := random.IntN(len(model))
		end := first + random.IntN(len(model)-first+1)
		missing := end
		if i := slices.Index(model[first:end], false); i >= 0 {
			missing = first + i
		}
		if set.NextMissing(first, end) != missing || set.HasAny(first, end) != slices.Contains(model[first:end], true) {
			t.Fatalf("%x answers wrongly from %d to %d", set, first, end)
		}
		add := random.IntN(2) == 0
		if add {
			set.Add(first, end)
		} else {
			set.Remove(first, end)
		}
		for i := first; i < end; i++ {
			model[i] = add
		}
	}
}
