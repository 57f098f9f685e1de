; passes: expect,combine

declare i64 @llvm.expect.i64(i64, i64)

; The weights follow their edges when combine turns the test round.
; fires: weights
define i32 @unlikely(i64 %x) {
  %hinted = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %test = icmp ne i64 %hinted, 0
  br i1 %test, label %rare, label %usual
rare:
  ret i32 1
usual:
  ret i32 0
}

; unchanged
define i32 @no_hint(i1 %test) {
  br i1 %test, label %one, label %other
one:
  ret i32 1
other:
  ret i32 0
}
