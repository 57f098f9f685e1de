package wasm

import (
	"encoding/binary"
	"errors"
)

var errCutShort = errors.New("something in it is cut short")

// A cursor reads numbers and blocks. After a fault it is empty, and reads zeros.
type cursor struct {
	rest  []byte
	fault *error // shared with the cursors of its blocks
}

func (c *cursor) more() bool { return len(c.rest) > 0 }

func (c *cursor) fail(err error) {
	c.rest = nil
	if *c.fault == nil {
		*c.fault = err
	}
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.fail(errCutShort)
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) peek() byte {
	if !c.more() {
		return 0
	}
	return c.rest[0]
}

func (c *cursor) byte() byte {
	b := c.peek()
	c.take(1)
	return b
}

func (c *cursor) number() uint64 {
	value, n := binary.Uvarint(c.rest)
	if n <= 0 {
		c.fail(errCutShort)
		return 0
	}
	c.rest = c.rest[n:]
	return value
}

func (c *cursor) signed() int64 {
	var value int64
	for shift := 0; shift < 64 && c.more(); {
		b := c.byte()
		value |= int64(b&0x7f) << shift
		shift += 7
		if b < 0x80 {
			unused := max(0, 64-shift)
			return value << unused >> unused
		}
	}
	c.fail(errCutShort)
	return 0
}

// count reads the length of a vector, each of whose items takes at least a byte.
func (c *cursor) count() int {
	n := c.number()
	if n > uint64(len(c.rest)) {
		c.fail(errCutShort)
		return 0
	}
	return int(n)
}

// items reads the length of a vector, and yields that many times unless the bytes run out.
func (c *cursor) items(yield func(int) bool) {
	for i := range c.count() {
		if !c.more() {
			c.fail(errCutShort)
			return
		}
		if !yield(i) {
			return
		}
	}
}

// block reads a length, and that many bytes.
func (c *cursor) block() cursor { return cursor{c.take(c.number()), c.fault} }

func (c *cursor) name() string { return string(c.block().rest) }
