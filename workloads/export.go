package workloads

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/atomicfile"
)

// Export writes each module as a .ll file directly in dir, and returns the
// paths in the order of the modules. File names follow from module names, and
// differ even where case is ignored. It writes nothing if that would replace a
// file of the corpus itself.
func Export(corpus Corpus, dir string) ([]string, error) {
	paths := exportPaths(corpus.Modules, dir)
	if err := checkNoSourceAt(paths, corpus.Modules); err != nil {
		return nil, err
	}
	for i, m := range corpus.Modules {
		text, err := ReadFile(m.Path)
		if err == nil {
			err = atomicfile.Write(paths[i], text)
		}
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func exportPaths(modules []Module, dir string) []string {
	paths := make([]string, len(modules))
	count := map[string]int{}
	for i, m := range modules {
		stem := fileStem(m.Name)
		folded := strings.ToLower(stem)
		if count[folded]++; count[folded] > 1 {
			stem += "~" + strconv.Itoa(count[folded]) // no stem has a tilde of its own
		}
		paths[i] = filepath.Join(dir, stem+".ll")
	}
	return paths
}

func fileStem(name string) string {
	const longest = 200 // file systems allow 255 bytes
	for _, extension := range []string{".gz", ".zst", ".ll", ".bc"} {
		if strings.EqualFold(filepath.Ext(name), extension) {
			name = name[:len(name)-len(extension)]
		}
	}
	stem := strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '.' || c == '-' {
			return c
		}
		return '_'
	}, name)
	// A leading dot would hide the file, and a leading dash would read as a flag.
	if stem = strings.TrimLeft(stem[max(0, len(stem)-longest):], "._-"); stem == "" {
		return "module"
	}
	return stem
}

func checkNoSourceAt(paths []string, modules []Module) error {
	sources := map[string]bool{}
	for _, m := range modules {
		sources[realPath(m.Path)] = true
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && sources[realPath(path)] {
			return fmt.Errorf("exporting would replace %s, which is part of the workload; choose another folder", path)
		}
	}
	return nil
}

// realPath resolves as much of path as it can.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
