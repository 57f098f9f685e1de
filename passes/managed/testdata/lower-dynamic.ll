; passes: lower-runtime

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@runtime$Int = external constant i8
@runtime$Float = external constant i8
@runtime$Code = external constant i8
@text = private constant [26 x i8] c"r0 = add r0 r1; return r0\00"
@code = private constant [2 x ptr] [ptr @runtime$Code, ptr @text]
@Base = constant { ptr, ptr, ptr, i64, ptr } { ptr @Base, ptr null, ptr null, i64 24, ptr null }

declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.guard.shape(ptr, ptr)
declare ptr @rt.guard(ptr, i1, i32)
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.mul(i32, i32, i32)
declare i32 @rt.int32.from(double, i32)
declare void @rt.deopt()
declare i32 @rt.truncate.f64(double)
declare i32 @rt.truncate.i32(i32)
declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.temp.box.f64(ptr, double)
declare ptr @rt.temp.new(ptr, i64)
declare ptr @rt.instance(ptr)
declare ptr @rt.tuple(ptr, ptr)
declare ptr @rt.item(ptr, i64)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.type(ptr)
declare ptr @rt.convert(ptr)
declare ptr @rt.bridge(ptr, i64)
declare ptr @rt.unbridge(ptr)
declare void @rt.use(ptr)
declare i1 @rt.failed(i64)
declare ptr @rt.dynamic.add(ptr, ptr)
declare i1 @rt.dynamic.less(ptr, ptr)
declare ptr @rt.dynamic.is(ptr, ptr)
declare ptr @rt.dynamic.call(ptr, ptr)
declare { i32, {}, i64 } @rt.enum.make(i32, i64)
declare i32 @rt.enum.case({ i32, {}, i64 })
declare i64 @rt.enum.payload({ i32, {}, i64 }, i32)
declare void @rt.retain(ptr)
declare void @rt.release(ptr)
declare ptr @rt.closure.make.bound(ptr, ptr, ptr)
declare void @runtime$callBound()

; fires: guard, marker, operator
define ptr @constants_of_a_state_take_no_code(ptr %x) {
  %n = call ptr @rt.guard.type(ptr %x, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 4, ptr %x, i64 1, ptr poison, i16 0) ]
  call void @rt.use(ptr %n)
  %y = call ptr @rt.dynamic.add(ptr %n, ptr %n)
  ret ptr %y
}

; fires: guard
define ptr @other_guards(ptr %x, ptr %shape, i1 %ok) {
  %a = call ptr @rt.guard.type(ptr %x, ptr @Base, i32 2) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 1, i32 1, ptr %x) ]
  %b = call ptr @rt.guard.shape(ptr %a, ptr %shape) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 1, i32 1, ptr %x) ]
  %c = call ptr @rt.guard(ptr %b, i1 %ok, i32 2) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 1, i32 1, i1 %ok) ]
  call void @rt.deopt() [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 1, i32 1, ptr %c) ]
  unreachable
}

; fires: guard, marker, runtime-call
define ptr @small_integers(double %x, i32 %y) {
  %i = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 2, double %x, i32 %y) ]
  %sum = call i32 @rt.int32.add(i32 %i, i32 %y, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 2, i32 %i, i32 %y) ]
  %exact = call i32 @rt.int32.mul(i32 %sum, i32 %y, i32 3) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 1, i32 1, i32 %sum) ]
  %wraps = call i32 @rt.int32.mul(i32 %exact, i32 %y, i32 2) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 1, i32 1, i32 %exact) ]
  %low = call i32 @rt.truncate.i32(i32 %wraps)
  %high = call i32 @rt.truncate.f64(double %x)
  %bits = xor i32 %low, %high
  %number = sitofp i32 %bits to double
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %number)
  ret ptr %box
}

; fires: temp, operator
define i1 @temps_have_slots_in_the_entry(ptr %x, double %y, i1 %first) {
  br i1 %first, label %compare, label %done
compare:
  %box = call ptr @rt.temp.box.f64(ptr @runtime$Float, double %y)
  %object = call ptr @rt.temp.new(ptr @Base, i64 24)
  %less = call i1 @rt.dynamic.less(ptr %box, ptr %x)
  ret i1 %less
done:
  ret i1 false
}

; fires: operator, allocation, read
define ptr @operators(ptr %f, ptr %x) {
  %same = call ptr @rt.dynamic.is(ptr %f, ptr %x)
  %pair = call ptr @rt.tuple(ptr %same, ptr %x)
  %second = call ptr @rt.item(ptr %pair, i64 1)
  %y = call ptr @rt.dynamic.call(ptr %f, ptr %second)
  ret ptr %y
}

; fires: read, inline, same-reference, allocation
define i1 @classes(i64 %status) {
  %object = call ptr @rt.instance(ptr @Base)
  %any = call ptr @rt.convert(ptr %object)
  %tagged = call ptr @rt.bridge(ptr %any, i64 1)
  %x = call ptr @rt.unbridge(ptr %tagged)
  %class = call ptr @rt.type(ptr %x)
  %exact = call i1 @rt.isa(ptr %x, ptr %class, i32 1)
  %within = call i1 @rt.isa(ptr %x, ptr @Base, i32 2)
  %failed = call i1 @rt.failed(i64 %status)
  %both = and i1 %exact, %within
  %result = xor i1 %both, %failed
  ret i1 %result
}

; fires: enum
define i64 @enums(i64 %x) {
  %some = call { i32, {}, i64 } @rt.enum.make(i32 1, i64 %x)
  %case = call i32 @rt.enum.case({ i32, {}, i64 } %some)
  %payload = call i64 @rt.enum.payload({ i32, {}, i64 } %some, i32 1)
  %wide = zext i32 %case to i64
  %sum = add i64 %wide, %payload
  ret i64 %sum
}

; fires: delegate, runtime-call
define ptr @delegates_and_counts(ptr %code, ptr %target) {
  call void @rt.retain(ptr %target)
  %delegate = call ptr @rt.closure.make.bound(ptr @runtime$callBound, ptr %code, ptr %target)
  call void @rt.release(ptr %target)
  ret ptr %delegate
}
