; passes: merge-returns

; fires: merge-return
define i32 @two(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  ret i32 %x
right:
  ret i32 0
}

; unchanged
define i32 @must_tail(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %r = musttail call i32 @two(i1 %c, i32 %x)
  ret i32 %r
right:
  ret i32 0
}
