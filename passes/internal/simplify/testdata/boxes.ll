; passes: simplify

@runtime$Bool = external constant i8
@runtime$Code = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$None = external constant i8
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@two = constant { ptr, i64 } { ptr @runtime$Int, i64 2 }
@zero = constant { ptr, i64 } { ptr @runtime$Int, i64 0 }
@seven = constant { ptr, i64 } { ptr @runtime$Int, i64 7 }
@last = constant { ptr, i64 } { ptr @runtime$Int, i64 -1 }
@most = constant { ptr, i64 } { ptr @runtime$Int, i64 9223372036854775807 }
@half = constant { ptr, double } { ptr @runtime$Float, double 0.5 }
@cell = global { ptr, double } { ptr @runtime$Float, double 0.5 }
@plain = constant i32 9

declare ptr @rt.box(ptr, i64)
declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.convert(ptr)
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.is(ptr, ptr)
declare i1 @rt.dynamic.less.i1(ptr, ptr)
declare ptr @rt.dynamic.negate(ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.refine(ptr, ptr, i32)
declare i64 @rt.unbox(ptr)
declare i32 @rt.unbox.i32(ptr)
declare i1 @source(ptr)

; fires: unbox-box
define i64 @unbox(i64 %n) {
  %x = call ptr @rt.box(ptr @runtime$Int, i64 %n)
  %r = call i64 @rt.unbox(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @other_type(double %d) {
  %x = call ptr @rt.box.f64(ptr @runtime$Float, double %d)
  %r = call i64 @rt.unbox(ptr %x)
  ret i64 %r
}

; fires: unbox-constant
define i32 @fits() {
  %r = call i32 @rt.unbox.i32(ptr getelementptr (i8, ptr @last, i64 8))
  ret i32 %r
}

; unchanged
define i32 @does_not_fit() {
  %r = call i32 @rt.unbox.i32(ptr getelementptr (i8, ptr @most, i64 8))
  ret i32 %r
}

; fires: unbox-constant
define i32 @plain_box() {
  %r = call i32 @rt.unbox.i32(ptr @plain)
  ret i32 %r
}

; fires: float-constant
define double @value_field() {
  %x = call ptr @rt.convert(ptr getelementptr (i8, ptr @half, i64 8))
  %r = load double, ptr %x
  ret double %r
}

; unchanged
define double @variable_float() {
  %x = call ptr @rt.convert(ptr getelementptr (i8, ptr @cell, i64 8))
  %r = load double, ptr %x
  ret double %r
}

; fires: unbox-bool
define i64 @bool(ptr %a, ptr %b) {
  %x = call ptr @rt.dynamic.is(ptr %a, ptr %b)
  %r = call i64 @rt.unbox(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @any_bool(ptr %a) {
  %x = call ptr @rt.refine(ptr %a, ptr @runtime$Bool, i32 1)
  %r = call i64 @rt.unbox(ptr %x)
  ret i64 %r
}

; fires: box-unbox
define ptr @same_box(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %v = call i64 @rt.unbox(ptr %x)
  %r = call ptr @rt.box(ptr @runtime$Int, i64 %v)
  ret ptr %r
}

; unchanged
define ptr @box_of_a_subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %v = call i64 @rt.unbox(ptr %x)
  %r = call ptr @rt.box(ptr @runtime$Int, i64 %v)
  ret ptr %r
}

; unchanged
define ptr @borrowed_box(ptr captures(none) %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %v = call i64 @rt.unbox(ptr %x)
  %r = call ptr @rt.box(ptr @runtime$Int, i64 %v)
  ret ptr %r
}

; fires: unboxed-phi
define ptr @counting(ptr %a, ptr %b) {
entry:
  %s = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  br label %head
head:
  %i = phi ptr [ getelementptr (i8, ptr @zero, i64 8), %entry ], [ %next, %body ]
  %sum = phi ptr [ %s, %entry ], [ %more, %body ]
  %go = call i1 @rt.dynamic.less.i1(ptr %i, ptr getelementptr (i8, ptr @seven, i64 8))
  br i1 %go, label %body, label %done
body:
  %g = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 2, ptr %sum, ptr %i) ]
  %more = call ptr @rt.dynamic.add(ptr %sum, ptr %g)
  %next = call ptr @rt.dynamic.add(ptr %i, ptr getelementptr (i8, ptr @two, i64 8))
  br label %head
done:
  ret ptr %sum
}

; fires: unboxed-phi
define ptr @choice(i1 %k, double %d) {
  %x = call ptr @rt.box.f64(ptr @runtime$Float, double %d)
  %y = select i1 %k, ptr %x, ptr getelementptr (i8, ptr @half, i64 8)
  %r = call ptr @rt.dynamic.add(ptr %y, ptr %y)
  ret ptr %r
}

; fires: unboxed-phi
define ptr @dead_register(i1 %k, i64 %n) {
entry:
  br i1 %k, label %then, label %join
then:
  %x = call ptr @rt.box(ptr @runtime$Int, i64 %n)
  br label %join
join:
  %p = phi ptr [ poison, %entry ], [ %x, %then ]
  br i1 %k, label %read, label %done
read:
  %r = call ptr @rt.dynamic.negate(ptr %p)
  ret ptr %r
done:
  ret ptr @runtime$None
}

; never: unboxed-phi
define ptr @would_allocate(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %t = call i1 @rt.dynamic.less.i1(ptr %x, ptr %y)
  %r = select i1 %t, ptr %y, ptr %x
  ret ptr %r
}

; unchanged
define ptr @int_or_float(i1 %k, i64 %n) {
  %x = call ptr @rt.box(ptr @runtime$Int, i64 %n)
  %r = select i1 %k, ptr %x, ptr getelementptr (i8, ptr @half, i64 8)
  ret ptr %r
}

; fires: sunk-box
define ptr @needed_on_one_path(i1 %k, i64 %n) {
entry:
  %x = call ptr @rt.box(ptr @runtime$Int, i64 %n)
  br i1 %k, label %yes, label %no
yes:
  ret ptr %x
no:
  ret ptr @runtime$None
}

; unchanged
define void @needed_in_a_cycle(i64 %n) {
entry:
  %x = call ptr @rt.box(ptr @runtime$Int, i64 %n)
  br label %head
head:
  %more = call i1 @source(ptr %x)
  br i1 %more, label %head, label %done
done:
  ret void
}
