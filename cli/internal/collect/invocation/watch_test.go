package invocation

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/internal/process"
)

func TestRecognise(t *testing.T) {
	dir := folderWith(t, map[string]string{"args": "--cfg\nfeature=\"a b\"\n"})
	for command, want := range map[string]string{
		"cc -O2 a.c b.cpp c.S d.o -lm -o program":    "cc|c|$/a.c|-O2|\ncc|c++|$/b.cpp|-O2|",
		"sccache arm-none-eabi-g++-13.2 -c a.c":      "arm-none-eabi-g++-13.2|c++|$/a.c||",
		"cc a.o -o program":                          "",
		"cc -MM a.c":                                 "",
		"clang -cc1 a.c":                             "",
		"clang-tidy a.c":                             "",
		"gcc-ar a.c":                                 "",
		"rustc -vV":                                  "",
		"rustc - --print=cfg":                        "",
		"rustc a.rs --emit=dep-info,metadata":        "",
		"rustc --crate-name build_script_build b.rs": "",
		"rustc @args a.rs --edition=2021 -O -C metadata=1 -Cincremental=i --codegen panic=abort -Dwarnings -o x": `rustc|rust|$/a.rs|--cfg,feature="a b",--edition,2021,-Copt-level=3,-Cpanic=abort|`,
	} {
		if diff := cmp.Diff(want, describe(recognise(process.Exec{Words: strings.Fields(command), Dir: dir}), dir)); diff != "" {
			t.Errorf("%s:\n%s", command, diff)
		}
	}
}

func TestALinkToALauncherStandsForTheCompiler(t *testing.T) {
	links, tools := folderWith(t, nil), folderWith(t, nil)
	err := errors.Join(
		os.WriteFile(filepath.Join(tools, "ccache"), nil, 0o777),
		os.WriteFile(filepath.Join(tools, "gcc"), nil, 0o777),
		os.Symlink(filepath.Join(tools, "ccache"), filepath.Join(links, "gcc")))
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range []string{"gcc", "./gcc"} {
		if got := locate(program, links, []string{"PATH=" + links + ":" + tools}); got != filepath.Join(tools, "gcc") {
			t.Errorf("%s: got %s", program, got)
		}
	}
}

func TestTarget(t *testing.T) {
	for compiler, want := range map[string]string{
		"/opt/a-b/gcc": "", "clang++-22": "", "musl-gcc": "", "other": "", "avr-gcc": "avr",
		"aarch64-linux-gnu-gcc-12": "aarch64-linux-gnu", "x86_64-w64-mingw32-g++-posix": "x86_64-w64-mingw32",
	} {
		if got := (&Invocation{Compiler: compiler}).Target(); got != want {
			t.Errorf("%s: got %q, want %q", compiler, got, want)
		}
	}
}
