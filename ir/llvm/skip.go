package llvm

import (
	"math/bits"
	"strings"
)

// groupEnd returns the offset after the bracket that closes the current token.
// It reads no tokens, which makes it many times faster than parsing.
func (s *scanner) groupEnd() int { return s.groupEndBy(nextOfInterest) }

// groupEndBy is [scanner.groupEnd] with a way to step over text without either bracket, a quote or a comment.
func (s *scanner) groupEndBy(step func(src string, i int, open, closing byte) int) int {
	src, open := s.src, byte(s.kind)
	closing := open + 2 // as in ASCII for [] and {}
	if open == '(' {
		closing = ')'
	}
	depth := 0
	for i := s.start; i < len(src); i = step(src, i+1, open, closing) {
		switch src[i] {
		case open:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i + 1
			}
		case '"':
			i = s.stringEnd(i) - 1
		case ';', '/':
			i = s.skipComment(i) - 1
		}
	}
	s.fail("this %q is never closed", open)
	return 0
}

// skipGroup moves past the bracket that closes the current token.
func (s *scanner) skipGroup() { s.seek(s.groupEnd()) }

// nextOfInterest steps eight bytes at a time. Near the end of src it stops early.
func nextOfInterest(src string, i int, open, closing byte) int {
	for ; i+8 <= len(src); i += 8 {
		x := load8(src, i)
		if found := match(x, open) | match(x, closing) | match(x, '"') | match(x, ';') | match(x, '/'); found&highBits != 0 {
			return i + bits.TrailingZeros64(found&highBits)/8
		}
	}
	return i
}

// A lookahead steps through function bodies, whose bytes of interest are far apart, with
// the processor's vector search. It holds how far each is known to be absent, and so only goes forwards.
type lookahead [5]int

func (l *lookahead) nextOfInterest(src string, i int, open, closing byte) int {
	const window = 16 << 10 // so that all five searches find the text in the cache
	src = src[:min(i+window, len(src))]
	nearest := len(src)
	for k, c := range [len(l)]byte{open, closing, '"', ';', '/'} {
		if l[k] < i {
			l[k] = len(src)
			if n := strings.IndexByte(src[i:], c); n >= 0 {
				l[k] = i + n
			}
		}
		nearest = min(nearest, l[k])
	}
	return nearest
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func load8(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// match sets the high bit of the lowest byte of x that is c. The other bits mean nothing.
func match(x uint64, c byte) uint64 {
	x ^= lowBits * uint64(c)
	return (x - lowBits) &^ x
}
