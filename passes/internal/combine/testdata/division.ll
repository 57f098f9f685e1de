; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: divide-by-power
define i8 @divide_by_power(i8 %x) {
  %r = udiv i8 %x, 4
  ret i8 %r
}

; fires: divide-by-power
define i8 @divide_by_power_2(i8 %x) {
  %r = urem i8 %x, 4
  ret i8 %r
}

; fires: divide-by-power
define i8 @divide_by_power_3(i8 %x) {
  %r = sdiv exact i8 %x, 4
  ret i8 %r
}

; A signed division rounds towards zero, and the most negative number is no power of two.
; never: divide-by-power
define i8 @not_divide_by_power(i8 %x) {
  %r = sdiv i8 %x, 4
  ret i8 %r
}

; never: divide-by-power
define i8 @not_divide_by_power_2(i8 %x) {
  %r = sdiv exact i8 %x, -128
  ret i8 %r
}

; fires: divide-by-minus-one
define i8 @divide_by_minus_one(i8 %x) {
  %r = sdiv i8 %x, -1
  ret i8 %r
}

; never: divide-by-minus-one
define i8 @not_divide_by_minus_one(i8 %x) {
  %r = udiv i8 %x, -1
  ret i8 %r
}

; fires: unsigned-division
define i8 @unsigned_division(i8 %x) {
  %a = lshr i8 %x, 1
  %r = srem i8 %a, 3
  ret i8 %r
}

; never: unsigned-division
define i8 @not_unsigned_division(i8 %x) {
  %a = lshr i8 %x, 1
  %r = sdiv i8 %a, -3
  ret i8 %r
}

; fires: divide-product
define i8 @divide_product(i8 %x) {
  %a = mul nsw i8 %x, 6
  %r = sdiv i8 %a, 3
  ret i8 %r
}

; fires: divide-product
define i8 @divide_product_2(i8 %x, i8 %y) {
  %a = mul nuw i8 %x, %y
  %r = udiv i8 %a, %y
  ret i8 %r
}

; never: divide-product
define i8 @not_divide_product(i8 %x) {
  %a = mul nuw i8 %x, 6
  %r = sdiv i8 %a, 3
  ret i8 %r
}

; fires: small-dividend
define i8 @small_dividend(i8 %x) {
  %a = and i8 %x, 7
  %r = urem i8 %a, 9
  ret i8 %r
}

; never: small-dividend
define i8 @not_small_dividend(i8 %x) {
  %a = and i8 %x, 7
  %r = urem i8 %a, 7
  ret i8 %r
}
