// Package reuse serves code that keeps its tables from one function to the next.
package reuse

import "slices"

// Zeroed returns n zero elements, in the memory of s if that is large enough.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
