; passes: partial-unroll,dce

declare void @use(i8)

; fires: unroll
define i8 @sums(i8 noundef %from, i8 noundef %n) {
entry:
  br label %top
top:
  %i = phi i8 [ %from, %entry ], [ %next, %top ]
  %sum = phi i8 [ 0, %entry ], [ %new, %top ]
  %new = add i8 %sum, %i
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %top, label %done
done:
  ret i8 %new
}

; unchanged
define void @calls(i8 %n) {
entry:
  br label %top
top:
  %i = phi i8 [ 0, %entry ], [ %next, %top ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %top, label %done
done:
  ret void
}

; The second trip stays in a cycle with two entries, so its copy would have no latch.
; unchanged
define void @never_ends(i32 %n, i1 %which) {
entry:
  br label %top
top:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  br i1 %which, label %left, label %right
left:
  br label %right
right:
  br i1 %first, label %latch, label %left
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %top, label %done
done:
  ret void
}
