package main

import "unsafe"

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uintptr
}

func integers[T integer]() {
	top := T(1) << (8*unsafe.Sizeof(T(0)) - 1)
	edges := []T{0, 1, 2, 7, 100, top, top - 1, top + 1, ^T(0), ^T(6)}
	for _, x := range edges {
		println(-x, ^x, x/4, x%4, x/^T(0), x<<3, x>>3, int8(x), uint16(x), int64(x), uint64(x), bits(float32(x)), bits(float64(x)))
		for _, y := range edges {
			println(x+y, x-y, x*y, x&y, x|y, x^y, x&^y, x < y, x <= y, x > y, x >= y, x == y, x != y, min(x, y), max(x, y, 3))
			if y != 0 {
				println(x/y, x%y)
			}
		}
		for _, n := range []uint64{0, 1, 7, 8, 15, 16, 31, 32, 63, 64, 256, 1 << 32, 1 << 63} {
			println(x<<n, x>>n, x<<uint8(n), x>>int16(n))
		}
	}
}

func floats[F float32 | float64]() {
	var zero F
	edges := []F{0, -zero, 0.1, -2.5, 3e9, 1e19, -1e19, 1 / zero, -1 / zero, zero / zero}
	for _, x := range edges {
		println(bits(-x), bits(float32(x)), bits(float64(x)))
		for _, y := range edges {
			println(bits(x+y), bits(x-y), bits(x*y), bits(x/y), bits(min(x, y)), bits(max(x, y)), x < y, x <= y, x > y, x >= y, x == y, x != y)
		}
		// Out of range the result is the machine's, and these are amd64's.
		println(int8(x), int16(x), int32(x), int64(x), uint8(x), uint16(x), uint32(x), uint64(x))
	}
	for _, x := range []F{-128.9, 127.9, -2147483648, 1 << 63, -(1 << 63)} {
		println(int8(x), int32(x), int64(x), uint64(x))
	}
}

func complexes() {
	show := func(z complex128) { println(bits(real(z)), bits(imag(z))) }
	values := []complex128{1 + 2i, -0.1 + 3i, complex(4, 0)}
	for _, x := range values {
		for _, y := range values {
			a, b := complex64(x), complex64(y)
			for _, z := range []complex128{x + y, x - y, x * y, x / y, -x, complex128(a * b), complex128(a/b - a), complex(imag(x), real(y))} {
				show(z)
			}
			println(x == y, a != b)
		}
	}
}
