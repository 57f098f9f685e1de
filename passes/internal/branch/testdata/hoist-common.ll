; passes: hoist-common

declare void @effect(i32)

; Only what both promise is kept.
; fires: hoist
define i32 @both_arms(i1 %c, ptr %p, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = load i32, ptr %p, !range !0
  %s = add nsw nuw i32 %u, %x
  call void @effect(i32 %s)
  ret i32 1
b:
  %other = xor i32 %x, 1
  %v = load i32, ptr %p
  %t = add nsw i32 %v, %x
  call void @effect(i32 %t)
  ret i32 %other
}

; unchanged
define i32 @store_in_the_way(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = load i32, ptr %p
  ret i32 %u
b:
  store i32 0, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @call_may_not_return(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = udiv i32 %x, %y
  ret i32 %u
b:
  call void @effect(i32 %y)
  %v = udiv i32 %x, %y
  ret i32 %v
}

; unchanged
define i32 @one_volatile(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = load i32, ptr %p
  ret i32 %u
b:
  %v = load volatile i32, ptr %p
  ret i32 %v
}

!0 = !{i32 0, i32 9}
