; passes: int-usage

@runtime$Float = external constant i8
@runtime$Int = external constant i8
@one = private constant { ptr, double } { ptr @runtime$Float, double 1.0 }

declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.box.i64(ptr, i64)
declare ptr @rt.dynamic.number(ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.from(double, i32)
declare i32 @rt.truncate.f64(double)
declare double @rt.unbox.f64(ptr)
declare i64 @rt.unbox.i64(ptr)

; fires: number, unbox
define double @number_of_a_float(double %x) {
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  %number = call ptr @rt.dynamic.number(ptr %box)
  %y = call double @rt.unbox.f64(ptr %number)
  ret double %y
}

; fires: number, unbox
define double @number_of_an_int(i64 %n) {
  %box = call ptr @rt.box.i64(ptr @runtime$Int, i64 %n)
  %number = call ptr @rt.dynamic.number(ptr %box)
  %y = call double @rt.unbox.f64(ptr %number)
  ret double %y
}

@number_across_a_phi.text = private constant [26 x i8] c"r0 = number r0; return r0\00"
@number_across_a_phi.code = private constant [1 x ptr] [ptr @number_across_a_phi.text]
; fires: number
define ptr @number_across_a_phi(ptr %a, i1 %c) {
entry:
  br i1 %c, label %check, label %join
check:
  %float = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @number_across_a_phi.code, i32 0, i32 1, ptr %a) ]
  br label %join
join:
  %either = phi ptr [ %float, %check ], [ getelementptr (i8, ptr @one, i64 8), %entry ]
  %number = call ptr @rt.dynamic.number(ptr %either)
  ret ptr %number
}

; unchanged
define ptr @number_of_what_may_be_anything(ptr %a, i1 %c) {
  %either = select i1 %c, ptr %a, ptr getelementptr (i8, ptr @one, i64 8)
  %number = call ptr @rt.dynamic.number(ptr %either)
  ret ptr %number
}

; unchanged
define i64 @box_read_as_another_type(double %x) {
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  %bits = call i64 @rt.unbox.i64(ptr %box)
  ret i64 %bits
}

@counter_held_as_a_double.text = private constant [58 x i8] c"r0 = add r0 k0; r2 = less r0 r1; branch r2 0 3; return r0\00"
@counter_held_as_a_double.code = private constant [2 x ptr] [ptr @counter_held_as_a_double.text, ptr getelementptr (i8, ptr @one, i64 8)]
; fires: integer-phi, round-trip, integer-compare
define ptr @counter_held_as_a_double(i32 %n) {
entry:
  %limit = sitofp i32 %n to double
  br label %loop
loop:
  %i = phi double [ 0.0, %entry ], [ %wide, %loop ]
  %narrow = call i32 @rt.int32.from(double %i, i32 3) [ "deopt"(ptr @counter_held_as_a_double.code, i32 0, i32 2, double %i, double %limit) ]
  %next = call i32 @rt.int32.add(i32 %narrow, i32 1, i32 1) [ "deopt"(ptr @counter_held_as_a_double.code, i32 0, i32 2, double %i, double %limit) ]
  %wide = sitofp i32 %next to double
  %more = fcmp olt double %wide, %limit
  br i1 %more, label %loop, label %exit
exit:
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %wide)
  ret ptr %box
}

@negative_zero_is_no_integer.text = private constant [10 x i8] c"return r0\00"
@negative_zero_is_no_integer.code = private constant [1 x ptr] [ptr @negative_zero_is_no_integer.text]
; unchanged
define ptr @negative_zero_is_no_integer(i32 %n, i1 %c) {
  %wide = sitofp i32 %n to double
  %either = select i1 %c, double %wide, double -0.0
  %narrow = call i32 @rt.int32.from(double %either, i32 3) [ "deopt"(ptr @negative_zero_is_no_integer.code, i32 0, i32 1, double %either) ]
  %narrow.float = sitofp i32 %narrow to double
  %narrow.box = call ptr @rt.box.f64(ptr @runtime$Float, double %narrow.float)
  ret ptr %narrow.box
}

; unchanged
define i32 @comparison_with_a_fraction(i32 %n, double %x) {
  %wide = sitofp i32 %n to double
  %less = fcmp olt double %wide, 2.5
  %t = call i32 @rt.truncate.f64(double %x)
  %result = select i1 %less, i32 %t, i32 0
  ret i32 %result
}

; fires: bits-phi, integer-arithmetic, round-trip
define i32 @only_used_as_bits(double %seed, i32 %n) {
entry:
  br label %loop
loop:
  %hash = phi double [ %seed, %entry ], [ %sum, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %bits = call i32 @rt.truncate.f64(double %hash)
  %wide = uitofp i32 %bits to double
  %scaled = fmul double %wide, 33.0
  %sum = fadd double %scaled, 4.0e9
  %fewer = lshr i32 %left, 4
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %bits
}

; unchanged
define double @also_used_as_a_number(double %x, double %y, i1 %c, ptr %out) {
  %either = select i1 %c, double %x, double %y
  %bits = call i32 @rt.truncate.f64(double %either)
  store i32 %bits, ptr %out
  ret double %either
}

; unchanged
define i32 @product_that_rounds(i32 %x, i32 %y) {
  %a = sitofp i32 %x to double
  %b = sitofp i32 %y to double
  %product = fmul double %a, %b
  %bits = call i32 @rt.truncate.f64(double %product)
  ret i32 %bits
}

; unchanged
define i32 @sum_with_a_fraction(i32 %x) {
  %a = sitofp i32 %x to double
  %sum = fadd double %a, 0.5
  %bits = call i32 @rt.truncate.f64(double %sum)
  ret i32 %bits
}
