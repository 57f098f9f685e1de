; passes: gvn

declare void @use(...)
declare i32 @pure(i32) memory(none)
declare i32 @reads(i32) memory(read)
declare i32 @together(i32) convergent memory(none)

; What stays keeps only the flags that both had.
; fires: redundant, redundant-call, constant
define void @equal(i32 %x, i32 %y) {
  %a = add nuw nsw i32 %x, %y
  %b = add nsw i32 %y, %x
  %c = icmp slt i32 %x, %y
  %d = icmp sgt i32 %y, %x
  %e = call i32 @pure(i32 %a)
  %f = call i32 @pure(i32 %b)
  %g = mul i32 6, 7
  call void (...) @use(i1 %c, i1 %d, i32 %e, i32 %f, i32 %g)
  ret void
}

; fires: redundant-phi, proved-phi-input
define void @phis(i32 %x) {
entry:
  %c = icmp eq i32 %x, 3
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %a = phi i32 [ 1, %entry ], [ 2, %then ]
  %b = phi i32 [ 2, %then ], [ 1, %entry ]
  %same = phi i32 [ %x, %entry ], [ 3, %then ]
  %other = phi i32 [ 3, %entry ], [ %x, %then ]
  call void (...) @use(i32 %a, i32 %b, i32 %same, i32 %other)
  ret void
}

; fires: proved-operand, proved-compare
define void @proved(i32 %x, i32 %y, i32 %z) {
entry:
  %small = icmp ult i32 %x, 10
  %less = icmp slt i32 %y, %z
  %both = and i1 %small, %less
  br i1 %both, label %then, label %else
then:
  %yes = icmp slt i32 %x, 20
  %no = icmp eq i32 %z, %y
  %open = icmp ult i32 %y, %z
  call void (...) @use(i1 %small, i1 %yes, i1 %no, i1 %open)
  ret void
else:
  call void (...) @use(i1 %small, i1 %both)
  ret void
}

; fires: proved-compare
define i1 @accessed(ptr %p) {
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; unchanged
define i1 @null_is_an_address(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

@g = global i8 0

; Equal pointers may belong to different objects, and equal floats differ in sign.
; unchanged
define void @equal_but_not_the_same(ptr %p, double %d) {
entry:
  %c = icmp eq ptr %p, @g
  %z = fcmp oeq double %d, 0.0
  %both = and i1 %c, %z
  br i1 %both, label %then, label %exit
then:
  call void (...) @use(ptr %p, double %d)
  br label %exit
exit:
  ret void
}

; unchanged
define void @two_cases_one_block(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 1, label %then
                               i32 2, label %then ]
then:
  call void (...) @use(i32 %x)
  br label %exit
exit:
  ret void
}

; unchanged
define void @not_equal(i32 %x, i32 %y, i1 %c) {
entry:
  %a = sub i32 %x, %y
  %b = sub i32 %y, %x
  %r1 = call i32 @reads(i32 0)
  %t1 = call i32 @together(i32 0)
  call void (...) @use(i32 %a, i32 %b)
  %r2 = call i32 @reads(i32 0)
  %t2 = call i32 @together(i32 0)
  br i1 %c, label %left, label %right
left:
  %l = mul i32 %x, %y
  ret void
right:
  %r = mul i32 %x, %y
  ret void
}

declare void @llvm.assume(i1)

; fires: proved-compare
define void @ranges_carry_on(i8 %x) {
  %positive = icmp sgt i8 %x, 0
  call void @llvm.assume(i1 %positive)
  %high = lshr i8 %x, 4
  %yes = icmp ult i8 %high, 8
  %open = icmp ult i8 %high, 7
  %wide = sext i8 %x to i32
  %less = add i32 %wide, -1
  %no = icmp slt i32 %less, 0
  call void (...) @use(i1 %yes, i1 %open, i1 %no)
  ret void
}

declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)

; fires: proved-compare
define void @overflow(i8 %x) {
  %digit = icmp ult i8 %x, 10
  call void @llvm.assume(i1 %digit)
  %fits = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 246)
  %no = extractvalue { i8, i1 } %fits, 1
  %may = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 247)
  %open = extractvalue { i8, i1 } %may, 1
  call void (...) @use(i1 %no, i1 %open)
  ret void
}
