// Package visible keeps users' text from driving a terminal. It replaces whatever could
// move a cursor, reorder a line or hide: control and format characters, and bytes that are not UTF-8.
package visible

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape replaces them by Go escapes, apart from those in keep.
func Escape(text, keep string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text // as nearly all lines of a large diff are
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) || strings.ContainsRune(keep, r) {
			out.WriteString(text[:size])
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return out.String()
}

// Mask replaces them one character for one, so that a caret can stand under the text.
func Mask(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case !unicode.IsGraphic(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
