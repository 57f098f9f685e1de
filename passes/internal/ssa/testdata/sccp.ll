; passes: sccp

; %x is 1 only because the branch that would change it is never taken.
; fires: constant, constant-phi, branch, dead-block
define i32 @optimistic(i1 %c) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %odd = icmp ne i32 %x, 1
  br i1 %odd, label %change, label %latch
change:
  br label %latch
latch:
  %y = phi i32 [ 2, %change ], [ %x, %loop ]
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %y
}

; fires: switch
define i32 @cases(i8 %any) {
entry:
  %zero = and i8 %any, 0
  %n = sub i8 %zero, 1
  switch i8 %n, label %other [ i8 1, label %join
                               i8 -1, label %join ]
other:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ]
  ret i32 %r
}

; fires: constant-phi
define i32 @undef_may_be_anything(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ undef, %entry ], [ 5, %then ]
  ret i32 %r
}

; unchanged
define double @zeros_differ(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %z = phi double [ 0.0, %entry ], [ -0.0, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret double %z
}
