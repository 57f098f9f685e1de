; passes: simplify

@runtime$Bool = external constant i8
@runtime$Code = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$True = external constant i8
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@two = constant { ptr, i64 } { ptr @runtime$Int, i64 2 }
@zero = constant { ptr, i64 } { ptr @runtime$Int, i64 0 }
@seven = constant { ptr, i64 } { ptr @runtime$Int, i64 7 }
@last = constant { ptr, i64 } { ptr @runtime$Int, i64 -1 }
@most = constant { ptr, i64 } { ptr @runtime$Int, i64 9223372036854775807 }
@half = constant { ptr, double } { ptr @runtime$Float, double 0.5 }

declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.and(ptr, ptr)
declare ptr @rt.dynamic.divide(ptr, ptr)
declare ptr @rt.dynamic.in(ptr, ptr)
declare ptr @rt.dynamic.int(ptr)
declare ptr @rt.dynamic.item(ptr, ptr)
declare ptr @rt.dynamic.left(ptr, ptr)
declare ptr @rt.dynamic.matches(ptr, ptr)
declare ptr @rt.dynamic.matmul(ptr, ptr)
declare ptr @rt.dynamic.multiply(ptr, ptr)
declare ptr @rt.dynamic.negate(ptr)
declare ptr @rt.dynamic.number(ptr)
declare ptr @rt.dynamic.or(ptr, ptr)
declare ptr @rt.dynamic.quotient(ptr, ptr)
declare ptr @rt.dynamic.remainder(ptr, ptr)
declare ptr @rt.dynamic.right(ptr, ptr)
declare ptr @rt.dynamic.subtract(ptr, ptr)
declare ptr @rt.dynamic.unsigned(ptr, ptr)
declare ptr @rt.dynamic.xor(ptr, ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.temp.box(ptr, i64)

; fires: satisfied-conversion
define ptr @int_already(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.int(ptr %x)
  ret ptr %r
}

; fires: conversion
; never: satisfied-conversion
define ptr @int_of_a_bool(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.int(ptr %x)
  ret ptr %r
}

; The result outlives the frame.
; fires: conversion
; never: satisfied-conversion
define ptr @int_in_the_frame(i64 %n) {
  %x = call ptr @rt.temp.box(ptr @runtime$Int, i64 %n)
  %r = call ptr @rt.dynamic.int(ptr %x)
  ret ptr %r
}

; fires: conversion
define ptr @number_of_an_int(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.number(ptr %x)
  ret ptr %r
}

; unchanged
define ptr @int_of_a_float(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.int(ptr %x)
  ret ptr %r
}

; fires: int-arithmetic, satisfied-guard
define ptr @chain(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %s = call ptr @rt.dynamic.add(ptr %x, ptr %y)
  %g = call ptr @rt.guard.type(ptr %s, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %s) ]
  %p = call ptr @rt.dynamic.multiply(ptr %g, ptr %x)
  %r = call ptr @rt.dynamic.subtract(ptr %p, ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; fires: int-arithmetic
define ptr @constants() {
  %r = call ptr @rt.dynamic.multiply(ptr getelementptr (i8, ptr @seven, i64 8), ptr @runtime$True)
  ret ptr %r
}

; fires: int-arithmetic
define ptr @constants_that_overflow() {
  %r = call ptr @rt.dynamic.add(ptr getelementptr (i8, ptr @most, i64 8), ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; unchanged
define ptr @subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.add(ptr %x, ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; unchanged
define ptr @left_to_the_runtime(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %p = call ptr @rt.dynamic.in(ptr %x, ptr %y)
  %q = call ptr @rt.dynamic.matches(ptr %x, ptr %y)
  %s = call ptr @rt.dynamic.matmul(ptr %x, ptr %y)
  %u = call ptr @rt.dynamic.unsigned(ptr %x, ptr %y)
  %r = call ptr @rt.dynamic.item(ptr %x, ptr %y)
  ret ptr %r
}

; fires: int-division
define ptr @quotient(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.quotient(ptr %x, ptr %y)
  ret ptr %r
}

; fires: int-division
define ptr @remainder(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.remainder(ptr %x, ptr %y)
  ret ptr %r
}

; fires: int-division
define ptr @by_constants(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %h = call ptr @rt.dynamic.quotient(ptr %x, ptr getelementptr (i8, ptr @two, i64 8))
  %m = call ptr @rt.dynamic.remainder(ptr %h, ptr getelementptr (i8, ptr @seven, i64 8))
  %r = call ptr @rt.dynamic.remainder(ptr %m, ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; fires: int-division
define ptr @by_zero(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.quotient(ptr %x, ptr getelementptr (i8, ptr @zero, i64 8))
  ret ptr %r
}

; unchanged
define ptr @float_quotient(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.quotient(ptr %x, ptr %y)
  ret ptr %r
}

; fires: int-bits
define ptr @bits(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %l = call ptr @rt.dynamic.left(ptr %x, ptr %y)
  %s = call ptr @rt.dynamic.right(ptr %x, ptr getelementptr (i8, ptr @last, i64 8))
  %r = call ptr @rt.dynamic.xor(ptr %l, ptr %s)
  ret ptr %r
}

; fires: float-bits
define ptr @script_bits(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %l = call ptr @rt.dynamic.or(ptr %x, ptr getelementptr (i8, ptr @half, i64 8))
  %r = call ptr @rt.dynamic.unsigned(ptr %l, ptr %y)
  ret ptr %r
}

; unchanged
define ptr @mixed_bits(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.and(ptr %x, ptr getelementptr (i8, ptr @half, i64 8))
  ret ptr %r
}

; fires: float-arithmetic
define ptr @floats(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %p = call ptr @rt.dynamic.multiply(ptr %x, ptr %y)
  %r = call ptr @rt.dynamic.add(ptr %p, ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; fires: float-arithmetic
define ptr @true_division(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.divide(ptr %x, ptr %y)
  ret ptr %r
}

; fires: float-arithmetic
define ptr @either_sort(ptr %a, ptr %b, i1 %k) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %e = select i1 %k, ptr %x, ptr %y
  %r = call ptr @rt.dynamic.subtract(ptr %e, ptr getelementptr (i8, ptr @half, i64 8))
  ret ptr %r
}

; unchanged
define ptr @perhaps_two_ints(i1 %k) {
  %x = select i1 %k, ptr getelementptr (i8, ptr @most, i64 8), ptr getelementptr (i8, ptr @half, i64 8)
  %r = call ptr @rt.dynamic.add(ptr %x, ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; fires: negate
define ptr @negate_int(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.negate(ptr %x)
  ret ptr %r
}

; fires: negate
define ptr @negate_float(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.negate(ptr %x)
  ret ptr %r
}

; unchanged
define ptr @negate_either(i1 %k) {
  %x = select i1 %k, ptr getelementptr (i8, ptr @zero, i64 8), ptr getelementptr (i8, ptr @half, i64 8)
  %r = call ptr @rt.dynamic.negate(ptr %x)
  ret ptr %r
}
