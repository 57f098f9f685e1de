; passes: simplify,dead-guards

@runtime$Code = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$List = external constant i8
@runtime$None = external constant i8
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@half = constant { ptr, double } { ptr @runtime$Float, double 0.5 }

declare void @rt.check.nil(ptr)
declare ptr @rt.dynamic.is(ptr, ptr)
declare ptr @rt.dynamic.negate(ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)

; Once the test has folded, only the marker uses the guard.
; fires: is-known
; never: dead-guards/type
define ptr @kept_only_by_a_marker(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.is(ptr %x, ptr @runtime$None)
  ret ptr %r
}

; fires: nil-check
; never: dead-guards/type
define ptr @kept_through_a_select(ptr %a, i1 %k) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = select i1 %k, ptr %x, ptr @runtime$None
  call void @rt.check.nil(ptr %y)
  ret ptr %a
}

; fires: is-known
; never: dead-guards/type
define ptr @kept_through_an_operator(ptr %a, i1 %k) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = select i1 %k, ptr %x, ptr getelementptr (i8, ptr @half, i64 8)
  %z = call ptr @rt.dynamic.negate(ptr %y)
  %r = call ptr @rt.dynamic.is(ptr %z, ptr @runtime$None)
  ret ptr %r
}

; fires: satisfied-guard, dead-guards/type
define ptr @nothing_relies_on_either(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}
