package ir

import "strings"

// numberedPrefix sets @0 apart from @"0". LLVM allows no NUL in a name.
const numberedPrefix = "\x00"

// NumberedName returns the name of the unnamed global or type that is written
// with these digits, as in @12.
func NumberedName(digits string) string { return numberedPrefix + digits }

// DisplayName returns a name for people: a numbered one is its digits.
func DisplayName(name string) string { return strings.TrimPrefix(name, numberedPrefix) }

var bareNameByte = func() (bare [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._$" {
		bare[c] = true
	}
	return bare
}()

// AppendName appends a name as it is written after % or @, in quotes if need be.
func AppendName(dst []byte, name string) []byte {
	if digits, ok := strings.CutPrefix(name, numberedPrefix); ok {
		return append(dst, digits...)
	}
	if name == "" || '0' <= name[0] && name[0] <= '9' {
		return AppendQuoted(dst, name)
	}
	for i := range len(name) {
		if !bareNameByte[name[i]] {
			return AppendQuoted(dst, name)
		}
	}
	return append(dst, name...)
}

// AppendQuoted appends s in double quotes, with LLVM's escapes.
func AppendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\\':
			dst = append(dst, `\\`...)
		case c < ' ' || c > '~' || c == '"':
			dst = append(dst, '\\', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// A span is a run of one of a function's pools.
type span struct{ start, len uint32 }

func (f *Func) addText(s string) span {
	f.text = append(f.text, s...)
	return span{uint32(len(f.text) - len(s)), uint32(len(s))}
}

func (f *Func) textAt(s span) []byte { return f.text[s.start : s.start+s.len] }

// ValueName returns the name of an instruction or parameter, which is empty
// if it has none. The bytes must not be modified.
func (f *Func) ValueName(v Value) []byte { return f.textAt(f.cold[v].name) }

// SetValueName names v. No other value or block of f may have that name.
func (f *Func) SetValueName(v Value, name string) { f.cold[v].name = f.addText(name) }

// BlockName returns the name of b, which is empty if it has none.
// The bytes must not be modified.
func (f *Func) BlockName(b Block) []byte { return f.textAt(f.blocks[b].name) }

// SetBlockName names b. No other value or block of f may have that name.
func (f *Func) SetBlockName(b Block, name string) { f.blocks[b].name = f.addText(name) }
