package workloads

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// A fileKind is one of the two keys of a config that have patterns.
type fileKind struct {
	key, example string
	// keepsAbsolute names a file outside the config's folder by the absolute path that found it, which stays if the config moves.
	keepsAbsolute bool
}

var (
	irFiles     = fileKind{key: "files", example: "*.ll"}
	sourceFiles = fileKind{key: "sources", example: "*.c", keepsAbsolute: true}
)

func (k fileKind) resolve(patterns []string, dir string) (Corpus, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Corpus{}, err
	}
	var modules []Module
	for _, pattern := range patterns {
		paths, err := k.expand(pattern, dir)
		if err != nil {
			return Corpus{}, fmt.Errorf("%s %q: %w", k.key, pattern, err)
		}
		for _, path := range paths {
			name, err := filepath.Rel(dir, path)
			if err != nil || (k.keepsAbsolute && filepath.IsAbs(pattern) && !filepath.IsLocal(name)) {
				name = path
			}
			modules = append(modules, Module{Name: filepath.ToSlash(name), Path: path})
		}
	}
	sortModules(modules)
	return withoutRepeats(slices.Compact(modules)), nil
}

func sortModules(modules []Module) {
	slices.SortFunc(modules, func(a, b Module) int { return cmp.Compare(a.Name, b.Name) })
}

// expand returns the files that a pattern matches. A path that exists is taken
// literally, whatever characters it has, and so is dir.
func (k fileKind) expand(pattern, dir string) ([]string, error) {
	if pattern == "" {
		return nil, errors.New("the pattern is empty")
	}
	if info, err := os.Stat(within(dir, pattern)); err == nil {
		if info.IsDir() {
			return nil, fmt.Errorf("this is a folder; for the files in it, write %q", filepath.ToSlash(filepath.Join(pattern, "**", k.example)))
		}
		return []string{within(dir, pattern)}, nil
	}
	base, glob := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	root := within(dir, base)
	glob = extensions.ReplaceAllStringFunc(glob, inEitherCase)
	// Following links to folders could go round in a circle.
	matches, err := doublestar.Glob(os.DirFS(root), glob, doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, match := range matches {
		path := filepath.Join(root, match)
		// A link that leads nowhere is a bad file like any other, and is named when it is read.
		if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches in %s", dir)
	}
	return paths, nil
}

// extensions matches those that end a glob, as in *.ll.gz and *.{ll,bc}.
var extensions = regexp.MustCompile(`(?i)(?:\.(?:ll|bc|gz|zst)|\.\{[a-z.,]+\})+$`)

// inEitherCase returns a glob that matches each letter of text, small or capital.
func inEitherCase(text string) string {
	var glob strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) {
			fmt.Fprintf(&glob, "[%c%c]", unicode.ToLower(r), unicode.ToUpper(r))
		} else {
			glob.WriteRune(r)
		}
	}
	return glob.String()
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// withoutRepeats keeps the first name of a file that links give several, so
// that no function counts twice.
func withoutRepeats(modules []Module) Corpus {
	var corpus Corpus
	first := map[string]string{}
	for _, m := range modules {
		target, err := filepath.EvalSymlinks(m.Path)
		if err != nil {
			target = m.Path
		}
		if name, seen := first[target]; seen {
			corpus.Warnings = append(corpus.Warnings, fmt.Sprintf("%q is the same file as %q, and is measured once", m.Name, name))
			continue
		}
		first[target] = m.Name
		corpus.Modules = append(corpus.Modules, m)
	}
	return corpus
}
