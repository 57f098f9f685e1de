; passes: tail-recursion

; fires: loop
define i32 @gcd(i32 %a, i32 %b) {
entry:
  %slot = alloca i32
  store i32 %a, ptr %slot
  %z = icmp eq i32 %b, 0
  br i1 %z, label %out, label %again
again:
  %m = urem i32 %a, %b
  %g = call i32 @gcd(i32 %b, i32 %m)
  br label %out
out:
  %r = phi i32 [ %a, %entry ], [ %g, %again ]
  ret i32 %r
}

; The first recursive call stays a call.
; fires: loop
define i32 @twice(i32 %n, i32 %sum) {
entry:
  %z = icmp slt i32 %n, 1
  br i1 %z, label %out, label %again
again:
  %m = add i32 %n, -1
  %s = call i32 @twice(i32 %m, i32 %n)
  %r = call i32 @twice(i32 %m, i32 %s)
  ret i32 %r
out:
  ret i32 %sum
}

; unchanged
define i32 @pointer_into_frame(ptr %p) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  %v = load i32, ptr %p
  %r = call i32 @pointer_into_frame(ptr %slot)
  ret i32 %r
}

; unchanged
define void @copied_argument(ptr byval(i32) %p, ptr %q) {
entry:
  store i32 1, ptr %p
  call void @copied_argument(ptr byval(i32) %q, ptr %q)
  ret void
}

; unchanged
define weak void @replaceable() {
entry:
  call void @replaceable()
  ret void
}

; unchanged
define i32 @not_last(i32 %n) {
entry:
  %r = call i32 @not_last(i32 %n)
  %s = add i32 %r, 1
  ret i32 %s
}
