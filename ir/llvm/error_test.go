package llvm

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func inBody(body string) string {
	return "define i32 @f(i32 %a, i1 %c, ptr %p) {\n" + body + "\n}\ndeclare i32 @g(i32)\n"
}

func chainOfTypes(n int) string {
	var src strings.Builder
	for i := range n {
		fmt.Fprintf(&src, "%%t%d = type { %%t%d }\n", i, i+1)
	}
	return fmt.Sprintf("%s%%t%d = type {}", &src, n)
}

var badInputs = []struct{ src, place, cause string }{
	{"hello", "1:1", "expected a definition"},
	{"BC\xC0\xDE", "1:1", "bitcode"},
	{";\x00 \x00", "1:1", "UTF-16 that has no byte order mark"},
	{"\x00;\x00 ", "1:1", "UTF-16 that has no byte order mark"},
	{"@g = global i8 0 ?", "1:18", "unexpected character '?'"},
	{"@g = global i8 0\n@g = global i8 1", "2:1", "defined twice"},
	{"@g = global", "1:12", "expected a type, but the file ends"},
	{"@g = global %t zeroinitializer", "1:13", "type %t is not defined"},
	{"@g = global ptr @h", "1:17", "@h is not defined"},
	{`@"" = global ptr @""`, "1:18", `@"" is not defined`},
	{"@g = global float 1.1", "1:19", "not exactly a float"},
	{"@g = global double 1", "1:20", "cannot have type double"},
	{"@g = global [2 x i8] [i8 1]", "1:22", "there are 1 elements, but [2 x i8] has 2"},
	{"@g = global { i8 } { i16 1 }", "1:22", "must have type i8"},
	{`@g = global [2 x i8] c"abc"`, "1:22", "has type [3 x i8], not [2 x i8]"},
	{"@\"é\" = global [1 x i8] c\"a\n@h = global i8 0", "1:25", "not closed"},
	{"@g = global i8 0, align 3", "1:25", "power of two"},
	{"@g = global i8 0, comdat", "1:19", "comdat $g is not defined"},
	{"@g = global i0 0", "1:13", "from 1 to 8388608 bits"},
	{"@g = global i99999999999999999999 0", "1:13", "from 1 to 8388608 bits"},
	{"@g = external global " + strings.Repeat("[1 x ", 9999) + "i8" + strings.Repeat("]", 9999), "1:2522", "nested more than 500"},
	{"!0 = " + strings.Repeat("!{", 9999) + strings.Repeat("}", 9999), "1:1006", "nested more than 500"},
	{"%t = type { %u }\n%u = type { [1 x %t] }", "1:1", "contains itself"},
	{chainOfTypes(9999), "1:1", "nested more than 500"},
	{`target datalayout = "e-i64:7"`, "1:21", `malformed part "i64:7"`},
	{"!0 = !{!1}", "1:8", "!1 is not defined"},
	{"!0 = !DILocation(scope: !9)", "1:25", "!9 is not defined"},
	{"declare void @f() memory(#)", "1:26", "expected a name after '#'"},
	{"@g = global ptr getelementptr inrange(?) (i8, ptr @g)", "1:39", "unexpected character"},
	{"/* open", "1:1", "never closed"},
	{"declare void @f() nounwnd", "1:19", "unknown attribute or clause 'nounwnd'"},
	{"define void @f() {\n  ret void\n", "1:18", "never closed"},
	{"define void @f() {\n  ret void\n}\n  %x = add i8 1, 1", "4:3", "outside a function"},
	{"@g = global ptr blockaddress(@f, %b)\ndefine void @f() {\n  ret void\n}", "1:34", "no such block"},

	{inBody("  %x = ad i32 %a, 1"), "2:8", `unknown instruction 'ad'; did you mean "add"?`},
	{inBody("  %x = add i32 %a 1"), "2:19", "expected ',', found '1'"},
	{inBody("  %x = add i32 %a,\n  ret i32 %x"), "2:19", "expected a value"},
	{inBody("  ret i32 %nothing"), "2:11", "%nothing is not defined"},
	{inBody(`  %"" = add i32 %a, 1 ret i32 %""`), "2:31", `%"" is not defined`},
	{inBody("  br label %nowhere"), "2:12", "%nowhere is not defined"},
	{inBody("  br label %a"), "2:12", "a value, not a label"},
	{inBody("  %x = add i64 %a, 1\n  ret i32 0"), "2:16", "%a has type i32, but is used as i64"},
	{inBody("  %x = add i32 %a, 1\n  %y = add i32 %p, 1\n  ret i32 0"), "3:16", "%p has type ptr, but is used as i32"},
	{inBody("  %x = add i64 %y, 1\n  %y = add i32 %a, 1\n  ret i32 0"), "2:16", "%y has type i32, but is used as i64"},
	{inBody("  %a = add i32 1, 1\n  ret i32 0"), "2:3", "%a is defined twice"},
	{inBody("  %5 = add i32 1, 1\n  %3 = add i32 1, 1\n  ret i32 0"), "3:3", "expected %6"},
	{inBody("  %x = store i32 1, ptr %p\n  ret i32 0"), "2:3", "cannot have a name"},
	{inBody("  %x = add i32 1, 1"), "3:1", "does not end in a terminator"},
	{inBody("  %x = extractvalue { i8 } undef, 1"), "2:35", "no part at this index"},
	{inBody("  ret i32 0, !tbaa !4"), "2:20", "!4 is not defined"},

	{inBody("  ret i1 %c"), "2:3", "must return i32"},
	{inBody("  %x = fadd i32 %a, %a\n  ret i32 0"), "2:3", "needs floats"},
	{inBody("  %x = zext i32 %a to i8\n  ret i32 0"), "2:3", "cannot convert"},
	{inBody("  %x = load i32, i32 %a\n  ret i32 0"), "2:3", "needs a pointer"},
	{inBody("  %x = getelementptr { i8 }, ptr %p, i32 0, i32 %a\n  ret i32 0"), "2:3", "constant i32"},
	{inBody("  %x = call i32 (i32) @g(i1 %c)\n  ret i32 0"), "2:3", "does not match its type"},
	{inBody("  call void @llvm.memcpy.p0.p0.i64(ptr %p)\n  ret i32 0"), "2:3", "llvm.memcpy has the wrong type"},
	{inBody("  call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 %a, i32 4, i1 false)\n  ret i32 0"), "2:3", "older than LLVM 7"},
	{inBody("  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %p, i8* %p, i32 %a, i32 4, i1 false)\n  ret i32 0"), "2:3", "older than LLVM 7"},
	{inBody("  call void @llvm.memmove.p0i8.p0i8.i32(i8* %p, i8* %p, i32 %a, i32 4, i1 true)\n  ret i32 0"), "2:3", "older than LLVM 7"},
	{inBody("  call void @llvm.lifetime.end.p0(ptr %p)\n  ret i32 0"), "2:3", "must point at an alloca"},
	{inBody("  %x = add i32 %x, 1\n  ret i32 0"), "2:3", "(%x) does not dominate"},
	{inBody("  br i1 %c, label %t, label %j\nt:\n  %x = add i32 1, 1\n  br label %j\nj:\n  ret i32 %x"), "7:3", "(%x) does not dominate"},
	{inBody("e:\n  br label %e"), "3:3", "entry block"},
	{inBody("  br i32 %a, label %t, label %t\nt:\n  ret i32 0"), "2:3", "i1 condition"},
	{inBody("  switch i32 %a, label %t [ i32 1, label %t  i32 1, label %t ]\nt:\n  ret i32 0"), "2:3", "same case twice"},
	{inBody("e:\n  br i1 %c, label %j, label %j\nj:\n  %x = phi i32 [ 1, %e ]\n  ret i32 %x"), "5:3", "1 entries, but 2 edges"},
	{inBody("e:\n  br i1 %c, label %j, label %j\nj:\n  %x = phi i32 [ 1, %e ], [ 2, %e ]\n  ret i32 %x"), "5:3", "different values"},
	{inBody("e:\n  br label %j\nj:\n  %x = phi i32 [ 1, %j ]\n  ret i32 %x"), "5:3", "no edge"},
	{inBody("e:\n  br label %j\nj:\n  fence acquire\n  %x = phi i32 [ 1, %e ]\n  ret i32 %x"), "6:3", "only phis may stand before"},
	{inBody("  %x = invoke i32 @g(i32 1) to label %t unwind label %t\nt:\n  ret i32 0"), "2:3", "must lead to a landingpad"},
	{
		"define i32 @f() personality ptr @f {\n  %x = invoke i32 @f() to label %t unwind label %u\nt:\n  ret i32 %x\n" +
			"u:\n  %e = landingpad i8 cleanup\n  ret i32 %x\n}", "7:3", "(%x) does not dominate",
	},
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for _, test := range badInputs {
		_, err := Parse("bad.ll", []byte(test.src), 1)
		fault, ok := errors.AsType[*Error](err)
		if !ok {
			t.Errorf("%.80q: got %v, want an Error", test.src, err)
		} else if !strings.HasPrefix(err.Error(), "bad.ll:"+test.place+": ") || !strings.Contains(fault.Cause, test.cause) {
			t.Errorf("%.80q:\ngot  %v\nwant %s and %q", test.src, err, test.place, test.cause)
		}
	}
}

func TestErrorShowsTheLine(t *testing.T) {
	_, err := Parse("bad.ll", []byte("define void @f() {\r\n\tret i8 %x ; \x1b[2J\r\n}\r\n"), 1)
	want := "bad.ll:2:9: %x is not defined in @f\n ret i8 %x ; \uFFFD[2J\n        ^"
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestTheFirstFaultIsReportedForAnyJobs(t *testing.T) {
	var src strings.Builder
	for i := range 200 {
		fmt.Fprintf(&src, "define i8 @f%d() { ret i%d 0 }\n", i, 8+i/50)
	}
	for jobs := 1; jobs <= 8; jobs++ {
		if _, err := Parse("bad.ll", []byte(src.String()), jobs); err == nil || !strings.HasPrefix(err.Error(), "bad.ll:51:") {
			t.Errorf("with %d jobs: %v", jobs, err)
		}
	}
}
