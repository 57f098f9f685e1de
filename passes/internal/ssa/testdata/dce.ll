; passes: dce

declare void @llvm.lifetime.start.p0(ptr)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @may_hang(i32) nounwind memory(none)
declare i32 @may_throw(i32) willreturn memory(none)

; fires: dead-instruction
define void @dead_cycle(i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 @pure(i32 %i)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; unchanged
define i32 @effects(ptr %p, i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 0, ptr %slot
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p acquire, align 4
  %h = call i32 @may_hang(i32 0)
  %t = call i32 @may_throw(i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = shl i32 %i, 1
  %next = add i32 %twice, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %i
}
