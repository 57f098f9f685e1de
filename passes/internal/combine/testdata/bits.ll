; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: known-constant
define i8 @known_constant(i8 %x) {
  %a = shl i8 %x, 2
  %b = add i8 %a, 1
  %r = and i8 %b, 3
  ret i8 %r
}

; fires: known-constant
define i8 @known_constant_2(i8 %x, i8 %y) {
  %a = and i8 %x, 6
  %b = and i8 %y, 6
  %m = mul i8 %a, %b
  %r = and i8 %m, -61
  ret i8 %r
}

; fires: known-constant
define i8 @known_constant_3(i8 %x, i8 %y) {
  %a = and i8 %y, 7
  %b = urem i8 %x, %a
  %r = lshr i8 %b, 3
  ret i8 %r
}

; fires: known-constant
define i8 @known_constant_4(i8 %x, i8 %y) {
  %a = lshr i8 %x, 4
  %b = lshr i8 %a, %y
  %d = sub i8 31, %b
  %r = and i8 %d, -16
  ret i8 %r
}

; never: known-constant
define i8 @not_known_constant(i8 %x) {
  %a = shl i8 %x, 2
  %r = and i8 %a, 7
  ret i8 %r
}

; fires: needless-mask
define i8 @needless_mask(i8 %x) {
  %a = udiv i8 %x, 9
  %r = and i8 %a, 31
  ret i8 %r
}

; never: needless-mask
define i8 @not_needless_mask(i8 %x) {
  %a = udiv i8 %x, 7
  %r = and i8 %a, 31
  ret i8 %r
}

; fires: unread-bits
define i8 @unread_bits(i8 %x, i8 %y) {
  %a = shl i8 %y, 4
  %b = add i8 %x, %a
  %r = and i8 %b, 15
  ret i8 %r
}

; fires: unread-bits
define i8 @unread_bits_2(i8 %x, i8 %y) {
  %a = or i8 %y, -128
  %b = sub i8 %x, %a
  %r = shl i8 %b, 1
  ret i8 %r
}

; fires: unread-bits
define i8 @unread_bits_3(i8 %x) {
  %a = xor i8 %x, 3
  %r = ashr exact i8 %a, 2
  ret i8 %r
}

; fires: unread-bits
define i8 @unread_bits_4(i8 %x) {
  %a = ashr i8 %x, 4
  %r = and i8 %a, 7
  ret i8 %r
}

; fires: unread-bits
define i16 @unread_bits_5(i8 %x) {
  %a = sext i8 %x to i16
  %r = and i16 %a, 15
  ret i16 %r
}

; never: unread-bits
define i8 @not_unread_bits(i8 %x) {
  %a = add i8 %x, 1
  %r = and i8 %a, 6
  ret i8 %r
}
