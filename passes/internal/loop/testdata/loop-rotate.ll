; passes: loop-rotate

declare void @use(i32)
declare i1 @together() convergent

; The two phis swap on each trip, and one is used after the loop.
; fires: rotate
define i32 @swaps(i32 %n) {
entry:
  br label %top
top:
  %a = phi i32 [ 0, %entry ], [ %b, %body ]
  %b = phi i32 [ 1, %entry ], [ %sum, %body ]
  %small = icmp ult i32 %a, %n
  br i1 %small, label %body, label %done
body:
  %sum = add i32 %a, %b
  call void @use(i32 %a)
  br label %top
done:
  ret i32 %b
}

; unchanged
define void @rotated(i32 %n) {
entry:
  br label %top
top:
  %i = phi i32 [ 0, %entry ], [ %next, %top ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %top, label %done
done:
  ret void
}

; unchanged
define void @cannot_be_copied() {
entry:
  br label %top
top:
  %more = call i1 @together()
  br i1 %more, label %body, label %done
body:
  call void @use(i32 0)
  br label %top
done:
  ret void
}
