// Package testenv finds the outside tools and corpora that some tests need.
// A test skips where one is missing, and fails for it under .ci/run.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

const (
	requireVar   = "OPTBENCH_TEST_REQUIRE_TOOLS"
	referenceVar = "OPTBENCH_TEST_CORPUS"
	publicVar    = "OPTBENCH_TEST_PUBLIC_CORPUS"
)

// Missing skips the test for the given reason, or fails it where all tools are required.
func Missing(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv(requireVar) != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

// Tool returns the path of a program.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name+" is not on PATH")
	}
	return path
}

// LLVM returns the path of a program of LLVM 22, such as "opt" or "clang".
func LLVM(tb testing.TB, name string) string {
	tb.Helper()
	return Tool(tb, name+"-22")
}

// Run runs a program on the given standard input, and returns its standard
// output. The test fails if the program does.
func Run(tb testing.TB, stdin []byte, program string, args ...string) []byte {
	tb.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%.4000s", cmd, err, &stderr)
	}
	return out
}

// Root returns the path of a file given relative to the root of the repository.
func Root(elems ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "..", ".."}, elems...)...)
}

// ReferenceFile returns the path of one file that scripts/corpus/make.sh builds, such as "sqlite.ll".
func ReferenceFile(tb testing.TB, name string) string {
	tb.Helper()
	return referenceFiles(tb, name)[0]
}

// ReferenceCorpus returns the paths of all the files that scripts/corpus/make.sh builds.
func ReferenceCorpus(tb testing.TB) []string {
	tb.Helper()
	return referenceFiles(tb, "*.ll")
}

func referenceFiles(tb testing.TB, pattern string) []string {
	tb.Helper()
	files := glob(referenceVar, pattern)
	if len(files) == 0 {
		Missing(tb, "no "+pattern+": set "+referenceVar+" to a folder built by scripts/corpus/make.sh")
	}
	return files
}

// PublicCorpus returns IR files from other front ends. They cannot be
// installed, so without them a test skips even where tools are required.
func PublicCorpus(tb testing.TB) []string {
	tb.Helper()
	files := glob(publicVar, "*/*.ll")
	if len(files) == 0 {
		tb.Skip("set " + publicVar + " to a folder of folders of .ll files")
	}
	return files
}

func glob(variable, pattern string) []string {
	dir := os.Getenv(variable)
	if dir == "" {
		return nil
	}
	files, _ := filepath.Glob(filepath.Join(dir, pattern)) // a malformed pattern matches nothing
	return files
}
