// Package reuse serves code that keeps its tables from one function to the next.
package reuse

import "slices"

// Zeroed returns n zero elements, in the memory of s if that is large enough.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Grow returns s with room for n more elements. It doubles a full slice, where
// append adds only a quarter to a large one, and so goes through five times its memory.
func Grow[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+n), s...)
}
