package object

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

const module = `
@data = global i32 1
declare void @elsewhere()

define void @first() nounwind {
  ret void
}
define internal void @"pkg.second"() nounwind {
  call void asm sideeffect "nop\0Anop\0Anop", ""()
  ret void
}
define void @"\01literal"() nounwind {
  call void asm sideeffect "nop", ""()
  ret void
}
define void @calls() nounwind {
  call void @elsewhere()
  ret void
}
`

func compile(t *testing.T, options ...string) (*Sizes, error) {
	path := filepath.Join(t.TempDir(), "m.o")
	testenv.Run(t, []byte(module), testenv.LLVM(t, "llc"), append(options, "-filetype=obj", "-o", path)...)
	return Read(path)
}

func TestSizesOfEveryFormat(t *testing.T) {
	for _, c := range []struct {
		triple     string
		empty, nop int64 // bytes
	}{
		{"x86_64-linux", 1, 1},
		{"powerpc-linux", 4, 4},
		{"thumbv7-none-eabi", 2, 2},
		{"arm64-apple-macos", 4, 4},
		{"x86_64-windows-msvc", 1, 1},
		{"i686-windows-msvc", 1, 1},
		{"wasm32", 2, 1}, // the count of locals, and an end
	} {
		sizes, err := compile(t, "-mtriple="+c.triple)
		if errors.Is(err, ErrSharedSection) {
			sizes, err = compile(t, "-mtriple="+c.triple, "-function-sections")
		}
		if err != nil {
			t.Fatalf("%s: %v", c.triple, err)
		}
		for name, nops := range map[string]int64{"first": 0, "pkg.second": 3, "\x01literal": 1} {
			if got, _ := sizes.Of(name); got != c.empty+nops*c.nop {
				t.Errorf("%s: %q has %d bytes, want %d", c.triple, name, got, c.empty+nops*c.nop)
			}
		}
		if got, ok := sizes.Of("elsewhere"); ok {
			t.Errorf("%s: a declaration has %d bytes", c.triple, got)
		}
	}
}

func TestWhatIsNoObjectIsAnError(t *testing.T) {
	for _, text := range []string{"", "\t.text\n", "\x7fELF", wasmMagic + "\x0a\x7f\x01"} {
		path := filepath.Join(t.TempDir(), "m.o")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}
