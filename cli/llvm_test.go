package cli_test

import (
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

func TestScriptsWithLLVM(t *testing.T) {
	for _, tool := range []string{"opt", "llc", "clang"} {
		testenv.LLVM(t, tool)
	}
	runScripts(t, "llvm")
}
