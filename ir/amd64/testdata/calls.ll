; The calling convention, as C sees it.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%big = type { i64, i64, i64, i64, i64, i64, i64, i64, i64, i64 }

declare i64 @c_many(i8 signext, i16 zeroext, i32, i64, i64, i128, i64, double, x86_fp80, ptr byval(%big) align 8)
declare void @c_big(ptr sret(%big), i64)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @vsnprintf(ptr, i64, ptr, ptr)
declare <4 x float> @c_vector(<4 x float>, <2 x float>)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
declare void @llvm.va_end.p0(ptr)

; Passes all its arguments on, through a pointer, with the two narrow ones negated.
define i64 @many(i8 signext %a, i16 zeroext %b, i32 %c, i64 %d, i64 %e, i128 %f, i64 %g, double %h, x86_fp80 %i, ptr byval(%big) align 8 %j) {
  %na = sub i8 0, %a
  %nb = sub i16 0, %b
  %callee = load volatile ptr, ptr @callee
  %r = call i64 %callee(i8 signext %na, i16 zeroext %nb, i32 %c, i64 %e, i64 %d, i128 %f, i64 %g, double %h, x86_fp80 %i, ptr byval(%big) align 8 %j)
  ret i64 %r
}
@callee = internal global ptr @c_many

define void @big(ptr sret(%big) %out, i64 %n) {
  call void @c_big(ptr sret(%big) %out, i64 %n)
  ret void
}

; A result with too many leaves goes through a hidden pointer, as a large C struct does.
define { i64, i64, i64, i64 } @demoted(i64 %n) {
  %r = insertvalue { i64, i64, i64, i64 } { i64 1, i64 2, i64 3, i64 4 }, i64 %n, 2
  ret { i64, i64, i64, i64 } %r
}

define { double, i64 } @mixed(i64 %n, double %x) {
  %a = insertvalue { double, i64 } poison, double %x, 0
  %b = insertvalue { double, i64 } %a, i64 %n, 1
  ret { double, i64 } %b
}

define { x86_fp80, x86_fp80 } @conjugate(x86_fp80 %re, x86_fp80 %im) {
  %n = fneg x86_fp80 %im
  %a = insertvalue { x86_fp80, x86_fp80 } poison, x86_fp80 %re, 0
  %b = insertvalue { x86_fp80, x86_fp80 } %a, x86_fp80 %n, 1
  ret { x86_fp80, x86_fp80 } %b
}

define i128 @square(i128 %x) {
  %r = mul i128 %x, %x
  ret i128 %r
}

define <4 x float> @vector(<2 x float> %a, <4 x float> %b) {
  %r = tail call <4 x float> @c_vector(<4 x float> %b, <2 x float> %a)
  ret <4 x float> %r
}

@format = private constant [9 x i8] c"%g %d %s\00"

define void @print(ptr %buffer, double %x) {
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %buffer, i64 64, ptr @format, double %x, i32 -7, ptr getelementptr (i8, ptr @format, i64 6))
  ret void
}

; Takes an integer and a double itself, and prints the rest.
define double @variadic(ptr %buffer, ptr %format, ...) {
  %list = alloca [3 x i64]
  %copy = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  %n = va_arg ptr %list, i32
  %x = va_arg ptr %list, double
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  call i32 @vsnprintf(ptr %buffer, i64 64, ptr %format, ptr %copy)
  call void @llvm.va_end.p0(ptr %list)
  %y = sitofp i32 %n to double
  %r = fadd double %x, %y
  ret double %r
}

; Without a real tail call this would overflow the stack.
define i64 @count(i64 %n, i64 %sum) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %again
again:
  %m = sub i64 %n, 1
  %s = add i64 %sum, 2
  %r = musttail call i64 @count(i64 %m, i64 %s)
  ret i64 %r
end:
  ret i64 %sum
}
