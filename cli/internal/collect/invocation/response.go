package invocation

import (
	"fmt"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/optbench/optbench/internal/textfile"
)

// expandResponses replaces each @FILE by the words in that file. As in GCC and
// clang, a name is relative to the compiler's folder even inside another such file.
func expandResponses(args []string, dir string, depth int) ([]string, error) {
	const deepest = 32
	var expanded []string
	for i, arg := range args {
		name, isResponse := strings.CutPrefix(arg, "@")
		isValue := i > 0 && takesValue[args[i-1]] // as in -install_name @rpath/libz.dylib
		if !isResponse || isValue {
			expanded = append(expanded, arg)
			continue
		}
		if depth == deepest {
			return nil, fmt.Errorf("the response file %s includes itself", name)
		}
		text, err := readResponse(realFile(dir, name))
		if err != nil {
			return nil, err
		}
		words, err := shellquote.Split(text)
		if err != nil {
			return nil, fmt.Errorf("the response file %s: %w", name, err)
		}
		words, err = expandResponses(words, dir, depth+1)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}

// expandRustResponses is for rustc, whose files have a word on each line and do not nest.
func expandRustResponses(args []string, dir string) ([]string, error) {
	var expanded []string
	for _, arg := range args {
		name, isResponse := strings.CutPrefix(arg, "@")
		if !isResponse {
			expanded = append(expanded, arg)
			continue
		}
		text, err := readResponse(realFile(dir, name))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(text) {
			expanded = append(expanded, strings.TrimSuffix(line, "\n"))
		}
	}
	return expanded, nil
}

func readResponse(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		return "", fmt.Errorf("a response file cannot be read: %w", err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}
