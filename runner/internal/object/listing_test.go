package object

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/internal/testenv"
)

var targets = []string{
	"x86_64-linux", "i686-linux", "aarch64-linux", "armv7-linux-gnueabihf", "thumbv7m-none-eabi", "riscv64-linux", "riscv32",
	"powerpc64le-linux", "powerpc64-linux", "s390x-linux", "loongarch64-linux", "mips-linux", "mips64el-linux", "sparcv9-linux",
	"x86_64-apple-macos", "arm64-apple-macos", "x86_64-windows-msvc", "x86_64-windows-gnu", "i686-windows-msvc", "aarch64-windows-msvc",
	"wasm32", "wasm64",
}

const declarations = `
void say(const char *); void use(const void *); int ask(int); extern int shared;
#define APART __attribute__((noinline))
`

// subjects refer to each kind of thing that compilers lay out together for a whole module.
const subjects = declarations + `
static APART int helper(int x) { return ask(x) + 40; }
int calls(int x) { return helper(x) + helper(x + shared); }
void strings(void) { say("alpha"); say("a string that is too long to be given whole in a listing"); }
double pool(double x) { return x * 3.14159 + 2.5e-7; }
int counts(void) { static int count; use(&count); return ++count; }
void copies(void) { int local[] = {9, 8, 7, 6, 5, 4, 3, 2, 1, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20}; use(local); }
const char *lookup(int x) { switch (x) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; case 3: return "three"; } return 0; }
int jumps(int x) {
	switch (x) {
	case 0: return ask(5) + 1;
	case 1: say("case");
	case 2: return ask(7) * 3;
	case 3: use(0); break;
	case 4: return ask(x) ^ shared;
	case 5: shared = 2; break;
	case 6: shared++; break;
	case 7: shared = ask(shared); break;
	case 8: shared *= 77; break;
	case 9: return ask(ask(1));
	case 10: say(0); break;
	case 11: return -shared;
	case 12: shared ^= 5; break;
	case 13: return ask(13) - 2;
	}
	return 9;
}
`

// neighbour comes before the subjects, and moves all that they refer to.
const neighbour = declarations + `
long long other(long long, float);
double neighbour(int x, double y) {
	static int count[50];
	int local[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
	use(count), use(local);
	switch (x) {
	case 0: say("new"); break;
	case 1: other(1, 2.25f);
	case 2: return y * 1.0001;
	case 3: say("newer"); break;
	case 4: return ask(4);
	case 5: shared = 1; break;
	case 6: shared += 6; break;
	case 7: shared *= 7; break;
	case 8: shared ^= 8; break;
	case 9: shared |= 9; break;
	case 10: shared &= 10; break;
	case 11: shared /= 11; break;
	case 12: shared <<= 12; break;
	case 13: shared >>= 13; break;
	}
	return y + 7.77;
}
`

func sameListings(t *testing.T, before, after *File, names []string) {
	t.Helper()
	for _, name := range names {
		if diff := cmp.Diff(string(row(t, before, name).Listing), string(row(t, after, name).Listing)); diff != "" {
			t.Errorf("%s changed:\n%s", name, diff)
		}
	}
}

// edits each change one subject, and mostly only data that it refers to.
var edits = []struct{ function, old, new string }{
	{"helper", "+ 40", "+ 41"},
	{"calls", "x + shared", "x + (&shared)[1]"},
	{"strings", "whole in a listing", "whole in a Listing"},
	{"pool", "3.14159", "3.14158"},
	{"counts", "use(&count)", "use(&count + 1)"},
	{"copies", "19, 20}", "19, 21}"},
	{"lookup", `"two"`, `"TWO"`},
	{"jumps", "case 10: say(0); break;\n\tcase 11:", "case 11: say(0); break;\n\tcase 10:"},
}

// checkListings holds a compiler's listings to their two promises.
func checkListings(t *testing.T, compile func(source string) []byte) {
	var all []string
	edited := subjects
	for _, edit := range edits {
		all = append(all, edit.function)
		edited = strings.Replace(edited, edit.old, edit.new, 1)
	}
	before := mustRead(t, compile(subjects))
	sameListings(t, before, mustRead(t, compile(neighbour+subjects)), all)

	after := mustRead(t, compile(edited))
	for _, name := range all {
		if listing := row(t, before, name).Listing; bytes.Equal(listing, row(t, after, name).Listing) {
			t.Errorf("the change to %s is not seen:\n%s", name, listing)
		}
	}
}

func TestListingsOfClang(t *testing.T) {
	for _, target := range targets {
		t.Run(target, func(t *testing.T) {
			// Merging globals would make the code itself depend on its neighbours.
			checkListings(t, func(source string) []byte { return clang(t, source, target, "-mllvm", "-enable-global-merge=false") })
		})
	}
	for _, flags := range [][]string{{"x86_64-linux", "-fno-pic"}, {"i686-linux", "-fno-pic"}, {"x86_64-linux", "-fPIC", "-O0", "-g"}, {"x86_64-apple-macos", "-mavx2"}} {
		t.Run(strings.Join(flags, " "), func(t *testing.T) {
			checkListings(t, func(source string) []byte { return clang(t, source, flags[0], flags[1:]...) })
		})
	}
}

func TestListingsOfGCC(t *testing.T) {
	const library = `
int shared;
__attribute__((noipa)) void say(const char *s) {}
__attribute__((noipa)) void use(const void *p) {}
__attribute__((noipa)) long long other(long long x, float y) { return x; }
int main(void) {}
`
	for _, flags := range []string{
		"-c -O0", "-c -O2", "-c -Os -fno-pic", "-c -O2 -m32", "-c -O2 -ffunction-sections -fdata-sections",
		"-O2 -shared -fPIC", "-O2 -pie -Dask=getchar -fno-builtin", "-O2 -no-pie -fno-pic -Dask=getchar -fno-builtin",
	} {
		t.Run(flags, func(t *testing.T) {
			checkListings(t, func(source string) []byte { return gcc(t, source+library, strings.Fields(flags)...) })
		})
	}
}

func TestListing(t *testing.T) {
	file := mustRead(t, assemble(t, `
	.globl f
f:	endbr64
	cmpl $7, count.12(%rip)
	je 1f
	lea .LC3(%rip), %rdi
	call puts
	{disp32} jmp 1f
1:	shlx %eax, %ebx, %ecx
	serialize
	vaddps .LC4(%rip), %xmm1, %xmm2
	mov errno@GOTTPOFF(%rip), %rax
	jmp g.isra.7
g.isra.7:
	ret
	.type g.isra.7, @function
	.lcomm count.12, 4
	.section .rodata.str1.1, "aMS", @progbits, 1
.LC3: .asciz "hi\n"
	.section .rodata
.LC4: .long 1, 2
`, "x86_64-linux"))
	const want = `f:
	endbr64
	cmpl $0x7,count(%rip)
	je LABEL
	lea "hi\n"(%rip),%rdi
	callq puts
	jmpq LABEL # long form
LABEL:
	shlxl %eax,%ebx,%ecx # c4e279f7cb
	.bytes 0f01e8
	vaddps bytes:0100000002(%rip),%xmm1,%xmm2 # c5f0581500000000
	mov errno@gottpoff(%rip),%rax
	jmp g.isra
`
	got := regexp.MustCompile(`\bL[0-9a-f]{3}\b`).ReplaceAllString(string(row(t, file, "f").Listing), "LABEL")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNewBlockRenamesNoOtherLabel(t *testing.T) {
	const rest = "jz 2f\n cld\n2: neg %eax\n js 3f\n cld\n3: ret\n"
	before := row(t, mustRead(t, assemble(t, "f: "+rest, "x86_64-linux")), "f").Listing
	after := row(t, mustRead(t, assemble(t, "f: jc 1f\n cld\n1: "+rest, "x86_64-linux")), "f").Listing
	if !bytes.HasSuffix(after, bytes.TrimPrefix(before, []byte("f:\n"))) {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestStaticVariablesOfOneNameStayApart(t *testing.T) {
	const source = ".lcomm n.1, 4\n.lcomm n.2, 4\nf: incl n.1(%rip)\n decl n.2(%rip)\n negl n.1(%rip)"
	const want = "f:\n\tincl n(%rip)\n\tdecl n#2(%rip)\n\tnegl n(%rip)\n"
	if diff := cmp.Diff(want, string(row(t, mustRead(t, assemble(t, source, "x86_64-linux")), "f").Listing)); diff != "" {
		t.Error(diff)
	}
}

func TestMachineThatIsNotDecoded(t *testing.T) {
	f := row(t, mustRead(t, clang(t, subjects, "sparcv9-linux")), "strings")
	if f.Instructions != -1 || !bytes.Contains(f.Listing, []byte(`# "alpha"`)) {
		t.Errorf("%d instructions:\n%s", f.Instructions, f.Listing)
	}
}

func TestCallsThroughThePLT(t *testing.T) {
	for _, protection := range []string{"-fcf-protection=none", "-Wl,-z,ibtplt"} {
		file := mustRead(t, gcc(t, subjects, "-O2", "-shared", "-fPIC", protection))
		if listing := row(t, file, "strings").Listing; !bytes.Contains(listing, []byte("callq say@plt\n")) {
			t.Errorf("%s:\n%s", protection, listing)
		}
		if listing := row(t, file, Unowned).Listing; !bytes.Contains(listing, []byte("*&say(%rip)")) {
			t.Errorf("%s: the stubs are not outside functions:\n%s", protection, listing)
		}
	}
}

func TestGoProgram(t *testing.T) {
	const program = `package main

type point struct{ x, y int }

var sink any

//go:noinline
func (p *point) cold() { sink = &point{p.y, p.x}; println("some text") }

func main() { new(point).cold(); extra() }
`
	const extra = `type table map[string][]float32
//go:noinline
func extra() { sink = table{"more text": {1.5}} }`
	build := func(source string, flags ...string) *File {
		return mustRead(t, goBuild(t, source, flags...))
	}
	t.Setenv("GOOS", "linux")
	for _, arch := range []string{"amd64", "arm64"} {
		t.Setenv("GOARCH", arch)
		before := build(program + "//go:noinline\nfunc extra() {}")
		sameListings(t, before, build(program+extra), []string{"main.main", "main.(*point).cold", "runtime.gopanic", "runtime.printfloat64"})
		f := row(t, before, "main.(*point).cold")
		for _, want := range []string{"type:main.point", `"some text\n"`, "main.sink", "runtime.printstring"} {
			if !bytes.Contains(f.Listing, []byte(want)) {
				t.Errorf("%s: no %s in:\n%s", arch, want, f.Listing)
			}
		}
		stripped := row(t, build(program+extra, "-ldflags=-s"), f.Name)
		if stripped.CodeBytes == 0 || stripped.CodeBytes > f.CodeBytes {
			t.Errorf("%s: stripped, it has %d bytes and not %d", arch, stripped.CodeBytes, f.CodeBytes)
		}
	}
}

func goBuild(t *testing.T, source string, flags ...string) []byte {
	path := filepath.Join(t.TempDir(), "out")
	args := append([]string{"build", "-o", path}, flags...)
	testenv.Run(t, nil, testenv.Tool(t, "go"), append(args, save(t, "main.go", []byte(source)))...)
	return load(t, path)
}
