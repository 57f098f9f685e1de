package main

import "unsafe"

func text() {
	words := []string{"", "a", "ab", "b", "héllo, 世界", "bad\xff\xe4\xb8"}
	for _, x := range words {
		for _, y := range words {
			println(x+y, x == y, x != y, x < y, x >= y, min(x, y), max(x, y))
		}
		for i, r := range x {
			print(i, ":", r, " ")
		}
		println(len(x), x == "", "" != x, []byte(x) == nil, len([]rune(x)), string([]rune(x)), string(append([]byte("<"), x...)))
	}
	s := words[4]
	b := []byte(s)
	b[0] = 'j'
	println(s[1], s[:3], s[3:], s[1:3], s[:], "constant"[len(words)], string(b))
	println(copy(b, "xy"))
	println(string(b))
	for _, n := range []int64{65, 0x4e16, -1, 0xd800, 1<<32 + 65} {
		println(string(rune(n)), string(byte(n)))
	}
	println(unsafe.String(unsafe.StringData(s), 3))
}

func slices() {
	var none []int
	s := make([]int, 3, len(none)+10)
	for i := range s {
		s[i] = i + 1
	}
	t := append(s[1:2:4], 8, 9)
	println(none == nil, none[:0] == nil, append(none) == nil, []int{} == nil, len(t), cap(t), s[2], s[:4][3], cap(s[4:6]))
	t = append(t, t...)
	t[0] = 50
	println(len(t), s[1], t[5])
	println(copy(t[1:], t))
	println(t[1], t[2], t[5])
	clear(t[:2])
	println(t[1], t[2], [2]int(s)[1], (*[0]int)(none) == nil, unsafe.Slice(unsafe.SliceData(s), 2)[1])
	(*[2]int)(s)[0] = 77
	println(s[0], *(*int)(unsafe.Add(unsafe.Pointer(&s[0]), 8)), len(append(make([]struct{}, 5), struct{}{})))
	var small uint8 = 200
	println(make([]bool, small+1)[small])
}

type point struct {
	x    int8
	on   bool
	name string
	f    float32
}

type big struct {
	cells [20]int32
	point
	_   int
	tag any
}

func swap(a, b big, on bool) (big, bool, big) {
	a.cells[3]++
	return b, !on, a
}

func triple(n int) [3]int { return [3]int{n, n + 1, n + 2} }

func fill(n int32) (cells [20]int32) {
	for i := range cells {
		cells[i] = n + int32(i)
	}
	return
}

func (b big) sum() (total int32) {
	for _, c := range b.cells {
		b.cells[19] = 1000 // the loop has a copy
		total += c
	}
	return
}

func structs() {
	p, q := point{1, true, "p", 2}, point{1, true, string([]byte{'p'}), 2}
	println(p == q, p != point{}, [2]point{p, q} == [2]point{q, p}, [2]bool{true} == [2]bool{p.on, false}, struct{}{} == struct{}{})
	a, b := big{cells: fill(1), point: p, tag: 7}, big{cells: fill(5)}
	c, on, d := swap(a, b, false)
	println(a.cells[3], c.cells[3], d.cells[3], on, d.name, d.on, c == b, d == a, fill(2) == fill(2), fill(2) == fill(3), a.sum())
	a, b = b, a
	println(a.cells[0], b.cells[0], b.tag == 7, triple(4)[p.x], fill(9)[p.x])
	sum := a.sum
	a = big{}
	println(sum(), a.sum())
	p.f -= 2
	q.f = -p.f
	println(p == q, any(p) == any(q), [9]point{p} == [9]point{q})
	for range 2 {
		var fresh [30]int
		fresh[7]++
		print(fresh[7], " ")
	}
}

type padded struct {
	a   byte
	gap [0]int64
	b   byte
	end struct{}
}

type outer[T any] struct {
	head T
	point
	tail [3]T
}

func measures[T any]() {
	var p *outer[T]
	println(unsafe.Sizeof(*p), unsafe.Alignof(p.head), unsafe.Offsetof(p.tail), unsafe.Offsetof(p.name))
}

func layouts() {
	items := []padded{{a: 1, b: 2}, {a: 3, b: 4}}
	second := items[1]
	println(uintptr(unsafe.Pointer(&items[1].b))-uintptr(unsafe.Pointer(&items[0])), second.b, second == items[0], second == items[1])
	measures[byte]()
	measures[padded]()
}

func containers() {
	counts := map[string]int{"a": 1}
	for _, word := range []string{"b", "a", "b", "c"} {
		counts[word]++
	}
	delete(counts, "c")
	total := 0
	for word, n := range counts {
		total += n * int(word[0])
	}
	n, ok := counts["c"]
	var none map[point]big
	println(len(counts), total, n, ok, len(none), none[point{}].cells[2], none == nil)
	bigs := map[any]big{point{x: 1}: {cells: fill(3)}, 2: {}}
	println(bigs[point{x: 1}].cells[1], bigs[int8(2)].on)
	clear(bigs)
	for range bigs {
		println("not cleared")
	}

	flags, names := make(chan bool, 2), make(chan string, 1)
	flags <- true
	for range 3 {
		select {
		case on, ok := <-flags:
			println("flag", on, ok)
			names = make(chan string, 1)
			names <- "first"
		default:
			select {
			case name := <-names:
				println(name)
			case names <- "second":
				println(len(names), cap(flags))
			}
		}
	}
	close(names)
	for name := range names {
		println(name)
	}
	go func(to chan<- bool, b big) { to <- b.cells[1] == 2 }(flags, big{cells: fill(1)})
	println(<-flags)
}
