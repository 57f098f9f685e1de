; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: shift-too-far
define i8 @shift_too_far(i8 %x) {
  %r = shl i8 %x, 8
  ret i8 %r
}

; never: shift-too-far
define i8 @not_shift_too_far(i8 %x) {
  %r = shl i8 %x, 7
  ret i8 %r
}

; fires: join-shifts
define i8 @join_shifts(i8 %x) {
  %a = ashr i8 %x, 5
  %r = ashr i8 %a, 4
  ret i8 %r
}

; fires: join-shifts
define i8 @join_shifts_2(i8 %x) {
  %a = shl i8 %x, 1
  %r = shl i8 %a, 2
  ret i8 %r
}

; fires: join-shifts
define i8 @join_shifts_3(i8 %x) {
  %a = mul i8 %x, 3
  %r = shl i8 %a, 2
  ret i8 %r
}

; never: join-shifts
define i8 @not_join_shifts(i8 %x) {
  %a = ashr i8 %x, 2
  %r = lshr i8 %a, 2
  ret i8 %r
}

; fires: shift-back
define i8 @shift_back(i8 %x) {
  %a = lshr i8 %x, 3
  %r = shl i8 %a, 3
  ret i8 %r
}

; fires: shift-back
define i8 @shift_back_2(i8 %x) {
  %a = shl nsw i8 %x, 3
  %r = ashr i8 %a, 2
  ret i8 %r
}

; never: shift-back
define i8 @not_shift_back(i8 %x) {
  %a = shl i8 %x, 3
  %r = ashr i8 %a, 3
  ret i8 %r
}

; fires: logical-shift
define i8 @logical_shift(i8 %x, i8 %y) {
  %a = and i8 %x, 127
  %r = ashr i8 %a, %y
  ret i8 %r
}

; never: logical-shift
define i8 @not_logical_shift(i8 %x, i8 %y) {
  %r = ashr i8 %x, %y
  ret i8 %r
}

; fires: rotate
define i8 @rotate(i8 %x) {
  %a = shl i8 %x, 3
  %b = lshr i8 %x, 5
  %r = or i8 %a, %b
  ret i8 %r
}

; fires: rotate
define i8 @rotate_2(i8 %x, i8 %y) {
  %n = sub i8 8, %y
  %a = shl i8 %x, %n
  %b = lshr i8 %x, %y
  %r = or i8 %b, %a
  ret i8 %r
}

; never: rotate
define i8 @not_rotate(i8 %x) {
  %a = shl i8 %x, 3
  %b = ashr i8 %x, 5
  %r = or i8 %a, %b
  ret i8 %r
}
