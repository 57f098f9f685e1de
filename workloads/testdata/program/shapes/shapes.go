// Package shapes gives the program types, methods and generics of another package.
package shapes

type Shape interface {
	Area() int
	Name() string
}

type Rect struct{ W, H int }

func (r Rect) Area() int    { return r.W * r.H }
func (r Rect) Name() string { return "rect" }
func (r Rect) hidden() int  { return 1 }
func (r *Rect) Grow(n int)  { r.W += n }

func Hidden(x any) int { return x.(interface{ hidden() int }).hidden() }

var Unit Shape = Rect{1, 1}

var Started = start()

func start() int { return 40 }

func init() { Started++ }
func init() { Started *= 2 }

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(x T) { s.items = append(s.items, x) }

func (s *Stack[T]) Pop() T {
	last := s.items[len(s.items)-1]
	s.items = s.items[:len(s.items)-1]
	return last
}

func Map[T, U any](xs []T, f func(T) U) (ys []U) {
	for _, x := range xs {
		ys = append(ys, f(x))
	}
	return ys
}

// Ints shares an instance with the main package.
func Ints() int {
	var s Stack[int]
	s.Push(3)
	return s.Pop()
}
