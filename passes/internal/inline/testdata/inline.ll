; passes: inline<threshold=0>

declare void @use(i32)
declare void @fill(ptr)
declare i32 @setjmp(ptr) returns_twice
declare ptr @llvm.returnaddress(i32)

; unchanged
define i32 @small(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

; fires: cheap
define i32 @calls_small(i32 %x) {
  %y = call i32 @small(i32 %x)
  ret i32 %y
}

; unchanged
define i32 @branchy(i1 %rare, i32 %x) {
  br i1 %rare, label %slow, label %fast
slow:
  call void @use(i32 1)
  call void @use(i32 2)
  ret i32 0
fast:
  ret i32 %x
}

; The constant cuts the costly arm off, and it is not copied.
; fires: cheap
define i32 @decides(i32 %x) {
  %y = call i32 @branchy(i1 false, i32 %x)
  ret i32 %y
}

; unchanged
define i32 @does_not_decide(i1 %rare, i32 %x) {
  %y = call i32 @branchy(i1 %rare, i32 %x)
  ret i32 %y
}

; fires: always
define i32 @insists(i1 %rare, i32 %x) {
  %y = call i32 @branchy(i1 %rare, i32 %x) alwaysinline
  ret i32 %y
}

; unchanged
define i32 @refuses(i32 %x) {
  %y = call i32 @small(i32 %x) noinline
  ret i32 %y
}

; unchanged
define internal void @once() {
  %slot = alloca i32
  call void @fill(ptr %slot)
  %x = load i32, ptr %slot
  tail call void @use(i32 %x)
  ret void
}

; The slot moves to the entry and gets a lifetime, and the call is no longer a tail call.
; fires: only-call
define void @loops(i1 %again) {
entry:
  br label %top
top:
  call void @once()
  br i1 %again, label %top, label %done
done:
  ret void
}

; unchanged
define i32 @apply(ptr %code, i32 %x) alwaysinline {
  %y = call i32 %code(i32 %x)
  ret i32 %y
}

; fires: always, cheap
define i32 @becomes_direct(i32 %x) {
  %y = call i32 @apply(ptr @small, i32 %x)
  ret i32 %y
}

; unchanged
define void @scribbles(ptr byval(i64) align 16 %copy) {
  store i64 0, ptr %copy
  ret void
}

; fires: cheap
define i64 @keeps_its_own(ptr align 16 %p) {
  call void @scribbles(ptr byval(i64) align 16 %p)
  %x = load i64, ptr %p
  ret i64 %x
}

; unchanged
define i32 @exclusive(ptr noalias %p, ptr noalias %q) {
  store i32 1, ptr %p, !alias.scope !0
  %x = load i32, ptr %q, !noalias !0
  ret i32 %x
}

; What holds within each call does not hold between the two.
; fires: cheap
define i32 @swaps(ptr %p, ptr %q) {
  %x = call i32 @exclusive(ptr %p, ptr %q)
  %y = call i32 @exclusive(ptr %q, ptr %p)
  ret i32 %y
}

; unchanged
define weak i32 @replaceable() {
  ret i32 1
}

; unchanged
define i32 @recursive(i32 %x) alwaysinline {
  %y = call i32 @recursive(i32 %x)
  ret i32 %y
}

; unchanged
define i32 @jumps(ptr %buffer) alwaysinline {
  %y = call i32 @setjmp(ptr %buffer)
  ret i32 %y
}

; unchanged
define ptr @looks_at_its_frame() alwaysinline {
  %y = call ptr @llvm.returnaddress(i32 0)
  ret ptr %y
}

; unchanged
define void @grows(i32 %n) alwaysinline {
  %slot = alloca i8, i32 %n
  call void @fill(ptr %slot)
  ret void
}

; unchanged
define i32 @needs_avx() "target-features"="+avx" {
  ret i32 1
}

; unchanged
define i32 @reads_null() null_pointer_is_valid {
  %x = load i32, ptr null
  ret i32 %x
}

; unchanged
define void @none_of_these(ptr %buffer) {
  %a = call i32 @replaceable()
  %b = call i32 @recursive(i32 1)
  %c = call i32 @jumps(ptr %buffer)
  %d = call ptr @looks_at_its_frame()
  call void @grows(i32 %a)
  %e = call i32 @needs_avx()
  %f = call i32 @reads_null()
  %g = call i64 @small(i64 1)
  ret void
}

; unchanged
define i32 @must_stay_a_tail_call(i32 %x) {
  %y = musttail call i32 @small(i32 %x)
  ret i32 %y
}

; It has the feature. It can no longer promise progress, since the callee does not.
; fires: cheap
define i32 @has_avx() mustprogress "target-features"="+avx,+avx2" {
  %y = call i32 @needs_avx()
  ret i32 %y
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
