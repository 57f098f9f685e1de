; passes: reassociate

; fires: subtract-constant, constants-meet
define i32 @constants(i32 %x, i32 %y) {
entry:
  %a = sub nsw i32 %x, 3
  %b = add nsw i32 %y, 10
  %c = sub nsw i32 %a, %b
  ret i32 %c
}

; The least integer is its own negation, so nsw goes.
; fires: subtract-constant
define i8 @least(i8 %x) {
entry:
  %a = sub nsw nuw i8 %x, -128
  ret i8 %a
}

; fires: cancel
define i32 @cancels(i32 %x, i32 %y, i32 %z) {
entry:
  %a = add i32 %x, %y
  %b = sub i32 %z, %a
  %c = add i32 %b, %x
  %d = xor i32 %c, %y
  %e = xor i32 %d, %z
  %f = xor i32 %e, %y
  %g = or i32 %f, %x
  %h = or i32 %g, %x
  ret i32 %h
}

; fires: common-part
define i32 @common(i32 %x, i32 %y, i32 %z, ptr %p) {
entry:
  %part = add nsw i32 %x, %z
  store i32 %part, ptr %p
  %a = add i32 %x, %y
  %b = add i32 %a, %z
  ret i32 %b
}

; unchanged
define i32 @part_comes_later(i32 %x, i32 %y, i32 %z, ptr %p) {
entry:
  %a = add i32 %x, %y
  %b = add i32 %a, %z
  %part = add i32 %x, %z
  store i32 %part, ptr %p
  ret i32 %b
}

; unchanged
define i32 @nothing_to_gain(i32 %x, i32 %y) {
entry:
  %a = sub nsw i32 1, %x
  %b = add nsw i32 %a, %y
  %c = mul i32 %b, %y
  %d = mul i32 %c, %y
  ret i32 %d
}

; unchanged
define float @floats(float %x) {
entry:
  %a = fadd float %x, 1.0
  %b = fadd float %a, -1.0
  ret float %b
}
