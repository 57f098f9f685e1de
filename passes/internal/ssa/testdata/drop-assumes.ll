; passes: drop-assumes

declare void @llvm.assume(i1)

; fires: assume
define i32 @only_the_test_goes(i32 %x) {
  %kept = add i32 %x, 1
  %low = and i32 %kept, 3
  %aligned = icmp eq i32 %low, 0
  call void @llvm.assume(i1 %aligned)
  ret i32 %kept
}

; unchanged
define void @nothing_assumed(i32 %x) {
  %unused = icmp eq i32 %x, 0
  ret void
}
