; passes: forward-registers

declare i32 @work()
declare i32 @personality(...)
declare void @llvm.lifetime.start.p0(ptr)

; fires: forward
define i32 @through_a_loop(i1 %c) personality ptr @personality {
entry:
  %v = invoke i32 @work() to label %loop unwind label %pad
loop:
  br i1 %c, label %loop, label %out
out:
  ret i32 %v
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; unchanged
define i32 @slots_and_constants() {
entry:
  %slot = alloca i32
  %v = call i32 @work()
  br label %next
next:
  %p = phi i32 [ %v, %entry ]
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %p, ptr %slot
  ret i32 7
}
