; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: byte-swap
define i32 @byte_swap(i32 %x, i32 %y) {
  %a = shl i32 %x, 24
  %b = shl i32 %x, 8
  %c = and i32 %b, 16711680
  %d = or i32 %a, %c
  %e = lshr i32 %x, 8
  %f = and i32 %e, 65280
  %g = or i32 %d, %f
  %h = lshr i32 %x, 24
  %r = or i32 %g, %h
  ret i32 %r
}

; fires: byte-swap
define i16 @byte_swap_2(i16 %x) {
  %a = shl i16 %x, 8
  %b = lshr i16 %x, 8
  %r = or i16 %a, %b
  ret i16 %r
}

; never: byte-swap
define i32 @not_byte_swap(i32 %x, i32 %y) {
  %a = shl i32 %x, 24
  %b = shl i32 %x, 8
  %c = and i32 %b, 16711680
  %d = or i32 %a, %c
  %e = lshr i32 %x, 8
  %f = and i32 %e, 65280
  %g = or i32 %d, %f
  %h = lshr i32 %y, 24
  %r = or i32 %g, %h
  ret i32 %r
}

; never: byte-swap
define i32 @not_byte_swap_2(i32 %x, i32 %y) {
  %a = shl i32 %x, 24
  %b = shl i32 %x, 8
  %c = and i32 %b, 8323072
  %d = or i32 %a, %c
  %e = lshr i32 %x, 8
  %f = and i32 %e, 65280
  %g = or i32 %d, %f
  %h = lshr i32 %x, 24
  %r = or i32 %g, %h
  ret i32 %r
}
