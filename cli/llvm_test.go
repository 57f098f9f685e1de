package cli_test

import (
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

func TestScriptsWithLLVM(t *testing.T) {
	for _, tool := range []string{"opt", "llc"} {
		testenv.LLVM(t, tool)
	}
	runScripts(t, "llvm")
}
