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
	nameByte     = 1 << iota
	onlyNameByte // in names and labels, but not in keywords
	digitByte
	hexByte
	spaceByte
)

var byteClass = func() (class [256]uint8) {
	for bits, members := range map[uint8]string{
		nameByte:     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._$",
		onlyNameByte: "-.$",
		digitByte:    "0123456789",
		hexByte:      "0123456789abcdefABCDEF",
		spaceByte:    " \t\r\n\f\v",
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

// nextLine is [scanner.seek] for the offset of a line break, and faster where an indented instruction follows.
func (s *scanner) nextLine(lineBreak int) {
	const indent = "\n  "
	src, start := s.src, lineBreak+len(indent)
	if start >= len(src) || src[lineBreak:start] != indent {
		s.seek(lineBreak)
		return
	}
	s.previous, s.start, s.word, s.numeric = lineBreak, start, &noKeyword, false
	switch c := src[start]; {
	case c == '%':
		if end, number := shortNumber(src, start+1); end > start+1 {
			s.kind, s.text, s.pos, s.number, s.numeric = tLocal, src[start+1:end], end, number, true
		} else {
			s.scanName(tLocal, start+1)
		}
	case 'a' <= c && c <= 'z':
		s.scanWord(start)
	default:
		s.seek(lineBreak)
	}
}

// next moves to the following token.
func (s *scanner) next() {
	src, i := s.src, s.pos
	s.previous, s.word, s.numeric = i, &noKeyword, false
	if s.kind == tLabel { // LLVM pads a label's line, to align the comment on it
		for i+8 <= len(src) && load8(src, i) == lowBits*' ' {
			i += 8
		}
	}
	for ; uint(i) < uint(len(src)); i++ {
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
	for ; uint(i) < uint(len(src)) && byteClass[src[i]]&nameByte != 0; i++ {
		hash = hashStep(hash, src[i])
	}
	s.kind, s.text, s.pos = tWord, src[start:i], i
	if s.endLabel() {
		return
	}
	s.word = findKeyword(s.text, hash)
	if s.word == &noKeyword {
		s.cutWord()
	}
}

// cutWord gives back the end of a word, if that is another token, as in i8-1 and i1true.
func (s *scanner) cutWord() {
	text, n := s.text, 0
	switch {
	case text[0] == 'i' && digitsEnd(text, 1) > 1:
		n = digitsEnd(text, 1)
	case strings.HasPrefix(text, "cc") && digitsEnd(text, 2) > 2:
		n = digitsEnd(text, 2)
	default:
		for n < len(text) && byteClass[text[n]]&onlyNameByte == 0 {
			n++
		}
	}
	if n == len(text) {
		return
	}
	s.text, s.pos = text[:n], s.start+n
	s.word = findKeyword(s.text, hashOf(s.text))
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

// runEnd returns the end of the bytes of a class, from i on.
func runEnd(src string, i int, class uint8) int {
	for ; i+8 <= len(src); i += 8 { // mangled names run to hundreds of bytes
		s, of := src[i:i+8], &byteClass
		if of[s[0]]&of[s[1]]&of[s[2]]&of[s[3]]&of[s[4]]&of[s[5]]&of[s[6]]&of[s[7]]&class == 0 {
			break
		}
	}
	for uint(i) < uint(len(src)) && byteClass[src[i]]&class != 0 {
		i++
	}
	return i
}

func digitsEnd(src string, i int) int { return runEnd(src, i, digitByte) }

// shortNumber reads the digits from start on. It reads none of a number that might overflow.
func shortNumber(src string, start int) (end int, number uint64) {
	for end = start; uint(end) < uint(len(src)) && src[end]-'0' < 10; end++ {
		number = number*10 + uint64(src[end]-'0')
	}
	if end-start > 19 {
		return start, 0
	}
	return end, number
}

// nameRun returns the end of the name that begins at start. One that begins
// with a digit is a number, and ends with its digits, as in %0to.
func nameRun(src string, start int) (end int, number uint64, numeric bool) {
	if end, number = shortNumber(src, start); end > start {
		return end, number, true
	}
	if start < len(src) && byteClass[src[start]]&digitByte != 0 {
		end = digitsEnd(src, start)
		number, _ = strconv.ParseUint(src[start:end], 10, 64) // saturates on overflow
		return end, number, true
	}
	return runEnd(src, start, nameByte), 0, false
}

func (s *scanner) scanName(k kind, i int) {
	s.kind = k
	if i < len(s.src) && s.src[i] == '"' {
		s.scanString(i)
		if strings.Contains(s.text, "\x00") {
			s.fail("a name cannot hold a NUL")
		}
		return
	}
	s.pos, s.number, s.numeric = nameRun(s.src, i)
	if s.text = s.src[i:s.pos]; s.text == "" {
		s.fail("expected a name after %q", s.src[i-1])
	}
}

func (s *scanner) scanMetadata(i int) {
	s.pos, s.number, s.numeric = nameRun(s.src, i)
	s.text = s.src[i:s.pos]
	for s.pos < len(s.src) && s.src[s.pos] == '\\' {
		s.pos = runEnd(s.src, s.pos+1, nameByte)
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
		if !s.scanLabel(i) {
			s.scanName(tComdat, i+1)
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

// scanLabel reads a label that is no number, if one begins at start.
func (s *scanner) scanLabel(start int) bool {
	s.pos = runEnd(s.src, start, nameByte)
	s.text, s.numeric = s.src[start:s.pos], false
	return s.endLabel()
}

// scanNumber reads what starts with a digit, a sign or a dot, labels included.
func (s *scanner) scanNumber(start int) {
	src, digits := s.src, start
	if src[start] == '-' || src[start] == '+' {
		digits++
	}
	end, number, numeric := nameRun(src, digits)
	goesOn := end < len(src) && byteClass[src[end]]&nameByte != 0
	if numeric && goesOn {
		if s.scanLabel(start) {
			return
		}
		// What is no part of the number is the next token, as in [2x i8].
		if last := floatEnd(src, digits, end); last > end {
			end, numeric = last, false
		}
	}
	s.pos, s.text, s.number, s.numeric = end, src[start:end], number, numeric
	switch {
	case s.endLabel():
		s.numeric = numeric && digits == start
	case numeric:
		s.kind = tInt
	case s.text == "...":
		s.kind = tEllipsis
	default:
		s.kind = tNumber
	}
}

// floatEnd returns the end of the float whose first digits lie from start to i, or i if there is none.
func floatEnd(src string, start, i int) int {
	isOneOf := func(at int, set string) bool { return at < len(src) && strings.IndexByte(set, src[at]) >= 0 }
	if strings.HasPrefix(src[start:], "0x") {
		digits := i + len("x")
		if isOneOf(digits, "HRKLM") {
			digits++
		}
		if end := runEnd(src, digits, hexByte); end > digits {
			return end
		}
	}
	if src[i] != '.' {
		return i
	}
	end := digitsEnd(src, i+1)
	if !isOneOf(end, "eE") {
		return end
	}
	exponent := end + 1
	if isOneOf(exponent, "+-") {
		exponent++
	}
	if last := digitsEnd(src, exponent); last > exponent {
		return last
	}
	return end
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
