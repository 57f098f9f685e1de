; passes: checks

declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
declare void @rt.check(i1, i32)
declare void @rt.check.bounds(i64, i64)
declare void @llvm.assume(i1)

; fires: range
define void @tail(i64 %i, i64 %n) {
  %sane = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %sane)
  call void @rt.check.bounds(i64 %i, i64 %n)
  %j = add i64 %i, 1
  %ok = icmp ule i64 %j, %n
  call void @rt.check(i1 %ok, i32 3)
  ret void
}

; unchanged
define void @past_the_tail(i64 %i, i64 %n) {
  call void @rt.check.bounds(i64 %i, i64 %n)
  %j = add i64 %i, 2
  %ok = icmp ule i64 %j, %n
  call void @rt.check(i1 %ok, i32 3)
  ret void
}

; fires: divide
define void @odd_divisor(i64 %x) {
  %d = or i64 %x, 1
  %ok = icmp ne i64 %d, 0
  call void @rt.check(i1 %ok, i32 4)
  ret void
}

; unchanged
define void @divisor_may_wrap(i64 %x) {
  %d = add i64 %x, 1
  %ok = icmp ne i64 %d, 0
  call void @rt.check(i1 %ok, i32 4)
  ret void
}

; fires: shift
define void @count_from_a_byte(i8 %x) {
  %n = zext i8 %x to i64
  %ok = icmp sge i64 %n, 0
  call void @rt.check(i1 %ok, i32 5)
  ret void
}

; unchanged
define void @count_from_a_signed_byte(i8 %x) {
  %n = sext i8 %x to i64
  %ok = icmp sge i64 %n, 0
  call void @rt.check(i1 %ok, i32 5)
  ret void
}

; fires: cast
define void @cast_after_its_test(i1 %is) {
  br i1 %is, label %yes, label %done
yes:
  call void @rt.check(i1 %is, i32 6)
  br label %done
done:
  ret void
}

; unchanged
define void @cast_after_the_join(i1 %is) {
  br i1 %is, label %yes, label %done
yes:
  br label %done
done:
  call void @rt.check(i1 %is, i32 6)
  ret void
}

; fires: overflow
define void @increment_below_a_limit(i64 %i, i64 %n) {
  %less = icmp slt i64 %i, %n
  call void @rt.check(i1 %less, i32 64)
  %pair = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %i, i64 1)
  %wrapped = extractvalue { i64, i1 } %pair, 1
  %ok = xor i1 %wrapped, true
  call void @rt.check(i1 %ok, i32 7)
  ret void
}

; unchanged
define void @increment(i64 %i) {
  %pair = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %i, i64 1)
  %wrapped = extractvalue { i64, i1 } %pair, 1
  %ok = xor i1 %wrapped, true
  call void @rt.check(i1 %ok, i32 7)
  ret void
}

; fires: other
define void @own_reason(i1 %ok) {
  call void @rt.check(i1 %ok, i32 64)
  call void @rt.check(i1 %ok, i32 65)
  ret void
}

; unchanged
define void @either_reason(i1 %a, i1 %b) {
  %ok = or i1 %a, %b
  call void @rt.check(i1 %ok, i32 64)
  call void @rt.check(i1 %a, i32 65)
  ret void
}

; fires: comparison
define i1 @decided(i64 %i, i64 %n) {
  %less = icmp slt i64 %i, %n
  call void @rt.check(i1 %less, i32 64)
  %j = add i64 %i, 1
  %over = icmp sgt i64 %j, %n
  ret i1 %over
}

; unchanged
define i1 @undecided(i64 %i, i64 %n) {
  %less = icmp slt i64 %i, %n
  call void @rt.check(i1 %less, i32 64)
  %j = add i64 %i, 2
  %over = icmp sgt i64 %j, %n
  ret i1 %over
}
