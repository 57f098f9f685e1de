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
