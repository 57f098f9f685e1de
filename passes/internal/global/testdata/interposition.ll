; passes: const-args,inline,function-attrs

; With -fsemantic-interposition, the dynamic linker may replace what is not local.
; unchanged
define i32 @exported(i32 %ignored) {
  ret i32 1
}

; unchanged
define i32 @calls_exported(i32 %x) {
  %y = call i32 @exported(i32 %x)
  ret i32 %y
}

; fires: memory
define hidden i32 @hidden() {
  ret i32 1
}

; fires: constant-result, cheap
define i32 @calls_hidden() {
  %y = call i32 @hidden()
  ret i32 %y
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
