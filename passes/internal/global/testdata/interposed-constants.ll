; passes: combine,memory-opt,tail-recursion

@exported = constant i32 1
@bound = dso_local constant i32 2

; With -fsemantic-interposition, the dynamic linker may replace a constant too.
; unchanged
define i32 @reads_exported() {
  %v = load i32, ptr @exported
  ret i32 %v
}

; fires: constant
define i32 @reads_bound() {
  %v = load i32, ptr @bound
  ret i32 %v
}

; The call may go to another definition.
; unchanged
define i32 @calls_its_name(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %again
again:
  %m = lshr i32 %n, 1
  %r = tail call i32 @calls_its_name(i32 %m)
  ret i32 %r
end:
  ret i32 0
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
