package symbol

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Digest names something by its content.
func Digest(kind string, content []byte) string {
	return fmt.Sprintf("%s:%012x", kind, xxhash.Sum64(content)>>16)
}

// Constant names data that holds no addresses: as text or bytes if it is short, and with a digest otherwise.
// Zeros at the end are left out, since they cannot be told from padding.
func Constant(data []byte) string {
	const longestText, longestBytes = 40, 16
	data = bytes.TrimRight(data, "\x00")
	switch isText := IsText(data); {
	case isText && len(data) <= longestText:
		return strconv.Quote(string(data))
	case isText:
		return Digest(strconv.Quote(string(data[:longestText])), data)
	case len(data) <= longestBytes:
		return "bytes:" + hex.EncodeToString(data)
	}
	return Digest("data", data)
}

// IsText says whether data is printable UTF-8.
func IsText(data []byte) bool {
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	return utf8.Valid(data) && !bytes.ContainsFunc(data, isControl)
}

// Plus adds an offset to a name.
func Plus(name string, offset int64) string {
	if offset == 0 {
		return name
	}
	return fmt.Sprintf("%s%+#x", name, offset)
}

// OneLine quotes a name that would break the lines of a listing.
func OneLine(name string) string {
	if strings.ContainsAny(name, "\n\r") {
		return strconv.Quote(name)
	}
	return name
}

// Namesakes keeps apart things that one listing would give the same name, such as two
// static variables that are both called count. They are numbered in the order of first use.
type Namesakes[Thing comparable] struct {
	names map[Thing]string
	uses  map[string]int
}

// Name returns the name of a thing in this listing.
func (n *Namesakes[Thing]) Name(thing Thing, name string) string {
	if known, ok := n.names[thing]; ok {
		return known
	}
	if n.names == nil {
		n.names, n.uses = map[Thing]string{}, map[string]int{}
	}
	n.uses[name]++
	n.names[thing] = Nth(name, n.uses[name])
	return n.names[thing]
}
