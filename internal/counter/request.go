package counter

import (
	"runtime"
	"unsafe"
)

// What a program may ask of callgrind. Outside it, a request is a few instructions that change nothing.
const (
	callgrindBase = 'C'<<24 | 'T'<<16
	toggleCollect = callgrindBase + 2
	dumpStatsAt   = callgrindBase + 3
)

// Toggle turns callgrind's counting of the calling thread on or off.
func Toggle() { request(&[6]uintptr{toggleCollect}) }

// Dump has callgrind write what it has counted since the last dump, as a [Profile] with that label.
func Dump(label string) {
	text := append([]byte(label), 0)
	var pinner runtime.Pinner // which also keeps the text off the stack, where it could move
	pinner.Pin(&text[0])
	defer pinner.Unpin()
	request(&[6]uintptr{dumpStatsAt, uintptr(unsafe.Pointer(&text[0]))})
}
