package invocation

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// An entry is one object of a compilation database.
type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// invocations returns one, or none for a command that makes no code. base is the database's folder.
func (e entry) invocations(base string) ([]Invocation, error) {
	words, err := e.words()
	if err != nil {
		return nil, err
	}
	dir := RealDir(base, e.Directory)
	source := realFile(dir, e.File)
	words, dir, env := unwrap(words, dir)

	line, err := parseCC(words, dir, env)
	if err != nil {
		return []Invocation{{Dir: dir, Compiler: words[0], Source: source, Fault: err}}, nil //nolint:nilerr // it costs one file
	}
	file := input{source, line.language}
	if i := slices.IndexFunc(line.inputs, func(in input) bool { return in.path == source }); i >= 0 {
		file = line.inputs[i]
	}
	if line.makesNoCode || isHeader(file) {
		return nil, nil
	}
	in := line.invocation(file, env)
	switch {
	case takesMSVCFlags(words):
		in.Fault = errors.New("the options of MSVC are not supported")
	case in.Language == "":
		in.Fault = errors.New("it is not C or C++")
	}
	return []Invocation{in}, nil
}

func (e entry) words() ([]string, error) {
	switch {
	case e.Directory == "":
		return nil, errors.New(`it has no "directory"`)
	case e.File == "":
		return nil, errors.New(`it has no "file"`)
	case len(e.Arguments) > 0:
		return e.Arguments, nil
	}
	words, err := shellquote.Split(e.Command)
	if err != nil {
		return nil, fmt.Errorf(`"command": %w`, err)
	}
	if len(words) == 0 {
		return nil, errors.New(`it has neither "command" nor "arguments"`)
	}
	return words, nil
}

// unwrap returns the compiler's part of a command such as `cd src && env A=1 ccache gcc -c a.c && touch done`.
func unwrap(words []string, dir string) (command []string, commandDir string, env []string) {
	if len(words) > 3 && words[0] == "cd" && words[2] == "&&" {
		dir = RealDir(dir, words[1])
		words = words[3:]
	}
	for len(words) > 1 && (filepath.Base(words[0]) == "env" || setting.MatchString(words[0])) {
		if setting.MatchString(words[0]) {
			if env == nil {
				env = os.Environ()
			}
			env = append(env, words[0])
		}
		words = words[1:]
	}
	words = withoutLaunchers(words)
	// A launcher that we do not know shows by the compiler after it.
	if len(words) > 1 && !isCC(words[0]) && isCC(words[1]) && !strings.HasPrefix(words[1], "-") {
		words = words[1:]
	}
	if end := slices.IndexFunc(words, isShellOperator); end > 0 {
		words = words[:end]
	}
	return words, dir, env
}

func isShellOperator(word string) bool {
	return slices.Contains([]string{"&&", "||", ";", "|"}, word)
}

// isHeader tells the entries that precompile a header, or that list one for an editor.
func isHeader(file input) bool {
	if file.language != "" {
		return strings.HasSuffix(file.language, "-header")
	}
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, filepath.Ext(file.path))
}

func takesMSVCFlags(words []string) bool {
	driver := strings.TrimSuffix(strings.ToLower(filepath.Base(words[0])), ".exe")
	return driver == "cl" || strings.HasPrefix(driver, "clang-cl") || slices.Contains(words, "--driver-mode=cl")
}
