; passes: simplify

@runtime$Bool = external constant i8
@runtime$Code = external constant i8
@runtime$False = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$List = external constant i8
@runtime$None = external constant i8
@runtime$Record = external constant i8
@runtime$String = external constant i8
@runtime$True = external constant i8
@runtime$Tuple = external constant i8
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@two = constant { ptr, i64 } { ptr @runtime$Int, i64 2 }
@seven = constant { ptr, i64 } { ptr @runtime$Int, i64 7 }
@most = constant { ptr, i64 } { ptr @runtime$Int, i64 9223372036854775807 }
@half = constant { ptr, double } { ptr @runtime$Float, double 0.5 }
@nan = constant { ptr, double } { ptr @runtime$Float, double 0x7FF8000000000000 }
@name = constant { ptr, i64, [4 x i8] } { ptr @runtime$String, i64 4, [4 x i8] c"name" }
@twin = constant { ptr, i64, [4 x i8] } { ptr @runtime$String, i64 4, [4 x i8] c"name" }
@empty = constant { ptr, i64 } { ptr @runtime$String, i64 0 }
@pair = constant { ptr, i64, ptr, ptr } { ptr @runtime$Tuple, i64 2, ptr @runtime$None, ptr @runtime$True }
@cell = global { ptr, double } { ptr @runtime$Float, double 0.5 }

declare ptr @rt.box(ptr, i64)
declare ptr @rt.dynamic.equal(ptr, ptr)
declare i1 @rt.dynamic.greater.i1(ptr, ptr)
declare ptr @rt.dynamic.greaterequal(ptr, ptr)
declare ptr @rt.dynamic.is(ptr, ptr)
declare ptr @rt.dynamic.isnot(ptr, ptr)
declare i1 @rt.dynamic.isnot.i1(ptr, ptr)
declare ptr @rt.dynamic.less(ptr, ptr)
declare ptr @rt.dynamic.lessequal(ptr, ptr)
declare ptr @rt.dynamic.not(ptr)
declare i1 @rt.dynamic.not.i1(ptr)
declare ptr @rt.dynamic.truth(ptr)
declare i1 @rt.dynamic.truth.i1(ptr)
declare ptr @rt.dynamic.unequal(ptr, ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare void @sink(i1, i1, i1, i1, i1)

; fires: is-known
define ptr @disjoint(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.is(ptr %x, ptr @runtime$None)
  ret ptr %r
}

; fires: is-known
define ptr @same_object() {
  %r = call ptr @rt.dynamic.isnot(ptr getelementptr (i8, ptr @pair, i64 8), ptr getelementptr (i8, ptr @pair, i64 8))
  ret ptr %r
}

; This relies on no type, and leaves no marker.
; fires: is-pointer
; never: is-known
define ptr @may_be_the_same(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.is(ptr %x, ptr @runtime$True)
  ret ptr %r
}

; fires: is-pointer
; never: is-known, address-test
define i1 @equal_numbers() {
  %x = call ptr @rt.box(ptr @runtime$Int, i64 2)
  %t = call i1 @rt.dynamic.isnot.i1(ptr %x, ptr getelementptr (i8, ptr @two, i64 8))
  ret i1 %t
}

; fires: address-test
define ptr @disjoint_addresses(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %t = icmp eq ptr %x, @runtime$None
  %r = select i1 %t, ptr @runtime$True, ptr @runtime$False
  ret ptr %r
}

; unchanged
define ptr @both_may_be_null(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %t = icmp eq ptr %x, %y
  %r = select i1 %t, ptr @runtime$True, ptr @runtime$False
  ret ptr %r
}

; fires: none-compare
define ptr @nones() {
  %r = call ptr @rt.dynamic.unequal(ptr @runtime$None, ptr @runtime$None)
  ret ptr %r
}

; unchanged
define ptr @none_and_another(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.equal(ptr %x, ptr @runtime$None)
  ret ptr %r
}

; unchanged
define ptr @nones_have_no_order() {
  %r = call ptr @rt.dynamic.less(ptr @runtime$None, ptr @runtime$None)
  ret ptr %r
}

; fires: string-compare
define ptr @equal_strings() {
  %r = call ptr @rt.dynamic.equal(ptr getelementptr (i8, ptr @name, i64 8), ptr getelementptr (i8, ptr @twin, i64 8))
  ret ptr %r
}

; fires: string-compare
define ptr @empty_string(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$String, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.unequal(ptr %x, ptr getelementptr (i8, ptr @empty, i64 8))
  ret ptr %r
}

; unchanged
define ptr @any_string(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$String, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.equal(ptr %x, ptr getelementptr (i8, ptr @name, i64 8))
  ret ptr %r
}

; fires: int-compare
define ptr @ints(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.lessequal(ptr %x, ptr %y)
  ret ptr %r
}

; fires: int-compare
define ptr @int_and_bool(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %t = call i1 @rt.dynamic.greater.i1(ptr %x, ptr %y)
  %r = select i1 %t, ptr @runtime$True, ptr @runtime$False
  ret ptr %r
}

; unchanged
define ptr @int_subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.less(ptr %x, ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; fires: float-compare
define ptr @floats(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.unequal(ptr %x, ptr %y)
  ret ptr %r
}

; fires: float-compare
define ptr @float_and_int(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.greaterequal(ptr %x, ptr getelementptr (i8, ptr @most, i64 8))
  ret ptr %r
}

; Two integers are compared exactly.
; unchanged
define ptr @perhaps_two_ints(i1 %k) {
  %x = select i1 %k, ptr getelementptr (i8, ptr @most, i64 8), ptr getelementptr (i8, ptr @half, i64 8)
  %r = call ptr @rt.dynamic.equal(ptr %x, ptr getelementptr (i8, ptr @most, i64 8))
  ret ptr %r
}

; fires: truth-constant
define void @constants() {
  %p = call i1 @rt.dynamic.truth.i1(ptr getelementptr (i8, ptr @empty, i64 8))
  %q = call i1 @rt.dynamic.not.i1(ptr getelementptr (i8, ptr @nan, i64 8))
  %s = call i1 @rt.dynamic.truth.i1(ptr getelementptr (i8, ptr @pair, i64 8))
  %u = call i1 @rt.dynamic.truth.i1(ptr @runtime$None)
  %w = call i1 @rt.dynamic.truth.i1(ptr getelementptr (i8, ptr @seven, i64 8))
  call void @sink(i1 %p, i1 %q, i1 %s, i1 %u, i1 %w)
  ret void
}

; unchanged
define i1 @variable() {
  %t = call i1 @rt.dynamic.truth.i1(ptr getelementptr (i8, ptr @cell, i64 8))
  ret i1 %t
}

; fires: truth-bool
define ptr @bool(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.not(ptr %x)
  ret ptr %r
}

; fires: truth-int
; never: truth-bool
define ptr @int(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.truth(ptr %x)
  ret ptr %r
}

; fires: truth-float
; never: truth-int
define ptr @float(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.truth(ptr %x)
  ret ptr %r
}

; fires: truth-length
define ptr @list(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.truth(ptr %x)
  ret ptr %r
}

; fires: truth-length
define ptr @string(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$String, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.not(ptr %x)
  ret ptr %r
}

; fires: truth-record
define ptr @record_or_none(ptr %a, i1 %k) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Record, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = select i1 %k, ptr %x, ptr @runtime$None
  %r = call ptr @rt.dynamic.truth(ptr %y)
  ret ptr %r
}

; unchanged
define ptr @list_subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.truth(ptr %x)
  ret ptr %r
}

; unchanged
define ptr @float_subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.truth(ptr %x)
  ret ptr %r
}

; unchanged
define ptr @list_or_none(ptr %a, i1 %k) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = select i1 %k, ptr %x, ptr @runtime$None
  %r = call ptr @rt.dynamic.truth(ptr %y)
  ret ptr %r
}
