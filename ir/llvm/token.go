package llvm

import (
	"strconv"
	"strings"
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
)

var byteClass = func() (class [256]uint8) {
	for bits, members := range map[uint8]string{
		nameByte:  "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._$",
		digitByte: "0123456789",
		spaceByte: " \t\r\n\f\v",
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
	s.previous, s.word, s.numeric = i, &noKeyword, false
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
	src, i, hash := s.src, start, uint64(0)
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

// nameRun returns the end of the name bytes from start on, and their value if all are digits.
func nameRun(src string, start int) (end int, number uint64, numeric bool) {
	for end = start; end < len(src) && src[end]-'0' < 10; end++ {
		number = number*10 + uint64(src[end]-'0')
	}
	digits := end - start
	for end < len(src) && byteClass[src[end]]&nameByte != 0 {
		end++
	}
	if digits > 19 {
		number, _ = strconv.ParseUint(src[start:start+digits], 10, 64) // saturates on overflow
	}
	return end, number, digits > 0 && digits == end-start
}

func (s *scanner) scanRun(start int) {
	s.pos, s.number, s.numeric = nameRun(s.src, start)
	s.text = s.src[start:s.pos]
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
	s.text = unescape(s.src[quote+1 : s.pos-1])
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
