// Package random is the source of choices for generated workloads. It is written
// out because the ranged methods of math/rand may change between releases of Go.
package random

import "math/bits"

// A Source is SplitMix64.
type Source uint64

// New returns one of the streams that a seed has.
func New(seed int64, stream int) Source {
	r := Source(seed)
	return Source(r.Next() ^ uint64(stream))
}

// Next returns 64 bits.
func (r *Source) Next() uint64 {
	*r += 0x9E3779B97F4A7C15
	x := uint64(*r)
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// Below returns a number from 0 to n-1.
func (r *Source) Below(n int) int {
	high, _ := bits.Mul64(r.Next(), uint64(n))
	return int(high)
}

// OneIn is true once in n calls, on average.
func (r *Source) OneIn(n int) bool { return r.Below(n) == 0 }

// Pick returns one of the choices.
func Pick[T any](r *Source, choices ...T) T { return choices[r.Below(len(choices))] }
