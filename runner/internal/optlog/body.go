package optlog

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/irtext"
)

// A Body is a function, or the blocks of one of its loops, as opt printed it.
type Body struct {
	// Hash leaves out the names of values and blocks, the function's header, and what is
	// numbered across the module. It is 0 only in the zero Body, which is a function that is gone.
	Hash         uint64
	Instructions int64
	Globals      map[string]int // how often it names each
	Listing      string         // with its values and blocks numbered in order
}

// markers are the intrinsics that are not counted as instructions.
var markers = map[string]bool{"lifetime": true, "assume": true, "experimental.noalias.scope.decl": true}

func isMarker(global string) bool {
	name, isIntrinsic := strings.CutPrefix(global, "llvm.")
	family, _, _ := strings.Cut(name, ".")
	return isIntrinsic && (markers[family] || markers[name])
}

// newBody takes the line that begins a definition, which a loop lacks, and those of its blocks.
func newBody(header string, lines []string, listed bool) Body {
	numbers := numberValues(header, lines)
	b := Body{Globals: map[string]int{}}
	var text []byte
	if header != "" && len(lines) > 0 && label(lines[0]) == "" {
		text = append(text, numbers[entryBlock(header)]+":\n"...)
	}
	for _, line := range lines {
		if isDebug(line) || (strings.HasPrefix(line, ";") && header == "") {
			continue
		}
		if name := label(line); name != "" {
			text = append(text, numbers[name]+":\n"...)
			continue
		}
		counts := irtext.Opcode(line) != ""
		for token := range irtext.Tokens(line, "@") {
			name := token.Name()
			b.Globals[name]++
			counts = counts && !isMarker(name)
		}
		if counts {
			b.Instructions++
		}
		text = append(appendPlain(text, line, numbers), '\n')
	}
	b.Hash = max(xxhash.Sum64(text), 1)
	if listed {
		b.Listing = string(appendPlain(nil, strings.TrimSuffix(header, " {"), numbers)) + " {\n" + string(text) + "}\n"
	}
	return b
}

func isDebug(line string) bool {
	return strings.HasPrefix(line, "    #dbg_") || strings.Contains(line, "call void @llvm.dbg.")
}

// label returns the name of the block that a line begins, as an operand has it, or "".
func label(line string) string {
	end := irtext.EndOfName(line, 0)
	if end == 0 || !strings.HasPrefix(line[end:], ":") {
		return ""
	}
	return "%" + line[:end]
}

// parameters returns the names of those in a header. The name of a type is followed by a space, or stands within further brackets.
func parameters(header string) (names []string) {
	for token := range irtext.Tokens(header, "%") {
		rest := header[token.Start+len(token.Text):]
		before := header[:token.Start]
		isLast := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")")
		if isLast && strings.HasSuffix(before, " ") && strings.Count(before, "{") == strings.Count(before, "}") {
			names = append(names, token.Text)
		}
	}
	return names
}

// entryBlock returns the name of an entry that has no label: the number after those of the unnamed parameters.
func entryBlock(header string) string {
	unnamed := 0
	for _, name := range parameters(header) {
		if name == "%"+strconv.Itoa(unnamed) {
			unnamed++
		}
	}
	return "%" + strconv.Itoa(unnamed)
}

func numberValues(header string, lines []string) map[string]string {
	numbers := make(map[string]string, len(lines))
	define := func(name string) { numbers[name] = strconv.Itoa(len(numbers) + 1) }
	for _, name := range parameters(header) {
		define(name)
	}
	if header != "" && len(lines) > 0 && label(lines[0]) == "" {
		define(entryBlock(header))
	}
	for _, line := range lines {
		if name := label(line); name != "" {
			define(name)
		} else if strings.HasPrefix(line, "  %") {
			define(line[2:irtext.EndOfName(line, 3)])
		}
	}
	return numbers
}

// appendPlain appends a line with its values renumbered, and without attachments, attribute groups or the numbers of metadata.
func appendPlain(text []byte, line string, numbers map[string]string) []byte {
	copied := 0
	for token := range irtext.Tokens(line, "%@!#") {
		before := line[copied:token.Start]
		switch number, isValue := numbers[token.Text]; {
		case isValue:
			text = append(append(append(text, before...), '%'), number...)
		case token.Text[0] == '#':
			text = append(text, strings.TrimSuffix(before, " ")...)
		case token.Text[0] != '!' || strings.HasPrefix(token.Text, `!"`):
			continue
		case strings.HasSuffix(before, "metadata "):
			text = append(append(text, before...), '!')
		default:
			return append(text, strings.TrimRight(before, ", ")...)
		}
		copied = token.Start + len(token.Text)
	}
	return append(text, line[copied:]...)
}
