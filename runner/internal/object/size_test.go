package object

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/internal/testenv"
)

const nops = `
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
define weak void @weak() nounwind {
  ret void
}
define void @calls() nounwind {
  call void @elsewhere()
  ret void
}
`

func TestSizesOfEveryFormat(t *testing.T) {
	for _, c := range []struct {
		triple              string
		empty, nop, returns int64
	}{
		{"x86_64-linux", 1, 1, 1},
		{"powerpc-linux", 4, 4, 1},
		{"powerpc64-linux", 16, 4, 4}, // with a traceback table
		{"thumbv7-none-eabi", 2, 2, 1},
		{"arm64-apple-macos", 4, 4, 1},
		{"x86_64-apple-macos", 1, 1, 1},
		{"x86_64-windows-msvc", 1, 1, 1},
		{"i686-windows-msvc", 1, 1, 1},
		{"wasm32", 3, 1, 1}, // its size, the count of locals, and an end
	} {
		file := mustRead(t, llc(t, nops, c.triple))
		for name, count := range map[string]int64{"first": 0, "pkg.second": 3, "\x01literal": 1, "weak": 0} {
			f := file.Named(name)
			if f == nil {
				t.Fatalf("%s: no %q in %v", c.triple, name, names(file))
			}
			if f.CodeBytes != c.empty+count*c.nop || f.Instructions != c.returns+count {
				t.Errorf("%s: %q has %d bytes and %d instructions:\n%s", c.triple, name, f.CodeBytes, f.Instructions, f.Listing)
			}
		}
		for _, name := range []string{"elsewhere", "data"} {
			if file.Named(name) != nil {
				t.Errorf("%s: %s is taken for a function", c.triple, name)
			}
		}
	}
}

// sectionSizes asks llvm-size for the bytes in the sections whose names match.
func sectionSizes(t *testing.T, data []byte, pattern string) (sum int64) {
	table := testenv.Run(t, data, testenv.LLVM(t, "llvm-size"), "-A", "-")
	for _, match := range regexp.MustCompile(`(?m)^(?:`+pattern+`)\S* +(\d+)`).FindAllSubmatch(table, -1) {
		size, _ := strconv.ParseInt(string(match[1]), 10, 64)
		sum += size
	}
	return sum
}

const codeSections = `\.text|__text|CODE`

func TestEveryByteIsInATotal(t *testing.T) {
	for _, target := range targets {
		data := clang(t, neighbour+subjects, target)
		file := mustRead(t, data)
		if got, want := codeBytes(file), sectionSizes(t, data, codeSections); got != want {
			t.Errorf("%s: rows have %d bytes of code, and sections %d", target, got, want)
		}
		const table = "const char table[1 << 18] = {1}; char zeros[4096] = {0};"
		grown := mustRead(t, clang(t, neighbour+subjects+table, target)).DataBytes - file.DataBytes
		if padding := grown - (1<<18 + 4096); padding < 0 || padding > 32 {
			t.Errorf("%s: a table and an array add %d bytes of data", target, grown)
		}
	}
}

func TestTotalIsThatOfSize(t *testing.T) {
	const source = subjects + "int common[100]; __thread int own[7];"
	data := gcc(t, source, "-O2", "-c", "-fcommon")
	table := testenv.Run(t, nil, testenv.Tool(t, "size"), "--common", save(t, "a.o", data))
	file := mustRead(t, data)
	const totalColumn = 9 // after the headings
	if got, want := fmt.Sprint(codeBytes(file)+file.DataBytes), strings.Fields(string(table))[totalColumn]; got != want {
		t.Errorf("code and data are %s bytes, and size says %s", got, want)
	}
}

func TestOutlinedCodeBelongsToNoFunction(t *testing.T) {
	const source = `
void g(int, int, int, int, int); int h(int);
#define BODY(n) int f##n(int x) { g(11, 22, 33, 44, 55); g(66, 77, 88, 99, 111); return h(x) + n; }
BODY(1) BODY(2) BODY(3) BODY(4)
`
	const more = `
#define MORE(n) void e##n(void) { for (int i = 0; i < n; i++) { g(1, 2, 3, 4, 5); } }
MORE(50) MORE(60) MORE(70) MORE(80) MORE(90) MORE(100)
`
	for _, target := range []string{"aarch64-linux-gnu", "arm64-apple-macos"} {
		data := clang(t, source, target, "-Oz")
		file := mustRead(t, data)
		if diff := cmp.Diff([]string{"f1", "f2", "f3", "f4"}, names(file)); diff != "" {
			t.Errorf("%s: %s", target, diff)
		}
		if row(t, file, Unowned).Instructions == 0 || codeBytes(file) != sectionSizes(t, data, codeSections) {
			t.Errorf("%s: outlined code is lost: %v", target, sizes(file))
		}
		listing := string(row(t, file, "f1").Listing)
		if !strings.Contains(listing, "outlined:") {
			t.Errorf("%s: outlined code is not named by its content:\n%s", target, listing)
		}
		after := mustRead(t, clang(t, source+more, target, "-Oz"))
		if diff := cmp.Diff(listing, string(row(t, after, "f1").Listing)); diff != "" {
			t.Errorf("%s: %s", target, diff)
		}
	}
}

func TestSymbolsWithoutSizes(t *testing.T) {
	file := mustRead(t, assemble(t, `
	int3
	hlt
	.globl first, second, alias
first:
	xor %eax, %eax
loop:
	inc %eax
	jz done
	jmp loop
done:
	ret
	.p2align 4
private:
	ret
	.p2align 4
second:
alias:
	call private
	ret
	.type sized, @function
sized:
	nop
inside:
	ret
	.size sized, 2
	.p2align 4
`, "x86_64-linux"))
	want := map[string]int64{"first": 9, "private": 1, "alias": 6, "sized": 2, Unowned: 30}
	if diff := cmp.Diff(want, sizes(file)); diff != "" {
		t.Error(diff)
	}
	if file.Named("second") != row(t, file, "alias") {
		t.Error("an alias does not lead to its function")
	}
}

func TestFunctionWithoutCode(t *testing.T) {
	file := mustRead(t, llc(t, "define void @never() nounwind { unreachable }\ndefine void @next() { ret void }", "x86_64-linux"))
	if diff := cmp.Diff(map[string]int64{"never": 0, "next": 1}, sizes(file)); diff != "" {
		t.Error(diff)
	}
}

func TestDataAmongCodeIsNoInstruction(t *testing.T) {
	for triple, source := range map[string]string{
		"aarch64-linux":       ".globl f\nf: ret\n.word 1, 2",
		"armv7-linux":         ".globl f\nf: bx lr\n.word 1, 2",
		"x86_64-apple-macos":  "_f: ret $1\n.data_region jt32\n.long 1, 2\n.byte 3\n.end_data_region",
		"x86_64-windows-msvc": ".globl f\nf: addq $1, %rax\n.rva f, f",
	} {
		if f := row(t, mustRead(t, assemble(t, source, triple)), "f"); f.Instructions != 1 || f.CodeBytes != 12 {
			t.Errorf("%s: %d instructions in %d bytes:\n%s", triple, f.Instructions, f.CodeBytes, f.Listing)
		}
	}
}

func TestMoreSectionsThan16BitsCanNumber(t *testing.T) {
	const count = 66_000
	for triple, flags := range map[string]string{"x86_64-linux": "ax", "x86_64-windows-msvc": "xr"} {
		var source strings.Builder
		for i := range count {
			fmt.Fprintf(&source, ".section .text.%d,%q\n.globl f%[1]d\nf%[1]d: jmp elsewhere\n", i, flags)
		}
		file := mustRead(t, assemble(t, source.String(), triple))
		if last := row(t, file, "f65999"); len(file.Functions) != count || string(last.Listing) != "f65999:\n\tjmpq elsewhere\n" {
			t.Errorf("%s: %d rows, of which the last is:\n%s", triple, len(file.Functions), last.Listing)
		}
	}
}

func TestCountsAreThoseOfObjdump(t *testing.T) {
	const source = `
void all(float *restrict f, short *restrict s, long long *restrict l, const int *index, unsigned long long x, int n) {
	for (int i = 0; i < n; i++) f[i] = f[i + n] * 1.5f + (float)s[index[i]];
	for (int i = 0; i < n; i++) s[i] = s[i] > 7 ? s[i] >> 2 : (short)(l[i] * 0x123456789);
	for (int i = 0; i < n; i++) l[i] ^= (x << index[i]) & ~(x >> 7 | x << 57) + __builtin_popcountll(l[i]);
}`
	for _, flags := range [][]string{
		{"x86_64-linux", "-fcf-protection"},
		{"x86_64-linux", "-mavx2", "-mbmi2", "-mfma"},
		{"x86_64-linux", "-mavx512f"},
		{"x86_64-linux", "-march=sapphirerapids", "-mapxf"},
		{"x86_64-linux", "-march=bdver2"},
		{"i686-linux", "-mavx512bw"},
		{"aarch64-linux", "-march=armv9-a"},
		{"s390x-linux", "-march=z15"},
		{"wasm32", "-msimd128"},
	} {
		data := clang(t, source, flags[0], append(flags[1:], "-O3")...)
		listing := testenv.Run(t, data, testenv.LLVM(t, "llvm-objdump"), "-d", "--no-show-raw-insn", "-")
		want := len(regexp.MustCompile(`(?m)^ +[0-9a-f]+:`).FindAll(listing, -1))
		if got := row(t, mustRead(t, data), "all").Instructions; got != int64(want) {
			t.Errorf("%v: %d instructions, and llvm-objdump has %d", flags, got, want)
		}
	}
}
