// Command program prints the same whether gc compiles it or optbench lowers it.
package main

import "unsafe"

func main() {
	integers[int8]()
	integers[int16]()
	integers[int32]()
	integers[int64]()
	integers[uint8]()
	integers[uint16]()
	integers[uint32]()
	integers[uintptr]()
	floats[float32]()
	floats[float64]()
	complexes()
	text()
	slices()
	structs()
	layouts()
	containers()
	closures()
	interfaces()
	generics()
	control()
	failures()
}

// try reports whether f panics.
func try(name string, f func()) {
	defer func() { println(name, recover() != nil) }()
	f()
}

// bits shows a float exactly, and every NaN alike.
func bits[F float32 | float64](x F) uint64 {
	wide := float64(x)
	if wide != wide {
		return 1
	}
	return *(*uint64)(unsafe.Pointer(&wide))
}
