; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

@one = constant i8 1

; fires: dead-instruction, constant
define i8 @dead_instruction(i8 %x) {
  %d = mul i8 %x, %x
  %r = add i8 100, 100
  ret i8 %r
}

; never: constant
define i8 @not_constant() {
  %r = load volatile i8, ptr @one
  ret i8 %r
}

; fires: constant-last
define i1 @constant_last(i8 %x) {
  %a = add i8 3, %x
  %r = icmp slt i8 5, %a
  ret i1 %r
}

; never: constant-last
define i8 @not_constant_last(i8 %x) {
  %r = sub i8 3, %x
  ret i8 %r
}

; fires: identity
define i8 @identity(i8 %x) {
  %a = add i8 %x, 0
  %b = sdiv i8 %a, 1
  %r = and i8 %b, -1
  ret i8 %r
}

; fires: identity
define i8 @identity_2(i8 %x) {
  %r = ashr i8 0, %x
  ret i8 %r
}

; never: identity
define i8 @not_identity(i8 %x) {
  %r = sub i8 0, %x
  ret i8 %r
}

; fires: same-operands
define i8 @same_operands(i8 %x) {
  %a = or i8 %x, %x
  %r = sub i8 %a, %x
  ret i8 %r
}

; never: same-operands
define i8 @not_same_operands(i8 %x) {
  %r = mul i8 %x, %x
  ret i8 %r
}

; fires: undefined-operand
define i8 @undefined_operand(i8 %x) {
  %r = and i8 %x, undef
  ret i8 %r
}

; never: undefined-operand
define i8 @not_undefined_operand(i8 %x, i8 %y) {
  %r = and i8 %x, %y
  ret i8 %r
}

; fires: boolean-arithmetic
define i1 @boolean_arithmetic(i1 %c, i1 %d) {
  %r = add i1 %c, %d
  ret i1 %r
}

; never: boolean-arithmetic
define i2 @not_boolean_arithmetic(i2 %c, i2 %d) {
  %r = add i2 %c, %d
  ret i2 %r
}

; fires: sub-constant
define i8 @sub_constant(i8 %x) {
  %r = sub nsw i8 %x, -128
  ret i8 %r
}

; never: sub-constant
define i8 @not_sub_constant(i8 %x, i8 %y) {
  %r = sub i8 %x, %y
  ret i8 %r
}

; fires: join-constants
define i8 @join_constants(i8 %x) {
  %a = add nsw i8 %x, 100
  %r = add nsw i8 %a, 100
  ret i8 %r
}

; fires: join-constants
define i8 @join_constants_2(i8 %x) {
  %a = or disjoint i8 %x, 1
  %r = add i8 %a, 3
  ret i8 %r
}

; fires: join-constants
define i8 @join_constants_3(i8 %x) {
  %a = mul i8 %x, 3
  %r = mul i8 %a, 5
  ret i8 %r
}

; never: join-constants
define i8 @not_join_constants(i8 %x) {
  %a = or i8 %x, 1
  %r = add i8 %a, 3
  ret i8 %r
}

; fires: constant-minus
define i8 @constant_minus(i8 %x) {
  %a = sub i8 9, %x
  %r = add i8 %a, 3
  ret i8 %r
}

; fires: constant-minus
define i8 @constant_minus_2(i8 %x) {
  %a = xor i8 %x, -1
  %r = sub i8 3, %a
  ret i8 %r
}

; fires: constant-minus
define i8 @constant_minus_3(i8 %x) {
  %a = add i8 %x, 2
  %r = sub i8 1, %a
  ret i8 %r
}

; never: constant-minus
define i8 @not_constant_minus(i8 %x) {
  %a = xor i8 %x, 7
  %r = add i8 %a, 3
  ret i8 %r
}

; fires: add-cancels
define i8 @add_cancels(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = add i8 %y, %a
  ret i8 %r
}

; fires: add-cancels
define i8 @add_cancels_2(i8 %x, i8 %y) {
  %a = sub i8 7, %y
  %b = sub i8 %y, %x
  %r = add i8 %a, %b
  ret i8 %r
}

; never: add-cancels
define i8 @not_add_cancels(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = add i8 %x, %a
  ret i8 %r
}

; fires: sub-cancels
define i8 @sub_cancels(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %r = sub i8 %x, %a
  ret i8 %r
}

; fires: sub-cancels
define i8 @sub_cancels_2(i8 %x, i8 %y) {
  %a = add i8 %x, 3
  %b = add i8 %y, 3
  %r = sub i8 %a, %b
  ret i8 %r
}

; fires: sub-cancels
define i8 @sub_cancels_3(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %b = sub i8 9, %y
  %r = sub i8 %a, %b
  ret i8 %r
}

; fires: sub-cancels
define i8 @sub_cancels_4(i8 %x) {
  %a = and i8 %x, 7
  %r = sub i8 %x, %a
  ret i8 %r
}

; never: sub-cancels
define i8 @not_sub_cancels(i8 %x, i8 %y) {
  %a = sub i8 %y, %x
  %r = sub i8 %x, %a
  ret i8 %r
}

; fires: negation
define i8 @negation(i8 %x, i8 %y) {
  %a = sub i8 0, %y
  %r = add i8 %x, %a
  ret i8 %r
}

; fires: negation
define i8 @negation_2(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = sub i8 0, %a
  ret i8 %r
}

; fires: negation
define i8 @negation_3(i8 %x) {
  %a = sub i8 0, %x
  %r = mul i8 %a, 3
  ret i8 %r
}

; fires: negation
define i8 @negation_4(i1 %c) {
  %a = zext i1 %c to i8
  %r = sub i8 0, %a
  ret i8 %r
}

; never: negation
define i8 @not_negation(i8 %x, i8 %y) {
  %a = sub i8 0, %x
  %r = sub i8 %a, %y
  ret i8 %r
}

; fires: factor
define i8 @factor(i8 %x) {
  %a = shl i8 %x, 2
  %r = add i8 %a, %x
  ret i8 %r
}

; fires: factor
define i8 @factor_2(i8 %x) {
  %r = add nsw i8 %x, %x
  ret i8 %r
}

; fires: factor
define i8 @factor_3(i8 %x, i8 %y) {
  %a = mul i8 %x, 3
  %b = mul i8 %y, 3
  %r = sub i8 %a, %b
  ret i8 %r
}

; never: factor
define i8 @not_factor(i8 %x, i8 %y) {
  %a = mul i8 %x, 3
  %b = mul i8 %y, 5
  %r = sub i8 %a, %b
  ret i8 %r
}

; fires: mul-constant
define i8 @mul_constant(i8 %x) {
  %r = mul nsw i8 %x, -128
  ret i8 %r
}

; fires: mul-constant
define i8 @mul_constant_2(i8 %x) {
  %a = shl i8 %x, 1
  %r = mul i8 %a, 3
  ret i8 %r
}

; never: mul-constant
define i8 @not_mul_constant(i8 %x) {
  %r = mul i8 %x, 6
  ret i8 %r
}
