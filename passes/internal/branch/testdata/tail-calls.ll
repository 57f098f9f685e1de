; passes: tail-calls

declare i32 @work(ptr)
declare void @fill(ptr captures(none))
declare i32 @setjmp(ptr) returns_twice

; fires: mark-tail
define i32 @frame_is_private(ptr %p) {
entry:
  %slot = alloca i32
  call void @fill(ptr %slot)
  %r = call i32 @work(ptr %p)
  ret i32 %r
}

; unchanged
define i32 @given_the_frame() {
entry:
  %slot = alloca [2 x i32]
  %p = getelementptr i8, ptr %slot, i64 4
  %r = call i32 @work(ptr %p)
  ret i32 %r
}

; unchanged
define i32 @escaped_earlier(ptr %p) {
entry:
  %slot = alloca i32
  store ptr %slot, ptr %p
  br label %next
next:
  %r = call i32 @work(ptr %p)
  ret i32 %r
}

; unchanged
define i32 @given_a_copy(ptr byval(i32) %p) {
entry:
  %r = call i32 @work(ptr %p)
  ret i32 %r
}

; unchanged
define i32 @may_come_back(ptr %p) {
entry:
  %j = call i32 @setjmp(ptr %p)
  %r = call i32 @work(ptr %p)
  ret i32 %r
}
