; passes: cleanup<keep-preheaders>

declare i1 @flip()

; The latch goes, and the preheader stays.
; fires: empty-block
define void @loop(i1 %c) {
entry:
  br i1 %c, label %preheader, label %exit
preheader:
  br label %loop
loop:
  %again = call i1 @flip()
  br i1 %again, label %latch, label %exit
latch:
  br label %loop
exit:
  ret void
}
