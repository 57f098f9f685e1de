; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: absorb
define i8 @absorb(i8 %x, i8 %y) {
  %a = or i8 %x, %y
  %r = and i8 %a, %x
  ret i8 %r
}

; fires: absorb
define i8 @absorb_2(i8 %x, i8 %y) {
  %a = xor i8 %x, %y
  %r = xor i8 %y, %a
  ret i8 %r
}

; fires: absorb
define i8 @absorb_3(i8 %x) {
  %a = xor i8 %x, -1
  %r = or i8 %x, %a
  ret i8 %r
}

; never: absorb
define i8 @not_absorb(i8 %x, i8 %y) {
  %a = xor i8 %x, %y
  %r = and i8 %a, %x
  ret i8 %r
}

; fires: invert
define i1 @invert(i8 %x, i8 %y) {
  %a = icmp slt i8 %x, %y
  %b = icmp eq i8 %x, 3
  %o = or i1 %a, %b
  %r = xor i1 %o, true
  ret i1 %r
}

; fires: invert
define i1 @invert_2(i8 %x, i8 %y) {
  %a = icmp slt i8 %x, 9
  %b = icmp eq i8 %y, 3
  %o = select i1 %a, i1 %b, i1 false
  %r = xor i1 %o, true
  ret i1 %r
}

; fires: invert
define i8 @invert_3(i1 %c, i8 %x) {
  %a = add i8 %x, 3
  %s = select i1 %c, i8 %a, i8 4
  %r = xor i8 %s, -1
  ret i8 %r
}

; never: invert
define i8 @not_invert(i8 %x, i8 %y) {
  %a = and i8 %x, %y
  %r = xor i8 %a, -1
  ret i8 %r
}

; fires: both-inverted
define i8 @both_inverted(i8 %x, i8 %y) {
  %a = xor i8 %x, -1
  %b = xor i8 %y, -1
  %r = and i8 %a, %b
  ret i8 %r
}

; never: both-inverted
define i8 @not_both_inverted(i8 %x, i8 %y) {
  %a = xor i8 %x, -1
  %r = and i8 %a, %y
  ret i8 %r
}

; fires: distribute
define i8 @distribute(i8 %x) {
  %a = and i8 %x, 3
  %b = and i8 %x, 48
  %r = or i8 %a, %b
  ret i8 %r
}

; fires: distribute
define i8 @distribute_2(i8 %x, i8 %y) {
  %a = lshr i8 %x, 3
  %b = lshr i8 %y, 3
  %r = xor i8 %a, %b
  ret i8 %r
}

; never: distribute
define i8 @not_distribute(i8 %x) {
  %a = or i8 %x, 3
  %b = or i8 %x, 48
  %r = xor i8 %a, %b
  ret i8 %r
}

; fires: logic-before-extension
define i16 @logic_before_extension(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %r = xor i16 %a, %b
  ret i16 %r
}

; fires: logic-before-extension
define i16 @logic_before_extension_2(i8 %x) {
  %a = zext i8 %x to i16
  %r = or i16 %a, 3
  ret i16 %r
}

; never: logic-before-extension
define i16 @not_logic_before_extension(i8 %x) {
  %a = zext i8 %x to i16
  %r = or i16 %a, 259
  ret i16 %r
}
