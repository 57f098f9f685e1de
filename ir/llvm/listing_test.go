package llvm_test

import (
	"testing"

	"github.com/optbench/optbench/ir/llvm"
)

func TestListingsLeaveOutNamesAndNumbers(t *testing.T) {
	const want = `define i32 @(i1 %0) nounwind {
1:
  br i1 %0, label %2, label %4

2:
  %3 = load i32, ptr @c"abcd", align 4, !range !{i32 0, i32 9}
  br label %4

4:
  %5 = phi i32 [ 0, %1 ], [ %3, %2 ]
  call void @g() cold
  ret i32 %5
}
`
	for _, src := range []string{`@.str = private constant [4 x i8] c"abcd"
declare void @g()
define i32 @f(i1 %c) #0 {
entry:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr @.str, align 4, !range !0
  br label %join
join:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  call void @g() #1
  ret i32 %r
}
attributes #0 = { nounwind "target-cpu"="x86-64" }
attributes #1 = { cold }
!0 = !{i32 0, i32 9}`, `@.str.7 = private constant [4 x i8] c"abcd"
declare void @g()
define i32 @other(i1 %0) nounwind {
  br i1 %0, label %2, label %x
2:
  %3 = load i32, ptr @.str.7, align 4, !range !5
  br label %x
x:
  %4 = phi i32 [ 0, %1 ], [ %3, %2 ]
  call void @g() #9
  ret i32 %4
}
attributes #9 = { cold }
!5 = !{i32 0, i32 9}`} {
		m, err := llvm.Parse("test.ll", []byte(src), 1)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(new(llvm.Lister).Append(nil, m.Funcs()[0])); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
