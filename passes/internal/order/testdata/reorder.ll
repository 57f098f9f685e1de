; passes: reorder

declare i32 @work(i32)

; The load stays above the store, and its address with it.
; fires: move
define i32 @sinks(i32 %x, ptr %p, ptr %q) {
entry:
  %a = mul i32 %x, 3
  %g = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %g
  store i32 0, ptr %q
  %c = call i32 @work(i32 %x)
  %s = add i32 %a, %v
  ret i32 %s
}

; unchanged
define i32 @ordered(ptr %p, ptr %q) {
entry:
  %u = load volatile i32, ptr %p
  %v = load atomic i32, ptr %q acquire, align 4
  %s = sub i32 %v, %u
  ret i32 %s
}

; unchanged
define i32 @must_tail(i32 %x) {
entry:
  %unused = add i32 %x, 1
  %r = musttail call i32 @work(i32 %x)
  ret i32 %r
}
