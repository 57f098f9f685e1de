package object

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/internal/testenv"
)

// oneByteEach makes an object with a function of one byte for each symbol.
func oneByteEach(t *testing.T, symbols ...string) *File {
	var source strings.Builder
	for _, name := range symbols {
		fmt.Fprintf(&source, ".type %q, @function\n%[1]q: ret\n", name)
	}
	return mustRead(t, assemble(t, source.String(), "x86_64-linux"))
}

func TestClonesAreGrouped(t *testing.T) {
	file := oneByteEach(t,
		"f.cold", "f", "f.cold.1", "f.constprop.0", "f.part.0.isra.0", "f.part.0.isra.0.cold", "f.llvm.123", "f.__part.1", "f.specialized.1",
		"f.1", "f.1.cold", "gone.isra.0", "gone.constprop.1",
		"main.init.0", "main.init.1", "pkg.cold", "pkg.T.part", "pkg.F", "pkg.F.func1", "_ZN4core3ptr8a..b$GT$17h0123456789abcdefE")
	want := map[string]int64{
		"f": 9, "f.1": 2, "gone": 2,
		"main.init.0": 1, "main.init.1": 1, "pkg.cold": 1, "pkg.T.part": 1, "pkg.F": 1, "pkg.F.func1": 1, "_ZN4core3ptr8a..b$GT$17h0123456789abcdefE": 1,
	}
	if diff := cmp.Diff(want, sizes(file)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff("gone:\ngone.constprop:\n\tretq\ngone.isra:\n\tretq\n", string(row(t, file, "gone").Listing)); diff != "" {
		t.Error(diff)
	}
	for name, parts := range map[string][]string{
		"f":               {"f", "f.__part.1", "f.cold"},
		"f.1":             {"f.1", "f.1.cold"},
		"f.cold.1":        {"f.cold.1"},
		"f.specialized.1": {"f.specialized.1"},
		"gone.isra.0":     {"gone.isra.0"},
	} {
		if f := file.Named(name); f == nil || !slices.Equal(f.Parts, parts) || f.CodeBytes != int64(len(parts)) {
			t.Errorf("Named(%q) = %+v, want the parts %v", name, f, parts)
		}
	}
	if f := file.Named("gone"); f != nil {
		t.Errorf("a function that is gone has the parts %v", f.Parts)
	}
}

func TestNumbersOfClonesAreNotListed(t *testing.T) {
	before := oneByteEach(t, "f", "f.specialized.8", "f.specialized.9", "f.llvm.123")
	after := oneByteEach(t, "f.llvm.456", "f.specialized.9", "f.specialized.10", "f")
	sameListings(t, before, after, []string{"f"})
}

// checkOnePerFunction checks that the functions of a module have all of its code, but for padding.
func checkOnePerFunction(t *testing.T, data []byte, parts map[string]int) {
	t.Helper()
	file := mustRead(t, data)
	if len(names(file)) != len(parts) {
		t.Errorf("the rows are %v", names(file))
	}
	for name, count := range parts {
		f := row(t, file, name)
		if len(f.Parts) != count || file.Named(name) != f {
			t.Errorf("%s has the parts %v, and Named gives %+v", name, f.Parts, file.Named(name))
		}
	}
	if last := file.Functions[len(file.Functions)-1]; last.Name == Unowned && last.Instructions != 0 {
		t.Errorf("code is outside functions:\n%s", last.Listing)
	}
}

func TestSplitFunction(t *testing.T) {
	const module = `
declare void @g(i32)
define void @f(i1 %c) !prof !0 {
  br i1 %c, label %rare, label %done, !prof !1
rare:
  call void @g(i32 1)
  br label %done
done:
  ret void
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 0, i32 1000}
`
	checkOnePerFunction(t, llc(t, module, "x86_64-linux", "-split-machine-functions", "-mfs-psi-cutoff=0"), map[string]int{"f": 2})
	checkOnePerFunction(t, llc(t, module, "x86_64-linux", "-basic-block-sections=all"), map[string]int{"f": 3})
}

func TestFunclets(t *testing.T) {
	const source = `
void risky(); struct D { ~D(); };
void guarded() { D d; risky(); }
extern "C" void catches() { try { risky(); } catch (...) { risky(); } }
`
	checkOnePerFunction(t, clang(t, source, "x86_64-windows-msvc", "-xc++"), map[string]int{"?guarded@@YAXXZ": 2, "catches": 2})
	checkOnePerFunction(t, clang(t, source, "i686-windows-msvc", "-xc++"), map[string]int{"?guarded@@YAXXZ": 3, "catches": 3})
}

func TestCallingConventions(t *testing.T) {
	const source = `
int plain(int x) { return x * 3; }
int __stdcall st(int x) { return x * 5; }
int __fastcall fa(int x) { return x * 7; }
int __vectorcall _ve(int x) { return x * 9; }
`
	want := map[string]int{"plain": 1, "st": 1, "fa": 1, "_ve": 1}
	checkOnePerFunction(t, clang(t, source, "x86_64-windows-msvc"), want)
	data := clang(t, source, "i686-windows-msvc", "-msse2")
	checkOnePerFunction(t, data, want)
	file := mustRead(t, data)
	for inIR, name := range map[string]string{"\x01_st@4": "st", "\x01@fa@4": "fa", "\x01_ve@@4": "_ve"} {
		if file.Named(inIR) != row(t, file, name) {
			t.Errorf("%q is not %s", inIR, name)
		}
	}
}

func TestMainOfWebAssembly(t *testing.T) {
	checkOnePerFunction(t, clang(t, "int g(int); int main(void) { return g(1); }", "wasm32"), map[string]int{"main": 3})
	file := mustRead(t, clang(t, "int main(int n, char **v) { return n; }", "wasm32"))
	if file.Named("__main_argc_argv") != row(t, file, "main") {
		t.Error("main with arguments is not found by its name in IR")
	}
}

// namesakes are three objects, each with a function called helper.
func namesakes(t *testing.T) (paths []string) {
	for _, c := range []struct{ name, linkage string }{{"a", "static"}, {"a_name_too_long_for_a_header", "static"}, {"c", ""}} {
		source := fmt.Sprintf("%s int helper(void) { return %d; } int %s(void) { return helper(); }", c.linkage, len(paths), c.name)
		object := output(t, "", nativeGCC(t), "-c", "-fPIC", save(t, c.name+".c", []byte(source)))
		paths = append(paths, save(t, c.name+".o", object))
	}
	return paths
}

func TestNamesakesInALinkedFile(t *testing.T) {
	file := mustRead(t, gcc(t, "", append(namesakes(t), "-shared", "-nostdlib")...))
	want := []string{"a", "a_name_too_long_for_a_header", "c", "helper", "helper (a.c)", "helper (a_name_too_long_for_a_header.c)"}
	if diff := cmp.Diff(want, names(file)); diff != "" {
		t.Error(diff)
	}
}

func TestArchives(t *testing.T) {
	members := namesakes(t)
	var code, data int64
	for _, path := range members {
		file := mustRead(t, load(t, path))
		code += codeBytes(file)
		data += file.DataBytes
	}
	for _, format := range []string{"gnu", "bsd", "darwin", "coff"} {
		path := filepath.Join(t.TempDir(), "lib.a")
		testenv.Run(t, nil, testenv.LLVM(t, "llvm-ar"), append([]string{"--format=" + format, "qcs", path}, append(members, members[0])...)...)
		file := mustRead(t, load(t, path))
		want := []string{
			"a (a.o)", "a (a.o)#2", "a_name_too_long_for_a_header", "c",
			"helper", "helper (a.o)", "helper (a.o)#2", "helper (a_name_too_long_for_a_header.o)",
		}
		if diff := cmp.Diff(want, names(file)); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
		twice := mustRead(t, load(t, members[0]))
		if codeBytes(file) != code+codeBytes(twice) || file.DataBytes != data+twice.DataBytes {
			t.Errorf("%s: %d bytes of code and %d of data are not those of the members", format, codeBytes(file), file.DataBytes)
		}
	}
}

// wasmSection makes a section of fewer than 128 bytes.
func wasmSection(id byte, content string) string {
	return string([]byte{id, byte(len(content))}) + content
}

// linkedWasm imports log, and defines two functions, of which it exports the first.
var linkedWasm = "\x00asm\x01\x00\x00\x00" +
	wasmSection(1, "\x01\x60\x00\x00") +
	wasmSection(2, "\x01\x03env\x03log\x00\x00") +
	wasmSection(3, "\x02\x00\x00") +
	wasmSection(7, "\x01\x03run\x00\x01") +
	wasmSection(10, "\x02"+"\x04\x00\x10\x02\x0b"+"\x04\x00\x10\x00\x0b") +
	wasmSection(11, "\x01\x00\x41\x0b\x0b\x05hello")

func TestNamesInLinkedWebAssembly(t *testing.T) {
	file := mustRead(t, []byte(linkedWasm))
	if diff := cmp.Diff(map[string]int64{"run": 5, "func[2]": 5, Unowned: 1}, sizes(file)); diff != "" || file.DataBytes != 5 {
		t.Errorf("%d bytes of data\n%s", file.DataBytes, diff)
	}
	file = mustRead(t, []byte(linkedWasm+wasmSection(0, "\x04name"+wasmSection(1, "\x01\x02\x05inner"))))
	for name, callee := range map[string]string{"run": "inner", "inner": "log"} {
		want := name + ":\n\t.functype () -> ()\n\tcall " + callee + "\n\tend\n"
		if diff := cmp.Diff(want, string(row(t, file, name).Listing)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUnknownOpcodeLosesOnlyOneCount(t *testing.T) {
	file := mustRead(t, []byte(strings.Replace(linkedWasm, "\x10\x02\x0b", "\x01\xff\x0b", 1)))
	f := row(t, file, "run")
	if f.Instructions != -1 || !strings.HasSuffix(string(f.Listing), "\tnop\n\t.bytes ff0b\n") || row(t, file, "func[2]").Instructions != 2 {
		t.Errorf("%d instructions:\n%s", f.Instructions, f.Listing)
	}
}
