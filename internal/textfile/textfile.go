// Package textfile turns the bytes of a user's file into text.
package textfile

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns UTF-8 with no byte order mark. UTF-16 is converted if it has
// such a mark. Any other bytes are left alone, since a string in IR may hold any.
// The result may share memory with data.
func Decode(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\xFF\xFE")) && !bytes.HasPrefix(data, []byte("\xFE\xFF")) {
		return bytes.TrimPrefix(data, []byte("\uFEFF")), nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// NULAdvice is what a reader says of a NUL byte, which is how UTF-16 shows if it has no mark.
const NULAdvice = "a NUL byte, as in UTF-16 that has no byte order mark; save the file as UTF-8"
