; passes: cleanup

declare void @f()
declare i32 @personality(...)

; The second diamond goes, which kills the phi that kept the first.
; fires: empty-block, needless-branch, dead-instruction, fuse, web-phi
define i32 @cascade(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %middle
b:
  br label %middle
middle:
  %d = phi i1 [ true, %a ], [ false, %b ]
  br i1 %d, label %e, label %exit
e:
  br label %exit
exit:
  %r = phi i32 [ %x, %middle ], [ %x, %e ]
  ret i32 %r
}

; fires: empty-block
define i32 @phis_move_on(i1 %c, i1 %d) {
entry:
  br i1 %c, label %test, label %exit
test:
  br i1 %d, label %work, label %inner
work:
  call void @f()
  br label %inner
inner:
  %p = phi i32 [ 1, %test ], [ 2, %work ]
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %p, %inner ]
  ret i32 %r
}

; fires: constant-branch, impossible-edge, dead-block
define void @decided(i1 %c) {
entry:
  br i1 false, label %work, label %test
work:
  call void @f()
  ret void
test:
  br i1 %c, label %never, label %exit
never:
  unreachable
exit:
  ret void
}

; unchanged
define i32 @triangle(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 2, %then ]
  ret i32 %r
}

; unchanged
define void @pad_and_endless_loop() personality ptr @personality {
entry:
  invoke void @f() to label %loop unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %loop
loop:
  br label %loop
}
