// Package irtext picks names out of lines of LLVM IR, for code that has only the text of a function.
package irtext

import (
	"encoding/hex"
	"iter"
	"strings"
)

// A Token is a name with its sigil, such as %x or @"a b", and where a line has it.
type Token struct {
	Text  string
	Start int
}

// Tokens yields the names that begin with one of the sigils. It passes over strings, and stops at a comment.
func Tokens(line, sigils string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for i := 0; i < len(line) && line[i] != ';'; {
			end := i + 1
			switch {
			case line[i] == '"':
				end = endOfString(line, i)
			case strings.IndexByte(sigils, line[i]) >= 0:
				end = EndOfName(line, i+1)
				if !yield(Token{line[i:end], i}) {
					return
				}
			}
			i = end
		}
	}
}

// EndOfName returns where the name ends that starts at an offset, after its sigil.
func EndOfName(line string, start int) int {
	end := start
	for end < len(line) && isNameByte(line[end]) {
		end++
	}
	quoted := end < len(line) && line[end] == '"'
	if quoted && (end == start || line[start:end] == "c") { // a listing names a string constant @c"text"
		return endOfString(line, end)
	}
	return end
}

func isNameByte(c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isLetter || ('0' <= c && c <= '9') || c == '-' || c == '$' || c == '.' || c == '_'
}

// endOfString relies on a quote within a string being written as \22.
func endOfString(line string, opening int) int {
	length := strings.IndexByte(line[opening+1:], '"')
	if length < 0 {
		return len(line)
	}
	return opening + length + 2
}

// Name returns the token without its sigil, quotes and escapes.
func (t Token) Name() string {
	rest, quoted := strings.CutPrefix(t.Text[1:], `"`)
	if !quoted {
		return rest
	}
	rest = strings.TrimSuffix(rest, `"`)
	var name strings.Builder
	for {
		before, after, escaped := strings.Cut(rest, `\`)
		name.WriteString(before)
		if !escaped {
			return name.String()
		}
		if decoded, err := hex.DecodeString(after[:min(len(after), 2)]); err == nil && len(decoded) == 1 {
			name.Write(decoded)
			rest = after[2:]
		} else {
			name.WriteByte('\\')
			rest = strings.TrimPrefix(after, `\`)
		}
	}
}

// Opcode returns that of the instruction which a line of a body begins, as LLVM
// lays it out. It returns "" for a label, a debug record, or the rest of a longer instruction.
func Opcode(line string) string {
	rest, indented := strings.CutPrefix(line, "  ")
	if !indented || rest == "" || strings.IndexByte(" ];#", rest[0]) >= 0 {
		return ""
	}
	if rest[0] == '%' {
		rest = strings.TrimPrefix(rest[EndOfName(rest, 1):], " = ")
	}
	opcode := rest[:EndOfName(rest, 0)]
	if opcode == "tail" || opcode == "musttail" || opcode == "notail" {
		return "call"
	}
	return opcode
}
