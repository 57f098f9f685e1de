package backward

import "math/bits"

// A Set holds facts by number, one a bit. Ranges include first and exclude end.
type Set []uint64

// Add puts a range of facts in the set.
func (s Set) Add(first, end int) {
	for ; first < end; first = first&^63 + 64 {
		s[first/64] |= wordMask(first, end)
	}
}

// Remove takes a range of facts out of the set.
func (s Set) Remove(first, end int) {
	for ; first < end; first = first&^63 + 64 {
		s[first/64] &^= wordMask(first, end)
	}
}

// Has reports whether one fact is in the set.
func (s Set) Has(fact int) bool { return s[fact/64]>>(fact%64)&1 != 0 }

// HasAny reports whether some fact of a range is in the set.
func (s Set) HasAny(first, end int) bool {
	for ; first < end; first = first&^63 + 64 {
		if s[first/64]&wordMask(first, end) != 0 {
			return true
		}
	}
	return false
}

// NextMissing returns the first fact of a range that is not in the set, or end.
func (s Set) NextMissing(first, end int) int {
	for ; first < end; first = first&^63 + 64 {
		if missing := ^s[first/64] & wordMask(first, end); missing != 0 {
			return first&^63 + bits.TrailingZeros64(missing)
		}
	}
	return end
}

// Union adds the facts of t, and reports whether any was new.
func (s Set) Union(t Set) (grew bool) {
	for i, word := range t {
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

// wordMask selects the part of a range that lies in the word of its first fact.
func wordMask(first, end int) uint64 {
	return (1<<min(end-first, 64) - 1) << (first % 64)
}
