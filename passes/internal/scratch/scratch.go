// Package scratch holds the containers that passes reuse from one function to the next.
package scratch

// Extend returns s with zero elements added until it has at least n.
func Extend[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}

// A Stack is a slice that is used from its end.
type Stack[T any] []T

// Push adds x.
func (s *Stack[T]) Push(x T) { *s = append(*s, x) }

// Pop removes and returns the latest element.
func (s *Stack[T]) Pop() T {
	x := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return x
}

// A Worklist is a stack of values or blocks that holds each at most once.
// The zero Worklist is empty, and it grows to fit whatever is pushed.
type Worklist[T ~uint32] struct {
	stack  Stack[T]
	queued []bool
}

// Push adds x, unless it is waiting already.
func (w *Worklist[T]) Push(x T) {
	if int(x) >= len(w.queued) {
		w.queued = Extend(w.queued, int(x)+1)
	}
	if !w.queued[x] {
		w.queued[x] = true
		w.stack.Push(x)
	}
}

// Pop removes and returns the latest element, or 0 if there is none.
func (w *Worklist[T]) Pop() T {
	if len(w.stack) == 0 {
		return 0
	}
	x := w.stack.Pop()
	w.queued[x] = false
	return x
}
