package output

import (
	"bytes"
	"os"
)

// BlankOptnone overwrites each optnone attribute in the text of a module with
// spaces, for programs that have no option to ignore it. The noinline that LLVM
// requires beside it stays, as it does under clang's -disable-O0-optnone.
func BlankOptnone(text []byte) {
	const attribute = "optnone"
	if !bytes.Contains(text, []byte(attribute)) {
		return
	}
	for len(text) > 0 {
		size := tokenSize(text)
		if string(text[:size]) == attribute {
			copy(text, bytes.Repeat([]byte(" "), size))
		}
		text = text[size:]
	}
}

func blankOptnoneIn(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	BlankOptnone(text)
	return os.WriteFile(path, text, 0o600)
}

// tokenSize returns the length of the string, comment, name, label or single character that text begins with.
func tokenSize(text []byte) int {
	for _, marks := range [...][2]string{{`"`, `"`}, {";", "\n"}, {"/*", "*/"}} {
		if inside, found := bytes.CutPrefix(text, []byte(marks[0])); found {
			_, after, _ := bytes.Cut(inside, []byte(marks[1]))
			return len(text) - len(after)
		}
	}
	if end := bytes.IndexAny(text, " \t\r\n\";/,=(){}[]<>#"); end >= 0 {
		return max(end, 1)
	}
	return len(text)
}
