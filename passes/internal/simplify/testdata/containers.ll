; passes: simplify

@runtime$Bool = external constant i8
@runtime$Code = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$List = external constant i8
@runtime$None = external constant i8
@runtime$String = external constant i8
@runtime$True = external constant i8
@runtime$Tuple = external constant i8
@runtime$Type = external constant i8
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@two = constant { ptr, i64 } { ptr @runtime$Int, i64 2 }
@zero = constant { ptr, i64 } { ptr @runtime$Int, i64 0 }
@last = constant { ptr, i64 } { ptr @runtime$Int, i64 -1 }
@half = constant { ptr, double } { ptr @runtime$Float, double 0.5 }
@unit = constant { ptr, double } { ptr @runtime$Float, double 1.0 }
@name = constant { ptr, i64, [4 x i8] } { ptr @runtime$String, i64 4, [4 x i8] c"name" }
@pair = constant { ptr, i64, ptr, ptr } { ptr @runtime$Tuple, i64 2, ptr @runtime$None, ptr @runtime$True }

declare ptr @rt.box(ptr, double)
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.call(ptr, ptr)
declare ptr @rt.dynamic.get(ptr, ptr)
declare ptr @rt.dynamic.item(ptr, ptr)
declare ptr @rt.dynamic.length(ptr)
declare ptr @rt.dynamic.list(ptr, ptr)
declare ptr @rt.dynamic.setitem(ptr, ptr, ptr)
declare ptr @rt.dynamic.tuple(ptr, ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.item(ptr, i64)
declare ptr @rt.refine(ptr, ptr, i32)
declare ptr @rt.tuple(ptr, ptr)
declare i64 @rt.unbox(ptr)
declare void @sink(ptr)

; fires: length
define ptr @length(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Tuple, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.length(ptr %x)
  ret ptr %r
}

; unchanged
define ptr @length_of_a_subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$String, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.length(ptr %x)
  ret ptr %r
}

; fires: tuple-length
define i64 @made_here(ptr %a, ptr %b) {
  %x = call ptr @rt.tuple(ptr %a, ptr %b)
  %r = call i64 @rt.unbox(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @made_elsewhere(ptr %a) {
  %x = call ptr @rt.refine(ptr %a, ptr @runtime$Tuple, i32 1)
  %r = call i64 @rt.unbox(ptr %x)
  ret i64 %r
}

; fires: known-item
define ptr @constant_tuple() {
  %r = call ptr @rt.dynamic.item(ptr getelementptr (i8, ptr @pair, i64 8), ptr getelementptr (i8, ptr @last, i64 8))
  ret ptr %r
}

; fires: known-item
define ptr @plain_item() {
  %r = call ptr @rt.item(ptr getelementptr (i8, ptr @pair, i64 8), i64 0)
  ret ptr %r
}

; fires: make-tuple, known-item
define ptr @packed_and_unpacked(ptr %a, ptr %b) {
  %x = call ptr @rt.dynamic.tuple(ptr %a, ptr %b)
  %r = call ptr @rt.dynamic.item(ptr %x, ptr getelementptr (i8, ptr @unit, i64 8))
  ret ptr %r
}

; unchanged
define ptr @list_stays_generic(ptr %a, ptr %b) {
  %r = call ptr @rt.dynamic.list(ptr %a, ptr %b)
  ret ptr %r
}

; fires: tuple-item
; never: known-item
define ptr @beyond_the_end() {
  %r = call ptr @rt.dynamic.item(ptr getelementptr (i8, ptr @pair, i64 8), ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; fires: tuple-item
define ptr @between_two() {
  %r = call ptr @rt.dynamic.item(ptr getelementptr (i8, ptr @pair, i64 8), ptr getelementptr (i8, ptr @half, i64 8))
  ret ptr %r
}

; fires: tuple-item
define ptr @tuple(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Tuple, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.item(ptr %x, ptr %y)
  ret ptr %r
}

; unchanged
define ptr @tuple_subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Tuple, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.item(ptr %x, ptr getelementptr (i8, ptr @zero, i64 8))
  ret ptr %r
}

; unchanged
define ptr @string() {
  %r = call ptr @rt.dynamic.item(ptr getelementptr (i8, ptr @name, i64 8), ptr getelementptr (i8, ptr @zero, i64 8))
  ret ptr %r
}

; fires: list-item
define ptr @list(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Int, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.item(ptr %x, ptr %y)
  ret ptr %r
}

; fires: list-item
define ptr @list_by_a_float(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %b) ]
  %r = call ptr @rt.dynamic.item(ptr %x, ptr %y)
  ret ptr %r
}

; fires: list-item
define ptr @list_by_an_int32(ptr %a, i64 %n) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %i = trunc i64 %n to i32
  %f = sitofp i32 %i to double
  %y = call ptr @rt.box(ptr @runtime$Float, double %f)
  %r = call ptr @rt.dynamic.item(ptr %x, ptr %y)
  ret ptr %r
}

; unchanged
define ptr @list_subclass(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.item(ptr %x, ptr getelementptr (i8, ptr @zero, i64 8))
  ret ptr %r
}

; unchanged
define ptr @any_index(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.item(ptr %x, ptr %b)
  ret ptr %r
}

; fires: list-store
define ptr @store(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$List, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.setitem(ptr %x, ptr getelementptr (i8, ptr @last, i64 8), ptr %b)
  ret ptr %r
}

; unchanged
define ptr @store_in_a_tuple(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Tuple, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.setitem(ptr %x, ptr getelementptr (i8, ptr @zero, i64 8), ptr %b)
  ret ptr %r
}

; fires: concat
define ptr @strings(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$String, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.add(ptr %x, ptr getelementptr (i8, ptr @name, i64 8))
  ret ptr %r
}

; unchanged
define ptr @string_and_int(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$String, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.add(ptr %x, ptr getelementptr (i8, ptr @two, i64 8))
  ret ptr %r
}

; fires: type-call
define ptr @type(ptr %a) {
  %r = call ptr @rt.dynamic.call(ptr @runtime$Type, ptr %a)
  ret ptr %r
}

; fires: type-call, known-class
define ptr @known_type(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Bool, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.call(ptr @runtime$Type, ptr %x)
  ret ptr %r
}

; never: known-class
define ptr @open_type(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Int, i32 0) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %r = call ptr @rt.dynamic.call(ptr @runtime$Type, ptr %x)
  ret ptr %r
}

; unchanged
define ptr @other_call(ptr %a) {
  %r = call ptr @rt.dynamic.call(ptr @runtime$Int, ptr %a)
  ret ptr %r
}

; fires: attribute-cache
define ptr @attributes(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Type, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %p = call ptr @rt.dynamic.get(ptr %x, ptr getelementptr (i8, ptr @name, i64 8))
  call void @sink(ptr %p)
  %r = call ptr @rt.dynamic.get(ptr @runtime$Int, ptr getelementptr (i8, ptr @name, i64 8))
  ret ptr %r
}

; unchanged
define ptr @attribute_of_anything(ptr %a) {
  %r = call ptr @rt.dynamic.get(ptr %a, ptr getelementptr (i8, ptr @name, i64 8))
  ret ptr %r
}
