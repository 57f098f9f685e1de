; passes: reflow-types

@runtime$Bool = external constant i8
@runtime$Code = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$List = external constant i8
@runtime$None = external constant i8
@runtime$NoneType = external constant i8
@runtime$String = external constant i8
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@zero = constant { ptr, i64 } { ptr @runtime$Int, i64 0 }
@name = constant { ptr, i64, [4 x i8] } { ptr @runtime$String, i64 4, [4 x i8] c"name" }
@Shape = constant { ptr, ptr, ptr, i64, ptr } { ptr @Shape, ptr null, ptr null, i64 8, ptr null }
@Circle = constant { ptr, ptr, ptr, i64, ptr } { ptr @Circle, ptr @Shape, ptr null, i64 8, ptr null }

declare ptr @rt.box(ptr, i64)
declare ptr @rt.convert(ptr)
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.setitem(ptr, ptr, ptr)
declare ptr @rt.guard(ptr, i1, i32)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.refine(ptr, ptr, i32)
declare void @sink(ptr)
declare i1 @source()

; The constant is right only while the guard stays.
; fires: known-object
define ptr @none(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$NoneType, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  call void @sink(ptr %x)
  ret ptr %x
}

; fires: known-object
define ptr @identity(ptr %a) {
  %same = icmp eq ptr %a, getelementptr (i8, ptr @name, i64 8)
  %x = call ptr @rt.guard(ptr %a, i1 %same, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %x
}

; fires: known-object
define ptr @around_a_loop() {
entry:
  br label %head
head:
  %p = phi ptr [ @runtime$None, %entry ], [ %q, %head ]
  %q = call ptr @rt.convert(ptr %p)
  %more = call i1 @source()
  br i1 %more, label %head, label %done
done:
  ret ptr %q
}

; fires: known-object
define ptr @through_an_operator(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.setitem(ptr %x, ptr getelementptr (i8, ptr @zero, i64 8), ptr %b)
  ret ptr %r
}

; unchanged
define ptr @either_bool(ptr %a) {
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; unchanged
define ptr @none_or_null(ptr %a) {
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$NoneType, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; unchanged
define ptr @number_without_identity() {
  %r = call ptr @rt.box(ptr @runtime$Int, i64 2)
  ret ptr %r
}

; unchanged
define ptr @only_in_a_state(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$NoneType, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: failing-guard
define ptr @never_a_float(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %x, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  %r = call ptr @rt.dynamic.add(ptr %y, ptr %y)
  ret ptr %r
}

; fires: failing-guard
define ptr @false_guard(ptr %a) {
  %r = call ptr @rt.guard(ptr %a, i1 false, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; unchanged
define ptr @perhaps_a_bool(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: impossible-value
define ptr @impossible_cast(ptr %a, i1 %k) {
entry:
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  br i1 %k, label %cast, label %done
cast:
  %y = call ptr @rt.refine(ptr %x, ptr @runtime$Float, i32 1)
  br label %done
done:
  %r = phi ptr [ %x, %entry ], [ %y, %cast ]
  ret ptr %r
}

; unchanged
define ptr @possible_cast(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @Shape, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.refine(ptr %x, ptr @Circle, i32 1)
  ret ptr %r
}

; unchanged
define ptr @poison_is_passed_on(ptr %a, i1 %k) {
  %x = call ptr @rt.guard(ptr poison, i1 %k, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %a
}
