package ir

import (
	"sync"
	"sync/atomic"
)

// A table interns entries by key. Reads take no lock: a reader that holds an
// index is bound to see a slice long enough for it. Index 0 is the zero entry.
type table[T any] struct {
	entries atomic.Pointer[[]*T]
	mu      sync.RWMutex
	index   map[string]uint32
}

func (t *table[T]) init() {
	t.entries.Store(&[]*T{new(T)})
	t.index = map[string]uint32{}
}

func (t *table[T]) at(i uint32) *T { return (*t.entries.Load())[i] }

func (t *table[T]) len() int { return len(*t.entries.Load()) }

// find returns 0 for a key that is not interned.
func (t *table[T]) find(key []byte) uint32 {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.index[string(key)]
}

// intern calls create outside the lock, so create may intern other entries.
func (t *table[T]) intern(key []byte, create func() *T) uint32 {
	if i := t.find(key); i != 0 {
		return i
	}
	entry := create()
	t.mu.Lock()
	defer t.mu.Unlock()
	i := t.index[string(key)]
	if i == 0 {
		i = t.appendLocked(entry)
		t.index[string(key)] = i
	}
	return i
}

// forget frees a key. Its entry keeps its index.
func (t *table[T]) forget(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.index, key)
}

// add appends an entry that has no key.
func (t *table[T]) add(entry *T) uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.appendLocked(entry)
}

func (t *table[T]) appendLocked(entry *T) uint32 {
	entries := append(*t.entries.Load(), entry)
	t.entries.Store(&entries)
	return uint32(len(entries) - 1)
}

// A key is the unambiguous byte encoding of an entry, for interning or hashing.
type key []byte

func (k key) u32(n uint32) key { return append(k, byte(n), byte(n>>8), byte(n>>16), byte(n>>24)) }

func (k key) u64(n uint64) key { return k.u32(uint32(n)).u32(uint32(n >> 32)) }

func (k key) str(s string) key { return append(k.u32(uint32(len(s))), s...) }

func (k key) bit(b bool) key {
	if b {
		return append(k, 1)
	}
	return append(k, 0)
}

func appendIDs[ID ~uint32](k key, ids []ID) key {
	k = k.u32(uint32(len(ids)))
	for _, id := range ids {
		k = k.u32(uint32(id))
	}
	return k
}

// newKey has room for most keys, and stays on the stack once inlined.
func newKey() key { return make(key, 0, 96) }
