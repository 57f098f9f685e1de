// Package invocation finds out what a build compiles, and with which flags.
//
// It reads a compilation database or watches the build, and takes each command line
// apart into its source and the flags that shape the code. Flags that only name outputs or
// choose diagnostics are left behind, so that compiling again writes nothing into the build.
package invocation

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Language is that of a source. Those of C and C++ are named as -x names them.
type Language string

// The languages that can be collected.
const (
	C    Language = "c"
	CXX  Language = "c++"
	Rust Language = "rust"
)

// An Invocation is one run of a compiler on one source.
type Invocation struct {
	Dir      string   // where it ran; absolute
	Env      []string // nil if it is unknown
	Compiler string   // a path, or a name to look for on PATH
	Source   string   // absolute
	Language Language

	Flags    []Flag // those that shape the code, in order
	Includes []Flag // those that only the preprocessor reads, in order; their paths are absolute
	Crate    Crate  // for Rust

	Fault error // why it cannot be compiled again, if that is known already
}

// A Flag is an option with its value, as one or more words.
type Flag []string

// Words returns the words of all the flags.
func Words(flags []Flag) []string {
	words := []string{}
	for _, flag := range flags {
		words = append(words, flag...)
	}
	return words
}

// Getenv returns the value that a variable had for the compiler.
func (in *Invocation) Getenv(name string) string { return getenv(in.Env, name) }

func getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// RealDir returns the one name of a folder, as seen from dir: absolute, and without links.
func RealDir(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path // Join would take link/.. for the folder that holds the link
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	if parent == "" {
		return filepath.Clean(path)
	}
	return filepath.Join(RealDir(dir, parent), name)
}

// realFile is [RealDir] for a file. One that is a link stays so, since #include looks beside the link.
func realFile(dir, path string) string {
	parent, name := filepath.Split(path)
	return filepath.Join(RealDir(dir, parent), name)
}

func hasAnyPrefix(word string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}
