; passes: inline

@inner = external constant i8
@outer = external constant i8
declare ptr @rt.guard(ptr, i1, i32)

; unchanged
define ptr @guarded(ptr %x, i1 %ok) {
  %y = call ptr @rt.guard(ptr %x, i1 %ok, i32 0) [ "deopt"(ptr @inner, i32 0, i32 1, ptr %x) ]
  ret ptr %y
}

; The guard's state begins with the caller's frame.
; fires: cheap
define ptr @has_a_state(ptr %x, i1 %ok) {
  %y = call ptr @guarded(ptr %x, i1 %ok) [ "deopt"(ptr @outer, i32 4, i32 1, ptr %x) ]
  ret ptr %y
}

; If the guard failed, nothing could resume this function.
; unchanged
define ptr @has_none(ptr %x, i1 %ok) {
  %y = call ptr @guarded(ptr %x, i1 %ok)
  ret ptr null
}
