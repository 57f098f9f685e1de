; passes: loop-peel

declare i1 @more(i32)

; fires: invariant-test
define i32 @checks(i1 %ok) {
entry:
  br label %top
top:
  %first = call i1 @more(i32 0)
  br i1 %ok, label %latch, label %failed
latch:
  br i1 %first, label %top, label %done
failed:
  ret i32 1
done:
  ret i32 0
}

; fires: invariant-phi
define i32 @first_is_special(i32 %x) {
entry:
  br label %top
top:
  %step = phi i32 [ 0, %entry ], [ %x, %top ]
  %again = call i1 @more(i32 %step)
  br i1 %again, label %top, label %done
done:
  ret i32 %step
}

; unchanged
define void @all_alike() {
entry:
  br label %top
top:
  %again = call i1 @more(i32 0)
  br i1 %again, label %top, label %done
done:
  ret void
}

; The copy of the latch closes no loop, so it promises nothing of one.
; fires: invariant-phi
define i32 @promises_progress(ptr %p) {
entry:
  br label %top
top:
  %flag = phi i32 [ 1, %entry ], [ 0, %top ]
  %again = load volatile i1, ptr %p
  br i1 %again, label %top, label %done, !llvm.loop !0
done:
  ret i32 %flag
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
