; passes: fuse-blocks

declare void @f()
declare i32 @personality(...)

; fires: fuse
define i32 @chain(i32 %x) {
entry:
  br label %second
third:
  ret i32 %y
second:
  %p = phi i32 [ %x, %entry ]
  %y = add i32 %p, 1
  br label %third
}

; unchanged
define void @invoke_and_loop() personality ptr @personality {
entry:
  invoke void @f() to label %next unwind label %pad
next:
  br label %loop
loop:
  br label %loop
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
