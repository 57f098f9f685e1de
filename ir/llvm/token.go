package llvm

import (
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A kind is a class of token. Punctuation is its own byte.
type kind uint8

const (
	tEOF      kind = iota
	tWord          // add, i32, nounwind
	tLabel         // entry:
	tLocal         // %x
	tGlobal        // @x
	tComdat        // $x
	tMetaName      // !dbg
	tMetaNum       // !12
	tGroup         // #3
	tRecord        // #dbg_value
	tSummary       // ^0
	tInt           // -12
	tNumber        // 1.5, 0x3FF0000000000000
	tString        // "text"
	tEllipsis      // ...
)

// A token is a piece of the source.
type token struct {
	kind     kind
	numeric  bool // a name or label made of digits
	quoted   bool
	start    int
	text     string   // without sigil, quotes or colon, and with escapes decoded
	number   uint64   // the value of digits, saturated
	word     *keyword // never nil
	previous int      // where the token before it ended
}

// A scanner reads tokens from a place in the source.
type scanner struct {
	token
	name string
	src  string
	pos  int // after the current token
}

const (
	nameByte = 1 << iota
	digitByte
	spaceByte
	skipStop // ends a run that skipGroup need not look into
)

var byteClass = func() (class [256]uint8) {
	for bits, members := range map[uint8]string{
		nameByte:  "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._$",
		digitByte: "0123456789",
		spaceByte: " \t\r\n\f\v",
		skipStop:  "{}\";/",
	} {
		for _, c := range members {
			class[c] |= bits
		}
	}
	return class
}()

// seek reads the token at offset.
func (s *scanner) seek(offset int) {
	s.pos = offset
	s.next()
}

// next moves to the following token.
func (s *scanner) next() {
	src, i := s.src, s.pos
	s.previous, s.word, s.numeric, s.quoted = i, &noKeyword, false, false
	for ; i < len(src); i++ {
		c := src[i]
		if byteClass[c]&spaceByte != 0 {
			continue
		}
		s.start = i
		switch c {
		case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', ':':
			s.kind, s.pos = kind(c), i+1
		case '%':
			s.scanName(tLocal, i+1)
		case '@':
			s.scanName(tGlobal, i+1)
		case '!':
			s.scanMetadata(i + 1)
		case ';', '/':
			i = s.skipComment(i) - 1
			continue
		default:
			if byteClass[c]&nameByte != 0 && c > '9' {
				s.scanWord(i)
			} else {
				s.scanOther(i)
			}
		}
		return
	}
	s.kind, s.start, s.pos = tEOF, len(src), len(src)
}

func (s *scanner) scanWord(start int) {
	src, i, hash := s.src, start, uint32(0)
	for ; i < len(src) && byteClass[src[i]]&nameByte != 0; i++ {
		hash = hashStep(hash, src[i])
	}
	s.kind, s.text, s.pos = tWord, src[start:i], i
	if !s.endLabel() {
		s.word = findKeyword(s.text, hash)
	}
}

// endLabel makes the token a label if a colon follows it.
func (s *scanner) endLabel() bool {
	if s.pos == len(s.src) || s.src[s.pos] != ':' {
		return false
	}
	s.kind = tLabel
	s.pos++
	return true
}

const saturated = 1<<64 - 1

// scanRun reads name bytes, and notes whether they are all digits.
func (s *scanner) scanRun(start int) {
	src, i, n := s.src, start, uint64(0)
	for ; i < len(src) && src[i]-'0' < 10; i++ {
		n = n*10 + uint64(src[i]-'0')
	}
	digits := i - start
	for i < len(src) && byteClass[src[i]]&nameByte != 0 {
		i++
	}
	s.text, s.pos, s.number, s.numeric = src[start:i], i, n, digits > 0 && digits == i-start
	if digits > 19 {
		s.number, _ = strconv.ParseUint(src[start:start+digits], 10, 64) // saturates on overflow
	}
}

func (s *scanner) scanName(k kind, i int) {
	s.kind = k
	if i < len(s.src) && s.src[i] == '"' {
		if s.scanString(i); s.text == "" || strings.Contains(s.text, "\x00") {
			s.fail("a name cannot be empty or hold a NUL")
		}
		return
	}
	if s.scanRun(i); s.text == "" {
		s.fail("expected a name after %q", s.src[i-1])
	}
}

func (s *scanner) scanMetadata(i int) {
	s.scanRun(i)
	for s.pos < len(s.src) && s.src[s.pos] == '\\' {
		s.scanRun(s.pos + 1)
		s.text, s.numeric = s.src[i:s.pos], false
	}
	switch {
	case s.numeric:
		s.kind = tMetaNum
	case s.text != "":
		s.kind = tMetaName
	default:
		s.kind = '!'
	}
}

func (s *scanner) scanOther(i int) {
	switch c := s.src[i]; {
	case c == '"':
		s.kind = tString
		s.scanString(i)
		s.endLabel()
	case c == '$':
		if s.scanName(tComdat, i+1); s.endLabel() {
			s.text, s.numeric = "$"+s.text, false
		}
	case c == '^':
		s.scanName(tSummary, i+1)
	case c == '#':
		if s.scanName(tRecord, i+1); s.numeric {
			s.kind = tGroup
		}
	case c == '+' || byteClass[c]&nameByte != 0:
		s.scanNumber(i)
	default:
		s.failOnCharacter(i)
	}
}

// scanNumber reads what starts with a digit, a sign or a dot, labels included.
func (s *scanner) scanNumber(start int) {
	src := s.src
	signed := src[start] == '-' || src[start] == '+'
	if signed {
		s.scanRun(start + 1)
	} else {
		s.scanRun(start)
	}
	if !s.numeric && s.pos < len(src) && src[s.pos] == '+' { // the sign of an exponent
		s.scanRun(s.pos + 1)
		s.numeric = false
	}
	s.text = src[start:s.pos]
	switch {
	case s.endLabel():
		s.numeric = s.numeric && !signed
	case s.numeric:
		s.kind = tInt
	case s.text == "...":
		s.kind = tEllipsis
	default:
		s.kind = tNumber
	}
}

func (s *scanner) scanString(quote int) {
	s.pos = s.stringEnd(quote)
	s.text, s.quoted = unescape(s.src[quote+1:s.pos-1]), true
}

// stringEnd returns the offset after the closing quote. No front end breaks a
// line in a string, and refusing that puts the error where the quote is missing.
func (s *scanner) stringEnd(quote int) int {
	n := strings.IndexByte(s.src[quote+1:], '"')
	if n < 0 || strings.IndexByte(s.src[quote+1:][:n], '\n') >= 0 {
		s.failAt(quote, "this string is not closed on its line")
	}
	return quote + n + 2
}

func unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// skipComment returns the offset after the comment that starts at i.
func (s *scanner) skipComment(i int) int {
	rest := s.src[i:]
	if rest[0] == ';' {
		if n := strings.IndexByte(rest, '\n'); n >= 0 {
			return i + n + 1
		}
		return len(s.src)
	}
	if !strings.HasPrefix(rest, "/*") {
		s.failOnCharacter(i)
	}
	n := strings.Index(rest[2:], "*/")
	if n < 0 {
		s.failAt(i, "this comment is never closed")
	}
	return i + n + 4
}

// groupEnd returns the offset after the bracket that closes the current token.
// It reads no tokens, which makes it several times faster than parsing.
func (s *scanner) groupEnd() int {
	src, open := s.src, byte(s.kind)
	closing, stops := byte('}'), uint8(skipStop)
	switch open {
	case '(':
		closing, stops = ')', 0
	case '[':
		closing, stops = ']', 0
	}
	depth := 0
	for i := s.start; i < len(src); i++ {
		if stops != 0 {
			for i < len(src)-1 && byteClass[src[i]]&skipStop == 0 {
				i++
			}
		}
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

// since returns the source from an offset to the end of the previous token.
func (s *scanner) since(start int) string { return s.src[start:s.previous] }

// symbol returns the name that a global, type or label token has in the IR.
func (t *token) symbol() string {
	if t.numeric {
		return ir.NumberedName(t.text)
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
