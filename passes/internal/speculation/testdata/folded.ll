; passes: int-usage,mark-temp,combine,int-usage,dead-guards

@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$None = external constant i8
@runtime$String = external constant i8
@zero = private constant { ptr, double } { ptr @runtime$Float, double 0.0 }
@five = private constant { ptr, double } { ptr @runtime$Float, double 5.0 }
@name.x = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"x" }

declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.number(ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.from(double, i32)
declare i32 @rt.int32.sub(i32, i32, i32)
declare i32 @rt.truncate.f64(double)
declare i32 @rt.truncate.i32(i32)

@a_difference_that_folds_still_relies_on_its_operand.text = private constant [62 x i8] c"r0 = subtract r0 r0; r0 = add r0 k1; r0 = or r0 k0; return r0\00"
@a_difference_that_folds_still_relies_on_its_operand.code = private constant [3 x ptr] [ptr @a_difference_that_folds_still_relies_on_its_operand.text, ptr getelementptr (i8, ptr @zero, i64 8), ptr getelementptr (i8, ptr @five, i64 8)]
; fires: truncated-sum
; never: arithmetic, truncated-conversion
define ptr @a_difference_that_folds_still_relies_on_its_operand(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 0, i32 1, double %x) ]
  %none = call i32 @rt.int32.sub(i32 %n, i32 %n, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 0, i32 1, i32 %n) ]
  %sum = call i32 @rt.int32.add(i32 %none, i32 5, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 1, i32 1, i32 %none) ]
  %t = call i32 @rt.truncate.i32(i32 %sum)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

; fires: integer-arithmetic
; never: arithmetic, truncated-conversion
define ptr @so_does_one_of_floats(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 0, i32 1, double %x) ]
  %wide = sitofp i32 %n to double
  %none = fsub double %wide, %wide
  %sum = fadd double %none, 5.0
  %t = call i32 @rt.truncate.f64(double %sum)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@an_unused_join_still_relies_on_a_string.text = private constant [21 x i8] c"add r0 k0; return k0\00"
@an_unused_join_still_relies_on_a_string.code = private constant [2 x ptr] [ptr @an_unused_join_still_relies_on_a_string.text, ptr getelementptr (i8, ptr @name.x, i64 8)]
; fires: concat
; never: type
define ptr @an_unused_join_still_relies_on_a_string(ptr %a) {
  %s = call ptr @rt.guard.type(ptr %a, ptr @runtime$String, i32 1) [ "deopt"(ptr @an_unused_join_still_relies_on_a_string.code, i32 0, i32 1, ptr %a) ]
  %unused = call ptr @rt.dynamic.add(ptr %s, ptr getelementptr (i8, ptr @name.x, i64 8))
  ret ptr getelementptr (i8, ptr @name.x, i64 8)
}

@an_unused_conversion_still_relies_on_an_int.text = private constant [21 x i8] c"number r0; return k0\00"
@an_unused_conversion_still_relies_on_an_int.code = private constant [2 x ptr] [ptr @an_unused_conversion_still_relies_on_an_int.text, ptr @runtime$None]
; fires: number
; never: type
define ptr @an_unused_conversion_still_relies_on_an_int(ptr %a) {
  %n = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr @an_unused_conversion_still_relies_on_an_int.code, i32 0, i32 1, ptr %a) ]
  %unused = call ptr @rt.dynamic.number(ptr %n)
  ret ptr @runtime$None
}
