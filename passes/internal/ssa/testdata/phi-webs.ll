; passes: phi-webs

; The cycle of %a and %b only ever carries %top, which is itself a phi.
; fires: web-phi
define i32 @cycle(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %top = phi i32 [ 1, %entry ], [ 2, %then ]
  br i1 %d, label %left, label %right
left:
  %a = phi i32 [ %top, %join ], [ %b, %right ]
  br i1 %c, label %right, label %exit
right:
  %b = phi i32 [ %top, %join ], [ %a, %left ]
  br label %left
exit:
  ret i32 %a
}

; unchanged
define i32 @two_values_go_round(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %a
}
