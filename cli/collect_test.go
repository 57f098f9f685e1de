package cli_test

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/workloads"
)

func TestCollect(t *testing.T) {
	for script, tools := range map[string]string{
		"usage":    "",
		"database": "clang-22",
		"folder":   "clang-22",
		"source":   "clang-22 gcc g++",
		"make":     "clang-22 gcc make",
		"cmake":    "clang-22 gcc g++ make cmake ninja",
		"cargo":    "cargo rustc",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			if runtime.GOOS != "linux" {
				t.Skip("only Linux can watch a build")
			}
			for tool := range strings.FieldsSeq(tools) {
				testenv.Tool(t, tool)
			}
			params := scriptParams(t, "collect")
			params.Files, params.Dir = []string{filepath.Join(params.Dir, script+".txtar")}, ""
			params.Cmds["unpack"] = unpack
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				// A script has no home, which is where rustup keeps its toolchains.
				env.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup")))
				env.Setenv("CARGO_HOME", filepath.Join(env.WorkDir, ".cargo-home"))
				return setup(env)
			}
			testscript.Run(t, params)
		})
	}
}

// unpack FILE prints a compressed file.
func unpack(ts *testscript.TestScript, _ bool, args []string) {
	text, err := workloads.ReadFile(ts.MkAbs(args[0]))
	ts.Check(err)
	_, err = ts.Stdout().Write(text)
	ts.Check(err)
}
