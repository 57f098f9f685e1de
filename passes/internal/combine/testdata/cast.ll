; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: resize-chain
define i32 @resize_chain(i8 %x) {
  %a = zext i8 %x to i16
  %r = sext i16 %a to i32
  ret i32 %r
}

; fires: resize-chain
define i16 @resize_chain_2(i8 %x) {
  %a = sext i8 %x to i32
  %r = trunc i32 %a to i16
  ret i16 %r
}

; never: resize-chain
define i32 @not_resize_chain(i8 %x) {
  %a = sext i8 %x to i16
  %r = zext i16 %a to i32
  ret i32 %r
}

; fires: extend-truncated
define i8 @extend_truncated(i8 %x) {
  %a = trunc i8 %x to i4
  %r = zext i4 %a to i8
  ret i8 %r
}

; fires: extend-truncated
define i8 @extend_truncated_2(i8 %x) {
  %a = trunc i8 %x to i4
  %m = and i4 %a, 5
  %r = zext i4 %m to i8
  ret i8 %r
}

; fires: extend-truncated
define i16 @extend_truncated_3(i8 %x) {
  %a = trunc nsw i8 %x to i4
  %r = sext i4 %a to i16
  ret i16 %r
}

; never: extend-truncated
define i8 @not_extend_truncated(i8 %x) {
  %s = ashr i8 %x, 3
  %a = trunc i8 %s to i4
  %r = sext i4 %a to i8
  ret i8 %r
}

; fires: zero-extend
define i16 @zero_extend(i8 %x) {
  %a = lshr i8 %x, 1
  %r = sext i8 %a to i16
  ret i16 %r
}

; never: zero-extend
define i16 @not_zero_extend(i8 %x) {
  %a = ashr i8 %x, 1
  %r = sext i8 %a to i16
  ret i16 %r
}

; fires: narrow
define i8 @narrow(i8 %x, i8 %y) {
  %a = zext i8 %x to i16
  %b = sext i8 %y to i16
  %s = add nsw i16 %a, %b
  %r = trunc i16 %s to i8
  ret i8 %r
}

; fires: narrow
define i8 @narrow_2(i8 %x) {
  %a = zext i8 %x to i16
  %s = lshr i16 %a, 3
  %d = udiv i16 %s, 3
  %r = trunc i16 %d to i8
  ret i8 %r
}

; fires: narrow
define i8 @narrow_3(i1 %c, i8 %x) {
  %a = sext i8 %x to i16
  %s = ashr i16 %a, 3
  %d = select i1 %c, i16 %s, i16 300
  %r = trunc i16 %d to i8
  ret i8 %r
}

; never: narrow
define i8 @not_narrow(i8 %x) {
  %a = sext i8 %x to i16
  %s = udiv i16 %a, 3
  %r = trunc i16 %s to i8
  ret i8 %r
}

; fires: sign-test
define i1 @sign_test(i8 %x) {
  %a = lshr i8 %x, 7
  %r = trunc i8 %a to i1
  ret i1 %r
}

; never: sign-test
define i1 @not_sign_test(i8 %x) {
  %a = lshr i8 %x, 6
  %r = trunc i8 %a to i1
  ret i1 %r
}

; fires: bit-to-number
define i8 @bit_to_number(i8 %x) {
  %a = icmp slt i8 %x, 0
  %r = sext i1 %a to i8
  ret i8 %r
}

; fires: bit-to-number
define i8 @bit_to_number_2(i8 %x) {
  %m = and i8 %x, 4
  %a = icmp ne i8 %m, 0
  %r = zext i1 %a to i8
  ret i8 %r
}

; fires: bit-to-number
define i8 @bit_to_number_3(i8 %x) {
  %m = and i8 %x, 1
  %a = icmp eq i8 %m, 0
  %r = zext i1 %a to i8
  ret i8 %r
}

; never: bit-to-number
define i8 @not_bit_to_number(i8 %x) {
  %m = and i8 %x, 5
  %a = icmp ne i8 %m, 0
  %r = zext i1 %a to i8
  ret i8 %r
}
