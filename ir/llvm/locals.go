package llvm

import (
	"hash/maphash"

	"github.com/optbench/optbench/ir"
)

// A local is what a % name stands for: a value or a block.
type local struct {
	value    ir.Value
	block    ir.Block
	awaited  bool // used, and not defined yet
	firstUse int32
}

// locals holds the names of one function. Stamps stand in for clearing, so a
// huge function does not slow down the small ones after it.
type locals struct {
	numbered []local
	named    []namedLocal
	count    int
	stamp    uint32
}

type namedLocal struct {
	name  string
	stamp uint32
	local
}

func newLocals() locals { return locals{named: make([]namedLocal, 256)} }

var hashSeed = maphash.MakeSeed()

func (l *locals) reset() {
	l.numbered, l.count = l.numbered[:0], 0
	l.stamp++
}

// byNumber returns an entry that is valid until the next lookup.
func (l *locals) byNumber(n int) *local {
	if gap := n - len(l.numbered); gap == 0 {
		l.numbered = append(l.numbered, local{})
	} else if gap > 0 {
		l.numbered = append(l.numbered, make([]local, gap+1)...)
	}
	return &l.numbered[n]
}

// byName returns an entry that is valid until the next lookup.
func (l *locals) byName(name string) *local {
	slot := l.probe(name)
	if slot.stamp != l.stamp {
		if l.count++; 2*l.count > len(l.named) {
			l.grow()
			slot = l.probe(name)
		}
		*slot = namedLocal{name: name, stamp: l.stamp}
	}
	return &slot.local
}

func (l *locals) probe(name string) *namedLocal {
	mask := uint64(len(l.named) - 1)
	for i := maphash.String(hashSeed, name); ; i++ {
		if slot := &l.named[i&mask]; slot.stamp != l.stamp || slot.name == name {
			return slot
		}
	}
}

func (l *locals) grow() {
	old := l.named
	l.named = make([]namedLocal, 4*len(old))
	for _, entry := range old {
		if entry.stamp == l.stamp {
			*l.probe(entry.name) = entry
		}
	}
}

// firstAwaited returns the offset of the earliest use of a name that was never defined.
func (l *locals) firstAwaited() int {
	first := int32(1<<31 - 1)
	for _, entry := range l.numbered {
		if entry.awaited {
			first = min(first, entry.firstUse)
		}
	}
	for _, entry := range l.named {
		if entry.stamp == l.stamp && entry.awaited {
			first = min(first, entry.firstUse)
		}
	}
	return int(first)
}
