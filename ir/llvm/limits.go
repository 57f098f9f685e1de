package llvm

import (
	"sync"

	"github.com/optbench/optbench/ir"
)

// The limits keep a little text from standing for much memory, time or stack. docs/limits.md lists them.
const (
	maxNesting = 500     // bounds the recursion of the reader, and so of all that walks types, constants and metadata after it
	maxLanes   = 1 << 16 // since a splat stands for every one
	maxDigits  = 100_000 // since converting a literal takes more than linear time

	hugeIntBits  = 4096
	maxHugeBytes = 128 << 20 // for all the constants of a file that are wider than hugeIntBits
)

// hugeInts adds up a file's very wide constants: i8388608 -1 takes a mebibyte.
type hugeInts struct {
	mu    sync.Mutex
	seen  map[int]bool // by offset, since a body may be read many times
	bytes int
}

// countHugeInt is called on a constant of type t, before it is read.
func (p *parser) countHugeInt(t ir.Type) {
	p.lastHugeInt = p.start
	h := &p.file.hugeInts
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.seen[p.start] {
		return
	}
	if h.bytes+t.Bits()/8 > maxHugeBytes {
		p.fail("the constants of over %d bits in a file can take at most %d MiB together", hugeIntBits, maxHugeBytes>>20)
	}
	if h.seen == nil {
		h.seen = map[int]bool{}
	}
	h.seen[p.start], h.bytes = true, h.bytes+t.Bits()/8
}
