package amd64_test

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64"
)

func compile(tb testing.TB, g *amd64.Generator, f *ir.Func) amd64.Code {
	tb.Helper()
	code, err := g.Compile(f.Clone())
	if err != nil {
		tb.Fatalf("@%s: %v", f.Name(), err)
	}
	code.Bytes = bytes.Clone(code.Bytes)
	return code
}

func TestSelection(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"lea for a sum", "i32 @f(i32 %a, i32 %b) { %r = add i32 %a, %b ; ret i32 %r }", "8d0437 c3"},
		{"an address and a load fold", "i64 @f(ptr %p, i64 %i) { %q = getelementptr [4 x i32], ptr %p, i64 1, i64 %i ; %x = load i32, ptr %q ; %r = sext i32 %x to i64 ; ret i64 %r }", "486344b710 c3"},
		{"an update is done in memory", "void @f(ptr %p) { %x = load i8, ptr %p ; %y = add i8 %x, 1 ; store i8 %y, ptr %p ; ret void }", "fe07 c3"},
		{"a volatile one is not", "void @f(ptr %p) { %x = load volatile i32, ptr %p ; %y = add i32 %x, 1 ; store i32 %y, ptr %p ; ret void }", "8b07 ffc0 8907 c3"},
		{"a test joins its branch", "void @f(ptr %p) { %x = load i32, ptr %p ; %m = and i32 %x, 4 ; %k = icmp eq i32 %m, 0 ; br i1 %k, label %a, label %b ; a: ; store i8 0, ptr %p ; br label %b ; b: ; ret void }", "f60704 7503 c60700 c3"},
		{"an unused shift leaves rcx alone", "i64 @f(i64 %a, i64 %n) { %x = shl i64 %a, %n ; %y = add i64 %x, 1 ; ret i64 %a }", "488bc7 c3"},
		{"a tail call is a jump", "void @f() { tail call void @f() ; ret void }", "e900000000"},
		{"unless those are disabled", `void @f() "disable-tail-calls"="true" { tail call void @f() ; ret void }`, "50 e800000000 415b c3"},
		{"a leaf uses the red zone", "void @f() { %p = alloca i8 ; store volatile i8 0, ptr %p ; ret void }", "c64424f800 c3"},
		{"unless there is none", "void @f() noredzone { %p = alloca i8 ; store volatile i8 0, ptr %p ; ret void }", "50 c6042400 415b c3"},
		{"a copy without SSE", "void @f(ptr %p, ptr %q) noimplicitfloat { call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 16, i1 false) ; ret void }", "488b0e 488b4608 48890f 48894708 c3"},
		{"a fill without SSE", "void @f(ptr %p) noimplicitfloat { call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false) ; ret void }", "48c70700000000 48c7470800000000 c3"},
		{"an empty loop", "void @f() { br label %a ; a: ; br label %a }", "ebfe"},
		{"no function is empty", "void @f() { unreachable }", "0f0b"},
	} {
		f := parse(t, []byte("define "+strings.ReplaceAll(c.src, ";", "\n"))).Funcs()[0]
		if got := fmt.Sprintf("%x", compile(t, new(amd64.Generator), f).Bytes); got != strings.ReplaceAll(c.want, " ", "") {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestNoJumpTables(t *testing.T) {
	const cases = 12
	var arms, blocks strings.Builder
	for i := range cases {
		fmt.Fprintf(&arms, "i32 %d, label %%c%[1]d\n", i)
		fmt.Fprintf(&blocks, "c%d: ret i32 %d\n", i, i*i)
	}
	driver := tempFile(t, "main.c", []byte(`#include <stdio.h>
int f(int);
int main(void) { for (int i = -1; i < 13; i++) printf("%d ", f(i)); }`))
	for _, forbidden := range []bool{false, true} {
		const format = `define i32 @f(i32 %%x) "no-jump-tables"="%t" { switch i32 %%x, label %%other [%s] %s other: ret i32 -1 }`
		written := object(t, parse(t, fmt.Appendf(nil, format, forbidden, &arms, &blocks)), 1)
		file, err := elf.NewFile(bytes.NewReader(written))
		if err != nil {
			t.Fatal(err)
		}
		if size := file.Section(".rodata").Size; (size == 0) != forbidden {
			t.Errorf("with no-jump-tables=%t, the tables take %d bytes", forbidden, size)
		}
		expectOutput(t, "it", "-1 0 1 4 9 16 25 36 49 64 81 100 121 -1 ", run(t, "gcc", written, driver))
	}
}

func TestUnsupported(t *testing.T) {
	var g amd64.Generator
	for _, c := range []struct{ src, reason string }{
		{"target triple = \"aarch64-linux-gnu\"\ndefine void @f() { ret void }", "target aarch64"},
		{"target triple = \"x86_64-pc-windows-msvc\"\ndefine void @f() { ret void }", "target windows"},
		{"define void @f() { call void asm \"nop\", \"\"()\nret void }", "inline assembly"},
		{"define half @f(half %x) { ret half %x }", "type half"},
		{"define void @f(<vscale x 4 x i32> %x) { ret void }", "scalable vector"},
		{"define ghccc void @f() { ret void }", "calling convention ghccc"},
		{"declare i64 @llvm.readcyclecounter()\ndefine void @f() { call i64 @llvm.readcyclecounter()\nret void }", "intrinsic llvm.readcyclecounter"},
		{"declare void @rt.check.nil(ptr)\ndefine void @f(ptr %p) { call void @rt.check.nil(ptr %p)\nret void }", "runtime operation that was not lowered"},
		{"define void @f() { %p = alloca [4294967296 x i8]\nret void }", "stack frame over 1 GiB"},
	} {
		m := parse(t, []byte(c.src))
		var out bytes.Buffer
		_, fromCompile := g.Compile(m.Funcs()[0].Clone())
		for _, err := range []error{fromCompile, amd64.WriteObject(&out, m, 1)} {
			if e, ok := errors.AsType[*amd64.UnsupportedError](err); !ok || e.Reason != c.reason || out.Len() > 0 {
				t.Errorf("got %v and %d bytes, want the reason %q", err, out.Len(), c.reason)
			}
		}
	}
	err := amd64.WriteObject(new(bytes.Buffer), parse(t, []byte("@x = global i32 ptrtoint (ptr @x to i32)")), 1)
	if err == nil || !strings.HasPrefix(err.Error(), "@x: unsupported") {
		t.Errorf("got %v, want an error that names @x", err)
	}
}

func testModules(t *testing.T) (modules []*ir.Module) {
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		modules = append(modules, parse(t, readFile(t, path)))
	}
	var s suite
	for seed := range 20 {
		s.add("i64", "i64", pressureLoop(rand.New(rand.NewPCG(uint64(seed), 1)), 30))
	}
	return append(modules, parse(t, []byte(pressureCallees+s.text.String())))
}

func functionsIn(tb testing.TB, object []byte) map[string][]byte {
	tb.Helper()
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		tb.Fatal(err)
	}
	symbols, err := file.Symbols()
	if err != nil {
		tb.Fatal(err)
	}
	code := map[string][]byte{}
	for _, sym := range symbols {
		if elf.ST_TYPE(sym.Info) == elf.STT_FUNC && sym.Section != elf.SHN_UNDEF {
			code[sym.Name] = make([]byte, sym.Size)
			if _, err := file.Sections[sym.Section].ReadAt(code[sym.Name], int64(sym.Value)); err != nil && sym.Size > 0 {
				tb.Fatal(err)
			}
		}
	}
	return code
}

func TestObjectHoldsTheMeasuredCode(t *testing.T) {
	var g amd64.Generator
	for _, m := range testModules(t) {
		written := object(t, m, 1)
		if !bytes.Equal(written, object(t, m, 8)) {
			t.Error("the object depends on the number of jobs")
		}
		code := functionsIn(t, written)
		for _, f := range m.Funcs() {
			if !bytes.Equal(code[f.Name()], compile(t, &g, f).Bytes) {
				t.Errorf("@%s differs in the object", f.Name())
			}
		}
	}
}

// renumber gives every instruction a new Value, and reverses the edges into each block.
func renumber(f *ir.Func) {
	for b := range f.Blocks() {
		for v := range f.InstsBackward(b) {
			clone := f.CloneInst(v)
			f.InsertAfter(clone, v)
			f.Replace(v, clone)
		}
		n := len(f.Preds(b))
		order := make([]uint32, n)
		for i := range order {
			order[i] = uint32(n - 1 - i)
		}
		f.ReorderPreds(b, order)
		for phi := range f.Phis(b) {
			for i := range n / 2 {
				f.SwapArgs(phi, i, n-1-i)
			}
		}
	}
}

// Sizes are stored by hash, so equal hashes must mean equal code.
func TestCodeFollowsFromTheHash(t *testing.T) {
	var reused amd64.Generator
	var hasher ir.Hasher
	for _, m := range testModules(t) {
		for _, f := range m.Funcs() {
			other := f.Clone()
			if renumber(other); hasher.Hash(f) != hasher.Hash(other) {
				t.Fatalf("@%s: renumbering changed the hash", f.Name())
			}
			if !bytes.Equal(compile(t, new(amd64.Generator), f).Bytes, compile(t, &reused, other).Bytes) {
				t.Errorf("@%s: renumbering changed the code", f.Name())
			}
		}
	}
}

// longLives returns a function that defines n values, runs twice through n
// diamonds, and uses each value in one of them. Exact liveness would cost n².
func longLives(n int) []byte {
	var b bytes.Buffer
	b.WriteString("define i64 @lives(i64 %x) {\nentry:\n")
	for i := range n {
		fmt.Fprintf(&b, "%%v%d = mul i64 %%x, %d\n", i, 2*i+7)
	}
	fmt.Fprintf(&b, "br label %%j0\nj0:\n%%s0 = phi i64 [0, %%entry], [%%s%d, %%j%[1]d]\n%%first = phi i1 [true, %%entry], [false, %%j%[1]d]\n", n)
	for i := range n {
		fmt.Fprintf(&b, "%%k%d = trunc i64 %%s%[1]d to i1\nbr i1 %%k%[1]d, label %%t%[1]d, label %%j%d\nt%[1]d:\n%%u%[1]d = mul i64 %%s%[1]d, 3\nbr label %%j%[2]d\n", i, i+1)
		fmt.Fprintf(&b, "j%[2]d:\n%%p%[1]d = phi i64 [%%u%[1]d, %%t%[1]d], [%%s%[1]d, %%j%[1]d]\n%%s%[2]d = add i64 %%p%[1]d, %%v%[1]d\n", i, i+1)
	}
	fmt.Fprintf(&b, "br i1 %%first, label %%j0, label %%end\nend:\nret i64 %%s%d\n}\n", n)
	return b.Bytes()
}

func TestLongLives(t *testing.T) {
	const n, x = 3000, 5
	want := uint64(0)
	for i := range uint64(2 * n) {
		if want%2 == 1 {
			want *= 3
		}
		want += x * (2*(i%n) + 7)
	}
	m := parse(t, longLives(n))
	if code := compile(t, new(amd64.Generator), m.Funcs()[0]); code.Spills < n-16 || code.FrameBytes < 8*(n-16) {
		t.Errorf("%d values live at once, but %d spills in %d bytes", n, code.Spills, code.FrameBytes)
	}
	driver := tempFile(t, "main.c", fmt.Appendf(nil, "#include <stdio.h>\nlong lives(long);\nint main(void) { printf(\"%%lu\", lives(%d)); }", x))
	expectOutput(t, "it", fmt.Sprint(want), run(t, "gcc", object(t, m, 1), driver))
}

func TestReferenceCorpusHasSizes(t *testing.T) {
	var g amd64.Generator
	for _, path := range testenv.ReferenceCorpus(t) {
		for _, f := range parse(t, readFile(t, path)).Funcs() {
			if len(compile(t, &g, f).Bytes) == 0 {
				t.Errorf("@%s has no code", f.Name())
			}
		}
	}
}
