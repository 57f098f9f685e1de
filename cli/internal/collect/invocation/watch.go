package invocation

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/process"
)

// A Build is what was seen of one.
type Build struct {
	Invocations []Invocation // in the order in which they began
	Failure     string       // such as "exit status 2"; empty for success
}

// Watch runs a build and notes each compiler that it starts. It changes neither
// the build's commands nor its environment, and so the build leaves what it always does.
func Watch(ctx context.Context, build process.Command) (Build, error) {
	var seen []Invocation
	var digests []uint64 // of each source, when it was compiled
	exit, err := build.Trace(ctx, func(exec process.Exec) bool {
		found := recognise(exec)
		for _, in := range found {
			if digest, err := digestOf(in.Source); err == nil && !probe.MatchString(in.Source) {
				seen = append(seen, in)
				digests = append(digests, digest)
			}
		}
		// A compiler may start another for the same source, as ccache and rustup do.
		return len(found) == 0
	})
	for i := range seen {
		seen[i].Fault = checkUnchanged(seen[i].Source, digests[i])
	}
	return Build{seen, exit.Failure}, err
}

// recognise returns what a program is about to compile. Response files
// are read now, since a build tool removes them as soon as they have been used.
func recognise(exec process.Exec) []Invocation {
	words := withoutLaunchers(exec.Words)
	if isRustc(words[0]) {
		if in, makesCode := parseRustc(words, exec.Dir, exec.Env); makesCode {
			return []Invocation{in}
		}
		return nil
	}
	if !isCC(words[0]) {
		return nil
	}
	line, err := parseCC(words, exec.Dir, exec.Env)
	if err != nil || line.makesNoCode { // after an error, the compiler fails too
		return nil
	}
	var found []Invocation
	for _, file := range line.inputs {
		if line.languageOf(file) != "" {
			found = append(found, line.invocation(file, exec.Env))
		}
	}
	return found
}

// probe matches the sources with which CMake, Meson, Autoconf and Rust's cc crate try the compiler out.
var probe = regexp.MustCompile(`/(CMakeTmp|CMakeScratch|CompilerId\w+|meson-private)/|/(conftest|flag_check|CMake\w+CompilerABI)\.\w+$`)

func digestOf(source string) (uint64, error) {
	// To read a pipe would be to take the compiler's input from it.
	if info, err := os.Stat(source); err == nil && !info.Mode().IsRegular() {
		return 0, errors.New("it is not a regular file")
	}
	data, err := os.ReadFile(source)
	return xxhash.Sum64(data), err
}

func checkUnchanged(source string, before uint64) error {
	now, err := digestOf(source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("the build removed it after compiling it")
	case err == nil && now != before:
		return errors.New("the build changed it after compiling it")
	}
	return err
}
