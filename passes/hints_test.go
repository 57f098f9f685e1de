package passes_test

import (
	"bytes"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/passes"
)

// hintedLoop is called with a short trip count, so only its hint keeps it from being unrolled.
const hintedLoop = `
declare void @use(i32)

define internal void @each(i32 %n) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i), !dbg !5
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !7
exit:
  ret void
}

define void @caller() !dbg !4 {
  call void @each(i32 4), !dbg !6
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "each", file: !1, type: !11, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "caller", file: !1, type: !11, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILocation(line: 2, scope: !4)
!7 = distinct !{!7, !5, !8, !9}
!8 = !{!"llvm.loop.unroll.disable"}
!9 = !{!"llvm.loop.distribute.followup_all", !10}
!10 = distinct !{!10, !5}
!11 = !DISubroutineType(types: !{})
`

func TestAnInlinedLoopWithSourceLocationsKeepsItsHints(t *testing.T) {
	text, err := runModule(t, passes.Builtin(), []byte(hintedLoop), "O3", 1)
	if err != nil {
		t.Fatal(err)
	}
	for want, times := range map[string]int{"@each": 0, "call void @use": 1, "!llvm.loop !19\n": 1, "!19 = distinct !{!19, !8}\n": 1} {
		if got := bytes.Count(text, []byte(want)); got != times {
			t.Fatalf("got %q %d times, want %d, in\n%s", want, got, times, text)
		}
	}
	parseModule(t, text)

	t.Run("LLVM heeds them", func(t *testing.T) {
		unrolled := testenv.Run(t, text, testenv.LLVM(t, "opt"), "-S", "-passes=default<O2>")
		// LLVM does not fail on bad debug information, but strips it.
		if bytes.Count(unrolled, []byte("call void @use")) != 1 || !bytes.Contains(unrolled, []byte("!DILocation")) {
			t.Errorf("got\n%s", unrolled)
		}
	})
}
