package main

import "example.com/program/shapes"

func double(n int) int { return 2 * n }

func closures() {
	var counters []func() int
	for i := range 3 {
		counters = append(counters, func() int { i += 10; return i })
	}
	println(counters[0](), counters[0](), counters[2]())
	r := shapes.Rect{W: 2, H: 3}
	var s shapes.Shape = r
	area, grow, name := r.Area, r.Grow, s.Name
	grow(5)
	println(area(), r.Area(), name(), shapes.Rect.Area(r), (*shapes.Rect).Area(&r), shapes.Shape.Area(s), flag(true).Name(), apply(flag(false).Name))
	for _, f := range []func(int) int{double, func(n int) int { return -n }, nil} {
		if f != nil {
			println(f(21))
		}
	}
}

func apply(f func() string) string { return f() }

type (
	flag   bool
	action func() int
	empty  struct{}
	framed struct {
		shapes.Rect
		border int
	}
	wrapped struct{ shapes.Shape }
)

func (f flag) Area() int { return 0 }
func (f flag) Name() string {
	if f {
		return "on"
	}
	return "off"
}
func (a action) Area() int    { return a() }
func (a action) Name() string { return "action" }
func (empty) Area() int       { return -1 }
func (empty) Name() string    { return "empty" }
func (b big) Area() int       { return int(b.sum()) }
func (b big) Name() string    { return b.name }
func (f framed) Name() string { return "framed" }
func (f framed) hidden() int  { return 2 }

func describe(x any) {
	switch x := x.(type) {
	case nil:
		println("nil")
	case int, uint:
		println("number", x == 3)
	case string:
		println("string", x)
	case bool:
		println("bool", x)
	case []byte:
		println("bytes", len(x))
	case big:
		println("big", x.cells[2])
	case *shapes.Rect:
		println("pointer", x.W)
	case shapes.Shape:
		println(x.Name(), x.Area())
	default:
		println("other")
	}
}

func interfaces() {
	r := shapes.Rect{W: 2, H: 3}
	all := []shapes.Shape{r, &r, flag(true), action(func() int { return 9 }), empty{}, big{cells: fill(1)}, framed{r, 1}, &framed{r, 2}, wrapped{r}, shapes.Unit}
	r.W = 10
	for _, s := range all {
		var named interface{ Name() string } = s
		_, grows := s.(interface{ Grow(int) })
		_, wrongly := s.(interface{ Grow(int8) })
		rect, isRect := s.(shapes.Rect)
		b, isBig := named.(big)
		println(s.Area(), named.Name(), grows, wrongly, rect.H, isRect, b.cells[1], isBig, s == shapes.Rect{W: 2, H: 3}, any(s) == any(empty{}))
		describe(s)
	}
	var none shapes.Shape
	var named interface{ Name() string } = none
	for _, x := range []any{nil, none, named, 3, uint(3), "s", true, []uint8{1}, 2.5, []int8{1}} {
		describe(x)
	}
	println(shapes.Hidden(framed{}), framed{}.hidden(), any(framed{}).(interface{ hidden() int }).hidden(), shapes.Started, any((*int)(nil)) == nil)
}

func identity[T any](x T) any { return x }

// local returns a value of a type that is each instance's own.
func local[T any]() any {
	type inner int
	type holder struct{ x inner }
	return identity(holder{})
}

func generics() {
	var s shapes.Stack[int]
	var b shapes.Stack[big]
	s.Push(4)
	b.Push(big{cells: fill(6)})
	println(s.Pop(), b.Pop().cells[1], shapes.Ints(), shapes.Map([]int{1, 2}, double)[1], shapes.Map([]flag{true}, flag.Name)[0])
	type same int
	first := identity(same(1))
	{
		type same int
		println(first == identity(same(1)), identity[byte](1) == identity[uint8](1))
	}
	println(local[int]() == local[int](), local[int]() == local[string]())
}
