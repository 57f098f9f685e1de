; passes: checks<all>

declare void @rt.check(i1, i32)
declare void @rt.check.nil(ptr)
declare void @rt.check.bounds(i64, i64)

; fires: unchecked
define i64 @everything(ptr %p, i64 %i, i64 %n) {
  call void @rt.check.nil(ptr %p)
  call void @rt.check.bounds(i64 %i, i64 %n)
  %ok = icmp ne i64 %n, 0
  call void @rt.check(i1 %ok, i32 4)
  %q = udiv i64 %i, %n
  ret i64 %q
}

; never: unchecked
define void @nothing_to_fail() {
  call void @rt.check.bounds(i64 1, i64 2)
  ret void
}
