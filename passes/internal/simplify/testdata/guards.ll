; passes: simplify

@runtime$Bool = external constant i8
@runtime$Code = external constant i8
@runtime$False = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$List = external constant i8
@runtime$None = external constant i8
@runtime$NoneType = external constant i8
@runtime$True = external constant i8
@runtime$Tuple = external constant i8
@runtime$error = external global ptr
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@two = constant { ptr, i64 } { ptr @runtime$Int, i64 2 }
@seven = constant { ptr, i64 } { ptr @runtime$Int, i64 7 }
@pair = constant { ptr, i64, ptr, ptr } { ptr @runtime$Tuple, i64 2, ptr @runtime$None, ptr @runtime$True }
@table = constant { ptr, i64, ptr, ptr } { ptr @runtime$Tuple, i64 2, ptr getelementptr (i8, ptr @two, i64 8), ptr getelementptr (i8, ptr @seven, i64 8) }
@Foreign = external constant i8
@Shape = constant { ptr, ptr, ptr, i64, ptr } { ptr @Shape, ptr null, ptr null, i64 8, ptr null }
@Circle = constant { ptr, ptr, ptr, i64, ptr } { ptr @Circle, ptr @Shape, ptr null, i64 8, ptr null }
@nobody = constant [1 x ptr] [ptr null]
@Dot = constant { ptr, ptr, ptr, i64, ptr } { ptr @Dot, ptr @Shape, ptr @nobody, i64 8, ptr null }

declare ptr @rt.box(ptr, i64)
declare void @rt.check(i1, i32)
declare void @rt.check.nil(ptr)
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.matmul(ptr, ptr)
declare i1 @rt.failed(i64)
declare ptr @rt.guard(ptr, i1, i32)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.instance(ptr)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.item(ptr, i64)
declare ptr @rt.refine(ptr, ptr, i32)
declare i64 @rt.unbox(ptr)
declare void @rt.use(ptr)
declare void @sink(ptr)

; fires: nil-check
define ptr @nil_check(ptr %a, ptr %b) {
  %r = call ptr @rt.dynamic.add(ptr %a, ptr %b)
  call void @rt.check.nil(ptr %r)
  ret ptr %r
}

; fires: nil-check
define ptr @nil_check_after_a_guard(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  call void @rt.check.nil(ptr %a)
  ret ptr %a
}

; unchanged
define ptr @perhaps_nil(ptr %a) {
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  call void @rt.check.nil(ptr %r)
  ret ptr %r
}

; fires: null-test, passed-check
define ptr @bound_variable(i1 %k) {
  %r = select i1 %k, ptr getelementptr (i8, ptr @two, i64 8), ptr @runtime$None
  %bound = icmp ne ptr %r, null
  call void @rt.check(i1 %bound, i32 8)
  ret ptr %r
}

; unchanged
define ptr @perhaps_unbound(i1 %k) {
  %r = select i1 %k, ptr getelementptr (i8, ptr @two, i64 8), ptr null
  %bound = icmp ne ptr %r, null
  call void @rt.check(i1 %bound, i32 8)
  ret ptr %r
}

; fires: null-test, passed-check
define ptr @no_error(ptr %a, ptr %b) {
  %r = call ptr @rt.dynamic.matmul(ptr %a, ptr %b)
  %ok = icmp ne ptr %r, null
  call void @rt.check(i1 %ok, i32 9)
  ret ptr %r
}

; unchanged
define void @failing_check() {
  call void @rt.check(i1 false, i32 9)
  ret void
}

; fires: error-constant
define i1 @not_negative() {
  %t = call i1 @rt.failed(i64 0)
  ret i1 %t
}

; An error may have been set before.
; fires: error-constant
define i1 @negative(ptr %a) {
  store ptr %a, ptr @runtime$error
  %t = call i1 @rt.failed(i64 -1)
  ret i1 %t
}

; fires: error-length
define ptr @length(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %v = load i64, ptr %x
  %t = call i1 @rt.failed(i64 %v)
  %r = select i1 %t, ptr @runtime$True, ptr @runtime$False
  ret ptr %r
}

; unchanged
define ptr @any_int(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %v = call i64 @rt.unbox(ptr %x)
  %t = call i1 @rt.failed(i64 %v)
  %r = select i1 %t, ptr @runtime$True, ptr @runtime$False
  ret ptr %r
}

; unchanged
define i1 @any_result(i64 %n) {
  %t = call i1 @rt.failed(i64 %n)
  ret i1 %t
}

; fires: satisfied-guard
define ptr @guard_of_a_guard(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: satisfied-guard
define ptr @guard_again(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  call void @sink(ptr %x)
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; unchanged
define ptr @guard_on_one_path(ptr %a, i1 %k) {
entry:
  br i1 %k, label %then, label %done
then:
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  br label %done
done:
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; unchanged
define ptr @bool_is_no_exact_int(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: satisfied-guard
define ptr @closed_class(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @Dot, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @Dot, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; unchanged
define ptr @open_class(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @Circle, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @Circle, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: satisfied-guard
define ptr @same_foreign_class(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @Foreign, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @Foreign, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; unchanged
define ptr @foreign_class(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @Foreign, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: satisfied-guard
define ptr @table_of_ints(i64 %n) {
  %i = and i64 %n, 1
  %x = call ptr @rt.item(ptr getelementptr (i8, ptr @table, i64 8), i64 %i)
  %r = call ptr @rt.guard.type(ptr %x, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; never: satisfied-guard
define ptr @mixed_table(i64 %n) {
  %i = and i64 %n, 1
  %x = call ptr @rt.item(ptr getelementptr (i8, ptr @pair, i64 8), i64 %i)
  %r = call ptr @rt.guard.type(ptr %x, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: satisfied-guard
define ptr @guard_of_a_class_test(ptr %a) {
  %t = call i1 @rt.isa(ptr %a, ptr @runtime$List, i32 1)
  %x = call ptr @rt.guard(ptr %a, i1 %t, i32 2) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.guard.type(ptr %x, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: guarded-input, satisfied-guard
define ptr @into_a_phi(ptr %a, i1 %k) {
entry:
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  call void @rt.use(ptr %x)
  br i1 %k, label %then, label %done
then:
  br label %done
done:
  %p = phi ptr [ %a, %entry ], [ getelementptr (i8, ptr @two, i64 8), %then ]
  %r = call ptr @rt.guard.type(ptr %p, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %p) ]
  ret ptr %r
}

; unchanged
define ptr @guard_that_may_go(ptr %a, i1 %k) {
entry:
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  br i1 %k, label %then, label %done
then:
  br label %done
done:
  %r = phi ptr [ %a, %entry ], [ getelementptr (i8, ptr @two, i64 8), %then ]
  ret ptr %r
}

; fires: satisfied-refinement
define ptr @refined() {
  %x = call ptr @rt.instance(ptr @Circle)
  %r = call ptr @rt.refine(ptr %x, ptr @Circle, i32 1)
  ret ptr %r
}

; unchanged
define ptr @downcast(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @Shape, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.refine(ptr %x, ptr @Circle, i32 1)
  ret ptr %r
}

; fires: passed-guard
define ptr @passed(ptr %a) {
  %r = call ptr @rt.guard(ptr %a, i1 true, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; unchanged
define ptr @may_fail(ptr %a, i1 %k) {
  %r = call ptr @rt.guard(ptr %a, i1 %k, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; fires: none-guard, reflow
define ptr @none(ptr %a) {
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$NoneType, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; unchanged
define ptr @none_or_null(ptr %a) {
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$NoneType, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  ret ptr %r
}

; fires: unboxed-state
define ptr @state(ptr %a, i1 %k, i64 %n) {
  %x = call ptr @rt.box(ptr @runtime$Int, i64 %n)
  %y = select i1 %k, ptr @runtime$True, ptr @runtime$False
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 2, ptr %x, ptr %y) ]
  ret ptr %r
}

; unchanged
define ptr @state_with_another_box(ptr %a, i64 %n) {
  %x = call ptr @rt.box(ptr @Shape, i64 %n)
  %r = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  ret ptr %r
}

; fires: needless-marker
define ptr @marker_on_a_choice(ptr %a, i1 %k) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = select i1 %k, ptr %x, ptr getelementptr (i8, ptr @two, i64 8)
  call void @rt.use(ptr %y)
  ret ptr %a
}

; unchanged
define ptr @marker_on_a_guard(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  call void @rt.use(ptr %x)
  ret ptr %a
}

; fires: type-test, constant-branch, single-input
define ptr @decided_tests(ptr %a, ptr %b) {
entry:
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %int = call i1 @rt.isa(ptr %x, ptr @runtime$Int, i32 0)
  br i1 %int, label %next, label %other
other:
  br label %next
next:
  %p = phi ptr [ %x, %entry ], [ %b, %other ]
  %float = call i1 @rt.isa(ptr %p, ptr @runtime$Float, i32 0)
  br i1 %float, label %yes, label %no
yes:
  ret ptr %b
no:
  ret ptr %p
}

; unchanged
define ptr @open_test(ptr %a, ptr %b) {
entry:
  %x = call ptr @rt.guard.type(ptr %a, ptr @Shape, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %t = call i1 @rt.isa(ptr %x, ptr @Circle, i32 0)
  br i1 %t, label %yes, label %no
yes:
  ret ptr %b
no:
  ret ptr %x
}

; fires: constant-condition
define ptr @constant_choice(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %t = call i1 @rt.isa(ptr %x, ptr @runtime$Int, i32 1)
  %not = xor i1 %t, true
  %r = select i1 %not, ptr %b, ptr %x
  ret ptr %r
}

; unchanged
define ptr @open_choice(ptr %a, ptr %b) {
  %t = call i1 @rt.isa(ptr %a, ptr @runtime$Int, i32 1)
  %not = xor i1 true, %t
  %r = select i1 %not, ptr %b, ptr %a
  ret ptr %r
}
