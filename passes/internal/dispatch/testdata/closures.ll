; passes: closures

@constant = constant { ptr } { ptr @add }
@variable = global { ptr } { ptr @add }
@inner = constant { i64, ptr } { i64 16, ptr null }
@outer = constant { i64, ptr } { i64 8, ptr @inner }
@endless = constant { i64, ptr } { i64 0, ptr @endless }

declare i64 @add(ptr, i64)
declare i64 @subtract(ptr, i64)
declare i64 @negate(i64)
declare i64 @runtime$callBound(ptr, i64)
declare i64 @runtime$callStatic(ptr, i64)
declare i64 @encode(i64) nounwind willreturn memory(none)
declare i64 @decode(i64) nounwind willreturn memory(none) "rt.inverse"="encode"
declare ptr @rt.convert(ptr)
declare ptr @rt.keypath(ptr, ptr)
declare ptr @rt.closure.code(ptr)
declare ptr @rt.closure.make(ptr, i64)
declare ptr @rt.closure.make.p(ptr, ptr)
declare ptr @rt.closure.make.pp(ptr, ptr, ptr)
declare void @keep(ptr)

; fires: known-code
define i64 @converted(i64 %n) {
  %made = call ptr @rt.closure.make(ptr @add, i64 %n)
  %f = call ptr @rt.convert(ptr %made)
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}

; fires: known-code
define i64 @constant_closure(i64 %n) {
  %f = call ptr @rt.convert(ptr @constant)
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}

; unchanged
define i64 @variable_closure(i64 %n) {
  %f = call ptr @rt.convert(ptr @variable)
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}

; fires: known-code
define i64 @same_code(i64 %n, i1 %c) {
  %a = call ptr @rt.closure.make(ptr @add, i64 %n)
  %b = call ptr @rt.closure.make(ptr @add, i64 1)
  %f = select i1 %c, ptr %a, ptr %b
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}

; unchanged
define i64 @other_code(i64 %n, i1 %c) {
  %a = call ptr @rt.closure.make(ptr @add, i64 %n)
  %b = call ptr @rt.closure.make(ptr @subtract, i64 %n)
  %f = select i1 %c, ptr %a, ptr %b
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}

; fires: captured-value
define i64 @read_back(i64 %n) {
  %f = call ptr @rt.closure.make(ptr @add, i64 %n)
  call void @keep(ptr %f)
  %field = getelementptr i8, ptr %f, i64 8
  %r = load i64, ptr %field
  ret i64 %r
}

; unchanged
define i32 @read_in_part(i64 %n) {
  %f = call ptr @rt.closure.make(ptr @add, i64 %n)
  %field = getelementptr i8, ptr %f, i64 12
  %r = load i32, ptr %field
  ret i32 %r
}

; fires: known-code, bound-delegate
define i64 @bound(ptr %target, i64 %n) {
  %f = call ptr @rt.closure.make.pp(ptr @runtime$callBound, ptr @add, ptr %target)
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}

; fires: known-code, static-delegate
define i64 @static(i64 %n) {
  %f = call ptr @rt.closure.make.p(ptr @runtime$callStatic, ptr @negate)
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}

; unchanged
define i64 @delegates_from_elsewhere(ptr %f, ptr %g, i64 %n) {
  %m = call i64 @runtime$callBound(ptr %f, i64 %n)
  %r = call i64 @runtime$callStatic(ptr %g, i64 %m)
  ret i64 %r
}

; fires: key-path
define ptr @offset(ptr %root, ptr %path) {
  %a = call ptr @rt.keypath(ptr %root, ptr @inner)
  ret ptr %a
}

; fires: key-path
define ptr @two_steps(ptr %root, ptr %path) {
  %a = call ptr @rt.keypath(ptr %root, ptr @outer)
  ret ptr %a
}

; unchanged
define ptr @unknown_path(ptr %root, ptr %path) {
  %a = call ptr @rt.keypath(ptr %root, ptr %path)
  ret ptr %a
}

; unchanged
define ptr @endless_path(ptr %root, ptr %path) {
  %a = call ptr @rt.keypath(ptr %root, ptr @endless)
  ret ptr %a
}

; fires: inverse
define i64 @there_and_back(i64 %n) {
  %e = call i64 @encode(i64 %n)
  %r = call i64 @decode(i64 %e)
  ret i64 %r
}

; unchanged
define i64 @back_and_there(i64 %n) {
  %e = call i64 @decode(i64 %n)
  %r = call i64 @encode(i64 %e)
  ret i64 %r
}
