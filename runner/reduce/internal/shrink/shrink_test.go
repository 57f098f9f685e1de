package shrink

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

func TestRunsLeavesOnlyWhatIsNeeded(t *testing.T) {
	const n = 1000
	var items []int
	for i := range n {
		items = append(items, i)
	}
	needed, trials := []int{0, 333, 334, 999}, 0
	Runs(t.Context(), n, func(lo, hi int) int {
		if trials++; !slices.ContainsFunc(items[lo:hi], func(i int) bool { return slices.Contains(needed, i) }) {
			items = slices.Delete(items, lo, hi)
		}
		return len(items)
	})
	if !slices.Equal(items, needed) || trials > n/10 {
		t.Errorf("%d trials left %v", trials, items)
	}
}

func TestPruneFollowsEveryKindOfName(t *testing.T) {
	const module = `%used = type { %"inner one" }
%"inner one" = type { i32 }
-%unused = type { i8 }
$f = comdat any
-$g = comdat any
@"a b" = global ptr @text
@text = constant [7 x i8] c"@unused"
-@unused = global %unused zeroinitializer
-declare void @never() #1
declare %used @callee(ptr) #0
define void @f() comdat {
  %r = call %used @callee(ptr @"a b"), !tag !1
  ret void
}
attributes #0 = { nounwind }
-attributes #1 = { cold }
!1 = !{!1, !12}
-!2 = !{!1}
!12 = !{!"!2"}
`
	got := prune(regexp.MustCompile(`(?m)^-`).ReplaceAll([]byte(module), nil))
	if want := regexp.MustCompile(`(?m)^-.*\n`).ReplaceAll([]byte(module), nil); !bytes.Equal(got, want) {
		t.Errorf("got\n%s", got)
	}
}

// What other front ends write must shrink too, and into IR that LLVM accepts.
func TestRealModulesShrink(t *testing.T) {
	assembler := testenv.LLVM(t, "llvm-as")
	for file, wanted := range map[string]string{"stb_sprintf.ll": ` = udiv `, "words.ll": ` = landingpad `} {
		text, err := os.ReadFile(testenv.ReferenceFile(t, file))
		if err != nil {
			t.Fatal(err)
		}
		small := Module(t.Context(), text, func(text []byte) bool { return bytes.Contains(text, []byte(wanted)) })
		if Instructions(small) > 5 || len(small) > 1000 || !bytes.Contains(small, []byte(wanted)) {
			t.Errorf("%s became\n%.3000s", file, small)
		}
		testenv.Run(t, small, assembler, "-o", os.DevNull)
	}
}
