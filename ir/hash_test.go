package ir_test

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

func parse(t *testing.T, src string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(src), 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

const hashed = `target datalayout = "e-i64:64"
%pair = type { i32, i64 }
@.str = private constant [2 x i8] c"ab"
@.twin = private constant [2 x i8] c"ab"
@ring = constant { ptr, ptr } { ptr @.inner, ptr @ring }
@.inner = private constant { ptr, i8 } { ptr @ring, i8 5 }
@counter = global i32 7
@unused = constant i32 8
declare void @callee(ptr, ptr, ptr, ptr) #1
define i32 @f(ptr %p, i1 %c) {
entry:
  %field = getelementptr %pair, ptr %p, i64 0, i32 1
  %x = load i32, ptr %field, align 4, !tbaa !1, !alias.scope !11
  store i32 0, ptr %p, !noalias !12
  br i1 %c, label %then, label %join
then:
  call void @callee(ptr @.str, ptr @.str, ptr @ring, ptr @counter)
  %y = add nsw i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %y, %then ]
  ret i32 %r
}
attributes #1 = { nounwind cold }
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3}
!3 = !{!"root"}
!4 = !DILocation(line: 1, scope: !3)
!11 = !{!21}
!12 = !{!22}
!21 = distinct !{!21, !30}
!22 = distinct !{!22, !30}
!30 = distinct !{!30}
`

func TestHash(t *testing.T) {
	hash := func(src string) ir.Hash { return new(ir.Hasher).Hash(parse(t, src).Funcs()[0]) }
	for _, test := range []struct {
		old, new string
		matters  bool
	}{
		{"%field", "%other", false},
		{"then", "yes", false},
		{"@f(", "@renamed(", false},
		{"%pair", "%pair.12", false},
		{"@.str", "@.str.44", false},
		{"#1", "#9", false},
		{"!3", "!77", false},
		{"nounwind cold", "cold nounwind", false},
		{"[ %x, %entry ], [ %y, %then ]", "[ %y, %then ], [ %x, %entry ]", false},
		{"ret i32 %r", "ret i32 %r, !dbg !4", false},
		{"i32 7", "i32 6", false},
		{"i32 8", "i32 6", false},
		{"%pair = type", "@first = global i8 0\n%pair = type", false},

		{"e-i64:64", "e-i64:32", true},
		{"{ i32, i64 }", "{ i64, i64 }", true},
		{`c"ab"`, `c"ac"`, true},
		{"ptr @.str, ptr @ring", "ptr @.twin, ptr @ring", true},
		{"i8 5", "i8 6", true},
		{"@counter", "@total", true},
		{"@callee", "@another", true},
		{"nounwind cold", "cold", true},
		{"ptr %p, i1", "ptr noalias %p, i1", true},
		{"add nsw", "add", true},
		{"%x, 1", "%x, 2", true},
		{"align 4", "align 2", true},
		{"load i32", "load volatile i32", true},
		{`"int"`, `"long"`, true},
		{"!12 = !{!22}", "!12 = !{!21}", true},
		{"label %then, label %join", "label %join, label %then", true},
		{"[ %y, %then ]", "[ %x, %then ]", true},
	} {
		if !strings.Contains(hashed, test.old) {
			t.Fatalf("%q is not in the module", test.old)
		}
		if changed := hash(strings.ReplaceAll(hashed, test.old, test.new)) != hash(hashed); changed != test.matters {
			t.Errorf("%q to %q: the hash changed: %v", test.old, test.new, changed)
		}
	}
}

// Stored runs are compared by hash, so it must not drift from one release to the next.
func TestHashIsStable(t *testing.T) {
	if got, want := new(ir.Hasher).Hash(parse(t, hashed).Funcs()[0]).String(), "1b83060179feb78c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
