; passes: delegates

declare ptr @runtime$makeDelegate(ptr, ptr)
declare ptr @runtime$makeStaticDelegate(ptr)
declare ptr @runtime$makeVirtualDelegate(ptr, i32)
declare i64 @runtime$invoke.i64(ptr, i64)
declare i64 @runtime$invokeLater(ptr, i64)
declare i64 @method(ptr, i64)
declare i64 @function(i64)
declare i32 @personality(...)

; fires: bound, invoke
define i64 @bound(ptr %target, i64 %n) {
  %d = call ptr @runtime$makeDelegate(ptr @method, ptr %target)
  %r = call i64 @runtime$invoke.i64(ptr %d, i64 %n)
  ret i64 %r
}

; fires: static
define ptr @static() {
  %d = call ptr @runtime$makeStaticDelegate(ptr @function)
  ret ptr %d
}

; fires: virtual, invoke
define i64 @virtual(ptr %target, i64 %n) {
  %d = call ptr @runtime$makeVirtualDelegate(ptr %target, i32 4)
  %r = call i64 @runtime$invoke.i64(ptr %d, i64 %n)
  ret i64 %r
}

; fires: invoke
define i64 @in_a_try(ptr %d) personality ptr @personality {
  %r = invoke i64 @runtime$invoke.i64(ptr %d, i64 1) to label %done unwind label %caught
done:
  ret i64 %r
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i64 0
}

; unchanged
define i64 @another_name(ptr %d) {
  %r = call i64 @runtime$invokeLater(ptr %d, i64 1)
  ret i64 %r
}

; unchanged
define void @other_types(ptr %p) {
  %a = call ptr @runtime$makeDelegate(ptr @method, i64 1)
  %b = call ptr @runtime$makeStaticDelegate(ptr @function, ptr %p, ptr %p)
  %c = call ptr @runtime$makeVirtualDelegate(ptr %p, double 1.0)
  ret void
}
