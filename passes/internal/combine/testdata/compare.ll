; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

declare i8 @llvm.scmp.i8.i8(i8, i8)

; fires: compare-self
define i1 @compare_self(i8 %x) {
  %r = icmp sle i8 %x, %x
  ret i1 %r
}

; never: compare-self
define i1 @not_compare_self(float %x) {
  %r = fcmp oeq float %x, %x
  ret i1 %r
}

; fires: compare-extended
define i1 @compare_extended(i8 %x) {
  %a = sext i8 %x to i16
  %r = icmp eq i16 %a, -3
  ret i1 %r
}

; fires: compare-extended
define i1 @compare_extended_2(i8 %x, i8 %y) {
  %a = zext i8 %x to i16
  %b = zext i8 %y to i16
  %r = icmp slt i16 %a, %b
  ret i1 %r
}

; never: compare-extended
define i1 @not_compare_extended(i8 %x) {
  %a = sext i8 %x to i16
  %r = icmp ult i16 %a, 200
  ret i1 %r
}

; fires: compare-boolean
define i1 @compare_boolean(i1 %c) {
  %r = icmp eq i1 %c, false
  ret i1 %r
}

; fires: compare-boolean
define i1 @compare_boolean_2(i1 %c, i1 %d) {
  %r = icmp ne i1 %c, %d
  ret i1 %r
}

; never: compare-boolean
define i1 @not_compare_boolean(i1 %c, i1 %d) {
  %r = icmp slt i1 %c, %d
  ret i1 %r
}

; fires: compare-known
define i1 @compare_known(i8 %x) {
  %a = ashr i8 %x, 4
  %r = icmp slt i8 %a, 8
  ret i1 %r
}

; fires: compare-known
define i1 @compare_known_2(i8 %x, i8 %y) {
  %a = and i8 %x, 7
  %b = or i8 %y, 8
  %r = icmp ult i8 %a, %b
  ret i1 %r
}

; never: compare-known
define i1 @not_compare_known(i8 %x) {
  %a = ashr i8 %x, 4
  %r = icmp slt i8 %a, 7
  ret i1 %r
}

; fires: strict-compare
define i1 @strict_compare(i8 %x) {
  %r = icmp sle i8 %x, 5
  ret i1 %r
}

; never: strict-compare
define i1 @not_strict_compare(i8 %x) {
  %r = icmp slt i8 %x, 5
  ret i1 %r
}

; fires: compare-offset
define i1 @compare_offset(i8 %x) {
  %a = add i8 %x, 3
  %r = icmp eq i8 %a, 5
  ret i1 %r
}

; fires: compare-offset
define i1 @compare_offset_2(i8 %x) {
  %a = add nsw i8 %x, 3
  %r = icmp slt i8 %a, 5
  ret i1 %r
}

; never: compare-offset
define i1 @not_compare_offset(i8 %x) {
  %a = add i8 %x, 3
  %r = icmp slt i8 %a, 5
  ret i1 %r
}

; fires: compare-undone
define i1 @compare_undone(i8 %x, i8 %y) {
  %a = sub nsw i8 %x, %y
  %r = icmp sgt i8 %a, -1
  ret i1 %r
}

; fires: compare-undone
define i1 @compare_undone_2(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = icmp eq i8 %a, 0
  ret i1 %r
}

; fires: compare-undone
define i1 @compare_undone_3(i8 %x) {
  %a = xor i8 %x, 3
  %r = icmp eq i8 %a, 5
  ret i1 %r
}

; fires: compare-undone
define i1 @compare_undone_4(i8 %x) {
  %a = sub i8 9, %x
  %r = icmp eq i8 %a, 5
  ret i1 %r
}

; fires: compare-undone
define i1 @compare_undone_5(i8 %x, i8 %y) {
  %a = shl nuw i8 %x, %y
  %r = icmp ne i8 %a, 0
  ret i1 %r
}

; fires: compare-undone
define i1 @compare_undone_6(i8 %x) {
  %a = sdiv exact i8 %x, 3
  %r = icmp ne i8 %a, 0
  ret i1 %r
}

; fires: compare-undone
define i1 @compare_undone_7(i8 %x) {
  %a = lshr i8 %x, 3
  %r = icmp ne i8 %a, 0
  ret i1 %r
}

; never: compare-undone
define i1 @not_compare_undone(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %r = icmp slt i8 %a, 0
  ret i1 %r
}

; fires: compare-mask
define i1 @compare_mask(i8 %x) {
  %a = and i8 %x, 4
  %r = icmp eq i8 %a, 4
  ret i1 %r
}

; fires: compare-mask
define i1 @compare_mask_2(i8 %x) {
  %a = and i8 %x, -128
  %r = icmp eq i8 %a, 0
  ret i1 %r
}

; fires: compare-mask
define i1 @compare_mask_3(i8 %x) {
  %s = lshr i8 %x, 2
  %a = and i8 %s, 3
  %r = icmp eq i8 %a, 1
  ret i1 %r
}

; never: compare-mask
define i1 @not_compare_mask(i8 %x) {
  %a = and i8 %x, 6
  %r = icmp eq i8 %a, 6
  ret i1 %r
}

; fires: compare-common-term
define i1 @compare_common_term(i8 %x, i8 %y) {
  %a = add nsw i8 %x, %y
  %r = icmp slt i8 %x, %a
  ret i1 %r
}

; fires: compare-common-term
define i1 @compare_common_term_2(i8 %x, i8 %y) {
  %a = add i8 %x, 3
  %b = add i8 %y, 3
  %r = icmp eq i8 %a, %b
  ret i1 %r
}

; never: compare-common-term
define i1 @not_compare_common_term(i8 %x, i8 %y) {
  %a = add nsw i8 %x, %y
  %r = icmp ult i8 %a, %x
  ret i1 %r
}

; fires: compare-wrapped
define i1 @compare_wrapped(i8 %x) {
  %a = add i8 %x, -1
  %r = icmp ult i8 %a, %x
  ret i1 %r
}

; fires: compare-wrapped
define i1 @compare_wrapped_2(i8 %x) {
  %a = add i8 %x, 5
  %r = icmp sle i8 %x, %a
  ret i1 %r
}

; never: compare-wrapped
define i1 @not_compare_wrapped(i8 %x, i8 %y) {
  %a = add i8 %x, -1
  %r = icmp ult i8 %a, %y
  ret i1 %r
}

; fires: compare-three-way
define i1 @compare_three_way(i8 %x, i8 %y) {
  %a = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  %r = icmp slt i8 %a, 1
  ret i1 %r
}

; never: compare-three-way
define i1 @not_compare_three_way(i8 %x, i8 %y) {
  %a = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  %r = icmp slt i8 %a, %x
  ret i1 %r
}

; fires: compare-select
define i1 @compare_select(i1 %c, i8 %x) {
  %a = select i1 %c, i8 3, i8 %x
  %r = icmp eq i8 %a, 0
  ret i1 %r
}

; never: compare-select
define i1 @not_compare_select(i1 %c, i8 %x, i8 %y) {
  %a = select i1 %c, i8 %y, i8 %x
  %r = icmp eq i8 %a, 0
  ret i1 %r
}
