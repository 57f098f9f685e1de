package llvm

import (
	"slices"
	"strconv"

	"github.com/optbench/optbench/ir"
)

// since returns the source from an offset to the end of the previous token.
func (s *scanner) since(start int) string { return s.src[start:s.previous] }

// emptyName stands for the name "" of a type or a comdat, which in the IR would mean that there is none.
var emptyName = ir.NumberedName(`""`)

// symbol returns the name that a global, comdat, type or label token has in the IR.
func (t *token) symbol() string {
	switch {
	case t.numeric:
		return ir.NumberedName(t.text)
	case t.text == "":
		return emptyName
	}
	return t.text
}

func (s *scanner) accept(k kind) bool {
	if s.kind != k {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(k kind) {
	if s.kind != k {
		s.failExpected(strconv.QuoteRune(rune(k)))
	}
	s.next()
}

func (s *scanner) isWord(word string) bool { return s.kind == tWord && s.text == word }

func (s *scanner) acceptWord(word string) bool {
	if !s.isWord(word) {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expectWord(word string) {
	if !s.acceptWord(word) {
		s.failExpected("'" + word + "'")
	}
}

// take returns the text of the current token, which must be of kind k, and moves on.
func (s *scanner) take(k kind, what string) string {
	if s.kind != k {
		s.failExpected(what)
	}
	text := s.text
	s.next()
	return text
}

// takeUint reads a number from 0 to limit.
func (s *scanner) takeUint(what string, limit uint64) uint64 {
	n := s.number
	if s.kind != tInt || s.text[0] == '-' {
		s.failExpected(what)
	}
	if n > limit {
		s.fail("%s can be at most %d", what, limit)
	}
	s.next()
	return n
}

// more reports whether another item follows in a list that ends with closing,
// and moves past the comma or the end. first says that no item was read yet.
func (s *scanner) more(closing kind, first bool) bool {
	if s.accept(closing) {
		return false
	}
	if !first && !s.accept(',') {
		s.failExpected("',' or " + strconv.QuoteRune(rune(closing)))
	}
	return true
}

// acceptOneOf returns the current word and moves on, if it is among words.
func (s *scanner) acceptOneOf(words ...string) string {
	if s.kind != tWord || !slices.Contains(words, s.text) {
		return ""
	}
	return s.take(tWord, "")
}

func (s *scanner) peek() kind {
	ahead := *s
	ahead.next()
	return ahead.kind
}
