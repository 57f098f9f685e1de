package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/internal/testenv"
)

// TestExamples runs each example of another compiler from a copy, on a part of its corpus.
func TestExamples(t *testing.T) {
	needs := map[string]func(t *testing.T){
		"gocompiler": func(t *testing.T) { testenv.Tool(t, "awk") },
		"wasm":       func(t *testing.T) { testenv.Tool(t, "wasm-opt") },
		"python":     func(t *testing.T) { testenv.Tool(t, "python3"); needFile(t, "/usr/lib/python3.*/abc.py") },
		"c":          func(t *testing.T) { testenv.Tool(t, "gcc"); needFile(t, "/usr/include/stb/stb_sprintf.h") },
	}
	for name, need := range needs {
		t.Run(name, func(t *testing.T) {
			need(t)
			params := trackingParams(t, "")
			params.Dir, params.Files = "", []string{filepath.Join("testdata", "examples", name+".txtar")}
			tools := t.TempDir()
			if name == "c" { // which names clang without its version
				if err := os.Symlink(testenv.LLVM(t, "clang"), filepath.Join(tools, "clang")); err != nil {
					t.Fatal(err)
				}
			}
			common := params.Setup
			params.Setup = func(env *testscript.Env) error {
				if err := common(env); err != nil {
					return err
				}
				env.Setenv("PATH", tools+string(filepath.ListSeparator)+env.Getenv("PATH"))
				return os.CopyFS(filepath.Join(env.WorkDir, "example"), os.DirFS(testenv.Root("examples", name)))
			}
			testscript.Run(t, params)
		})
	}
}

func needFile(t *testing.T, pattern string) {
	if paths, _ := filepath.Glob(pattern); len(paths) == 0 {
		testenv.Missing(t, "needs "+pattern)
	}
}
