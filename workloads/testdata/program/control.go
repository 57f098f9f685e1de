package main

import "example.com/program/shapes"

func upTo(n int) func(func(int, string) bool) {
	return func(yield func(int, string) bool) {
		for i := 0; i < n && yield(i, "x"); i++ {
		}
	}
}

func search() (found int) {
	defer println("left search")
outer:
	for i := range upTo(5) {
		for j, s := range upTo(5) {
			defer println("deferred", i, j, s)
			switch {
			case j > i:
				continue outer
			case i+j == 3:
				return 10*i + j
			}
		}
	}
	return -1
}

func recovers(zero int) (n int, cells [20]int32, note string) {
	defer func() { note = recover().(string) }()
	n, cells = 1, fill(4)
	for i := range 3 {
		n += i
		defer func(seen [20]int32) { println(i, seen[0]) }(cells)
		cells[0]++
	}
	if zero == 0 {
		panic("raised")
	}
	return 0, fill(0), ""
}

// beforeCheck has a result that only recovery reads.
func beforeCheck(s []int) (n int) {
	defer func() { recover() }()
	n = 5
	s[0] = 1
	n = 6
	return
}

func control() {
	n, cells, note := recovers(0)
	println(search(), n, cells[0], note, beforeCheck(nil))
	for i := range 5 {
		switch {
		case i == 0 || i == 4 && n > 0:
			print("a")
			fallthrough
		case i == 1:
			print("b")
		default:
			if i&1 == 0 {
				goto next
			}
			print("c")
		}
		print(",")
	next:
	}
	var s shapes.Shape = flag(true)
	defer s.Name()
	defer println(s.Name())
	defer recover()
}

func failures() {
	var (
		zero, one, minus = 0, 1, -1
		p                *big
		array            *[4]int
		s                = make([]int, 2, 4)
		shape            shapes.Shape
		f                func()
		m                map[int]int
		c                chan int
	)
	try("nothing", func() {})
	try("divide", func() { println(one / zero) })
	try("remainder", func() { println(uint(one) % uint(zero)) })
	try("shift", func() { println(one << minus) })
	try("field", func() { println(p.name) })
	try("load", func() { println((*p).sum()) })
	try("store", func() { *p = big{} })
	try("array", func() { println(array[1]) })
	try("array length", func() { println(len(array)) })
	try("array slice", func() { println(len(array[:])) })
	try("index", func() { println(s[2*one]) })
	try("negative index", func() { println(s[int8(minus)]) })
	try("array index", func() { println(triple(1)[3*one]) })
	try("string index", func() { println("a"[one]) })
	try("within capacity", func() { println(len(s[:4*one])) })
	try("past capacity", func() { println(len(s[:5*one])) })
	try("low past length", func() { println(len(s[3*one:])) })
	try("low past high", func() { println(len(s[one:zero])) })
	try("high past max", func() { println(len(s[: 3*one : 2*one])) })
	try("max past capacity", func() { println(len(s[: 1 : 5*one])) })
	try("string slice", func() { println("ab"[:3*one]) })
	try("to array", func() { println([3]int(s)[0]) })
	try("make", func() { println(len(make([]int, minus))) })
	try("make huge", func() { println(len(make([]int, one<<61))) })
	try("make past capacity", func() { println(len(make([]int, one, zero))) })
	try("make channel", func() { println(cap(make(chan int, minus))) })
	try("method", func() { println(shape.Area()) })
	try("method value", func() { f = func() { _ = shape.Area }; defer func() { f = nil }(); f() })
	try("value method", func() { println(shapes.Shape(p).Area()) })
	try("call", func() { f() })
	try("deferred call", func() { defer f(); println("before") })
	try("assert", func() { println(any(one).(string)) })
	try("assert interface", func() { println(any(one).(shapes.Shape).Area()) })
	try("assert nil", func() { _ = shape.(any) })
	try("compare", func() { println(any(s) == any(s)) })
	try("compare stops early", func() { println([2]any{1, s} == [2]any{2, s}) })
	try("map", func() { m[1] = 1 })
	try("map key", func() { println(map[any]int(nil)[s]) })
	try("huge variable", func() { var a [32 << 20]byte; a[one]++; b := a; println(b[1]) })
	try("close", func() { close(c) })
	try("deferred panic", func() { defer panic(1) })
	try("resumed loop", func() {
		for range func(yield func() bool) { yield(); yield() } {
			break
		}
	})
}
