; Jump tables, computed goto, frames that move, and unwinding.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i32 @classify(i64 %n) {
entry:
  switch i64 %n, label %end [
    i64 -9223372036854775808, label %one
    i64 -2, label %two    i64 -1, label %one    i64 0, label %three    i64 2, label %two    i64 3, label %two
    i64 100, label %three    i64 101, label %three    i64 102, label %three
    i64 4294967296, label %one    i64 9223372036854775807, label %two
  ]
one:
  br label %end
two:
  br label %end
three:
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ 1, %one ], [ 2, %two ], [ 3, %three ]
  ret i32 %r
}

@steps = private constant [3 x ptr] [ptr blockaddress(@interpret, %stop), ptr blockaddress(@interpret, %increment), ptr blockaddress(@interpret, %double)]
@distance = private constant i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@interpret, %increment) to i64), i64 ptrtoint (ptr blockaddress(@interpret, %stop) to i64)) to i32)

; Increments once, and then runs a program of steps.
define i32 @interpret(ptr %program) {
entry:
  %distance = load volatile i32, ptr @distance
  %first = getelementptr i8, ptr blockaddress(@interpret, %stop), i32 %distance
  indirectbr ptr %first, [label %increment]
increment:
  %a = phi i32 [ 0, %entry ], [ %n, %fetch ]
  %at = phi ptr [ %program, %entry ], [ %after, %fetch ]
  %incremented = add i32 %a, 1
  br label %fetch
double:
  %doubled = shl i32 %n, 1
  br label %fetch
fetch:
  %n = phi i32 [ %incremented, %increment ], [ %doubled, %double ]
  %pc = phi ptr [ %at, %increment ], [ %after, %double ]
  %code = load i8, ptr %pc
  %after = getelementptr i8, ptr %pc, i64 1
  %slot = getelementptr ptr, ptr @steps, i8 %code
  %step = load ptr, ptr %slot
  indirectbr ptr %step, [label %stop, label %increment, label %double]
stop:
  ret i32 %n
}

declare void @fill(ptr, i64, i64, i64, i64, i64, i64)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

; Each round takes n bytes of stack and gives them back. fill checks the alignment.
define i8 @stack(i64 %n) {
entry:
  %fixed = alloca [100 x i8], align 128
  call void @fill(ptr %fixed, i64 100, i64 128, i64 0, i64 0, i64 0, i64 3)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %top = call ptr @llvm.stacksave.p0()
  %bytes = alloca i8, i64 %n, align 64
  call void @fill(ptr %bytes, i64 %n, i64 64, i64 0, i64 0, i64 0, i64 4)
  call void @fill(ptr %fixed, i64 0, i64 1, i64 0, i64 0, i64 0, i64 9)
  %x = load i8, ptr %bytes
  call void @llvm.stackrestore.p0(ptr %top)
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, 10000
  br i1 %more, label %loop, label %end
end:
  %y = load i8, ptr %fixed
  %r = mul i8 %x, %y
  ret i8 %r
}

declare void @leave_if(i64)
declare i32 @__gcc_personality_v0(...)

define internal void @moving_frame(i64 %n, i64 %leave) {
  %bytes = alloca i8, i64 %n
  call void @fill(ptr %bytes, i64 %n, i64 1, i64 0, i64 0, i64 0, i64 0)
  call void @leave_if(i64 %leave)
  ret void
}

; When the thread exits in the second call, the pad still finds its values in saved registers.
define void @clean_up(ptr %out, i64 %n) personality ptr @__gcc_personality_v0 {
entry:
  invoke void @moving_frame(i64 %n, i64 0) to label %second unwind label %pad
second:
  %m = mul i64 %n, 3
  invoke void @moving_frame(i64 %m, i64 1) to label %end unwind label %pad
end:
  ret void
pad:
  %which = phi i64 [ 1, %entry ], [ %m, %second ]
  %exception = landingpad { ptr, i32 } cleanup
  %r = add i64 %which, %n
  store i64 %r, ptr %out
  resume { ptr, i32 } %exception
}
