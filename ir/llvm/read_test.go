package llvm

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
)

// samples are written exactly as the printer writes them.
func samples(tb testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.ll")
	if err != nil || len(paths) == 0 {
		tb.Fatal("no samples", err)
	}
	return paths
}

func TestSamplesPrintAsTheyAreWritten(t *testing.T) {
	for _, path := range samples(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			src := readFile(t, path)
			requireSameText(t, mustPrint(t, mustParse(t, path, src)), src)
		})
	}
}

func TestSamplesAreValidToLLVM(t *testing.T) {
	for _, path := range samples(t) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkRoundTrip(t, path) })
	}
}

func TestLayoutDoesNotMatter(t *testing.T) {
	replace := func(pattern, with string) func(string) string {
		return func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, with) }
	}
	layouts := map[string]func(string) string{
		"CRLF":           replace(`\n`, "\r\n"),
		"BOM":            func(s string) string { return "\uFEFF" + s },
		"tabs":           replace(`(?m)^ +`, "\t"),
		"no indentation": replace(`(?m)^ +`, ""),
		"all indented":   replace(`(?m)^`, "   "),
		"one line":       replace(`\n`, " "),
		"broken lines":   replace(`, (align|!dbg|label|!note)`, "\n, $1"),
		"line comments":  replace(`\n`, " ; } \" %x, !dbg !5\n"),
		"block comments": replace(`\n`, " /* }\n%y = ret */\n"),
	}
	for _, path := range samples(t) {
		src := readFile(t, path)
		for name, change := range layouts {
			if strings.Contains(path, "debug_calls") && name == "broken lines" {
				continue // the text of a record is kept as it is
			}
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				requireSameText(t, mustPrint(t, mustParse(t, path, []byte(change(string(src))))), src)
			})
		}
	}
}

// inVoid returns a module, as it is printed, with these instructions and the nodes !0 and !1.
func inVoid(insts ...string) string {
	return "define void @f(ptr %p) {\n  " + strings.Join(insts, "\n  ") + "\n  ret void\n}\n\n!0 = !{}\n!1 = !{!0}"
}

func TestMoreDistinctLinesThanAreRemembered(t *testing.T) {
	var lines []string
	for i := range maxTemplates + 100 {
		line := fmt.Sprintf("store i32 %d, ptr %%p, !tbaa !%d", i, i%2)
		lines = append(lines, line, line)
	}
	src := []byte(inVoid(lines...))
	requireSameText(t, bytes.TrimSpace(mustPrint(t, mustParse(t, "t.ll", src))), src)
}

func TestOtherSpellings(t *testing.T) {
	for _, test := range []struct{ name, src, want string }{
		{"typed pointers", "%n = type { %n* }\n@g = global void (i8*, %n**)* null\n@h = global i8 addrspace(1)* null",
			"%n = type { ptr }\n@g = global ptr null\n@h = global ptr addrspace(1) null"},
		{"dropped expressions", "@g = global i64 select (i1 icmp eq (ptr @g, ptr null), i64 mul nuw (i64 2, i64 3), i64 zext (i8 1 to i64))", ""},
		{"old inrange", "@g = global ptr getelementptr inbounds ({ [2 x i8] }, ptr @g, i32 0, inrange i32 0, i32 1)", ""},
		{"abbreviated type", "%t = type i32\n@g = global %t 1", "@g = global i32 1"},
		{"unsigned literals", "@g = global i8 255\n@h = global i64 18446744073709551615\n@i = global i16 u0x8000",
			"@g = global i8 -1\n@h = global i64 -1\n@i = global i16 -32768"},
		{"short floats", "@g = global half 1.0\n@h = global double -2.5e+1", "@g = global half 0xH3C00\n@h = global double -2.500000e+01"},
		{"needless quotes", `@"plain" = global i8 0`, "@plain = global i8 0"},
		{"summary", "@g = global i8 0\n^0 = module: (path: \"a.o\", hash: (0, 0, 0, 0, 0))\n^1 = blockcount: 0", "@g = global i8 0"},
		{"implicit and sparse numbers", "define i8 @f(i8) {\n add i8 %0, 1\n %4000000000 = add i8 %2, 1\n ret i8 %4000000000\n}",
			"define i8 @f(i8 %0) {\n  %2 = add i8 %0, 1\n  %3 = add i8 %2, 1\n  ret i8 %3\n}"},
		{"renumbered label", "@g = global ptr blockaddress(@f, %7)\ndefine void @f() {\n br label %7\n7:\n ret void\n}",
			"@g = global ptr blockaddress(@f, %1)\n\ndefine void @f() {\n  br label %1\n\n1:\n  ret void\n}"},
		{"undeclared intrinsic", "define void @f() {\n  call void @llvm.trap()\n  unreachable\n}",
			"define void @f() {\n  call void @llvm.trap()\n  unreachable\n}\n\ndeclare void @llvm.trap()"},
		{"a value named as a type", "%t = type {}\n\ndefine void @f(ptr %t) {\n  store %t undef, ptr %t\n  store %t undef, ptr %t\n  ret void\n}", ""},
		{"a known line that goes on", "define void @f(ptr %p) {\n store i8 0, ptr %p\n store i8 0, ptr %p\n , align 4\n ret void\n}",
			"define void @f(ptr %p) {\n  store i8 0, ptr %p\n  store i8 0, ptr %p, align 4\n  ret void\n}"},
		{"known lines with other tags", inVoid("store i8 0, ptr %p, !tbaa !0", "store i8 0, ptr %p, !tbaa !1", "store i8 0, ptr %p"), ""},
		{"a tag among several attachments", inVoid("store i8 0, ptr %p, !a !0, !tbaa !0", "store i8 0, ptr %p, !a !0, !tbaa !1"), ""},
		{"a tag in a comment", inVoid("store i8 0, ptr %p, !a !0 ; !tbaa !0", "store i8 0, ptr %p, !a !0 ; !tbaa !1"),
			inVoid("store i8 0, ptr %p, !a !0", "store i8 0, ptr %p, !a !0")},
		{"a location in a string", inVoid(`call void asm ", !dbg !0", ""(), !dbg !0`, `call void asm ", !dbg !1", ""(), !dbg !0`), ""},
		{"braces far apart", "define void @f() {\n" + strings.Repeat(" ", 40<<10) + "; }\n call void asm \"}\", \"\"() /* { */\n ret void\n}",
			"define void @f() {\n  call void asm \"}\", \"\"()\n  ret void\n}"},
		{"indirect calls alike", "define void @f(ptr %p, ptr %q) {\n  call void %p(ptr %q)\n  call void %q(ptr %p)\n  ret void\n}", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.want == "" {
				test.want = test.src
			}
			requireSameText(t, bytes.TrimSpace(mustPrint(t, mustParse(t, "t.ll", []byte(test.src)))), []byte(test.want))
		})
	}
}

// LLVM prints none of these, so the test is that it reads each as it reads what is printed here.
func TestLooseSpellingsReadAsInLLVM(t *testing.T) {
	as, dis := testenv.LLVM(t, "llvm-as"), testenv.LLVM(t, "llvm-dis")
	canonical := func(t *testing.T, src []byte) []byte { return testenv.Run(t, testenv.Run(t, src, as), dis) }
	for name, src := range map[string]string{
		"alignment first":      `define void @f() align 8 nounwind "a"="b" prefix <{i64}><{i64 1}> { ret void }`,
		"alignment between":    `declare void @f() cold align(32) #0 section "s" partition "p" gc "shadow-stack" attributes #0 = { nounwind }`,
		"several alignments":   `declare void @f() align 16 cold align 8 section "s" align 4`,
		"empty global names":   `@"" = global i8 1 @4 = global ptr @5 @"" = global ptr @6 define void @""() { ret void }`,
		"numbers across kinds": `declare void @""() @"" = global ptr @0 @"" = alias i8, ptr @1`,
		"empty local names":    "define i8 @f(i8 %\"\") {\n\"\":\n%\"\" = add i8 %0, 1\n%\"\" = add i8 %2, 1\n%\"\" = call void @g()\nret i8 %3\n}\ndeclare void @g()",
		"empty type name":      `%"" = type { i8 } @g = global %"" { i8 1 }`,
		"empty comdat name":    `$"" = comdat any @g = global i8 0, comdat($"")`,
		"lengths":              `@a = global [2x [10x <vscale x 2x i8>*]] zeroinitializer @v = global <2x i8> <i8-1,i8 2>`,
		"integer types":        `@a = global i1true @b = global i24zeroinitializer @c = global i8u0x10`,
		"floats":               `@a = global [2 x double] [double-1.5e+1,double 2.]@b = global double 1.e2declare void @f() @c = global half 0xH3C00module asm "nop"`,
		"numbers and words":    "define cc10i32 @f(i8, ptr) #0cold {\n%3 = zext i8 %0to i32\n%4 = zext i8 %0to i32\n%5 = sext i8 -1to i32\nstore i8 0, ptr %1, align 1, !a !0ret i32%4\n}\n!0 = !{}attributes #0 = { nounwind }",
		"labels":               `define void @f() { br label %"2x" 2x: br label %-1 -1: br label %i8x i8x: br label %$1a $1a: br label %a.b a.b: ret void }`,
	} {
		t.Run(name, func(t *testing.T) {
			requireSameText(t, canonical(t, mustPrint(t, mustParse(t, "t.ll", []byte(src)))), canonical(t, []byte(src)))
		})
	}
}

func TestDebugRecordsFollowEdits(t *testing.T) {
	f := mustParse(t, "t.ll", readFile(t, "testdata/debug_records.ll")).Funcs()[0]
	insts := slices.Collect(f.Insts(f.Entry()))
	slot, b, c := insts[0], insts[1], insts[2]
	if f.NumInsts() != 4 || f.IsUsed(slot) || !f.HasOneUse(b) {
		t.Fatal("records count as instructions or as uses")
	}
	f.Erase(slot)
	f.Replace(c, b)
	f.Replace(b, f.Param(0))
	f.ReplaceTerminator(f.Entry(), ir.OpRet, f.Param(0))
	requireSameText(t, []byte(FuncString(f)), []byte(`define i32 @f(i32 %a) !dbg !3 {
    #dbg_declare(ptr poison, !4, !DIExpression(), !5)
    #dbg_value(i32 %a, !4, !DIExpression(), !5)
    #dbg_value(!DIArgList(i32 %a, i32 %a), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !5)
    #dbg_label(!7, !5)
    #dbg_value(i32 0, !4, !DIExpression(), !6)
  ret i32 %a, !dbg !6
}
`))
}

// FuzzParse checks that any input is refused with an Error, or else prints as
// something that reads again.
func FuzzParse(f *testing.F) {
	for _, path := range samples(f) {
		f.Add(readFile(f, path))
	}
	for _, test := range badInputs {
		if len(test.src) < 1000 {
			f.Add([]byte(test.src))
		}
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		m, err := Parse("fuzz.ll", src, 1)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "fuzz.ll:") {
				t.Fatalf("the error names no place: %v", err)
			}
			return
		}
		var hasher ir.Hasher
		for _, body := range m.Funcs() {
			hasher.Hash(body)
		}
		printed := mustPrint(t, m)
		requireSameText(t, mustPrint(t, mustParse(t, "printed.ll", printed)), printed)
	})
}
