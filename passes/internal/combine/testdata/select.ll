; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: select-decided
define i8 @select_decided(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 poison
  ret i8 %r
}

; %x may be poison, which is worse than undef.
; never: select-decided
define i8 @not_select_decided(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}

; fires: select-on-not
define i8 @select_on_not(i1 %c, i8 %x) {
  %n = xor i1 %c, true
  %r = select i1 %n, i8 %x, i8 3
  ret i8 %r
}

; never: select-on-not
define i8 @not_select_on_not(i1 %c, i1 %d, i8 %x) {
  %n = xor i1 %c, %d
  %r = select i1 %n, i8 %x, i8 3
  ret i8 %r
}

; fires: select-boolean
define i1 @select_boolean(i1 %c, i1 noundef %d) {
  %r = select i1 %c, i1 %d, i1 %c
  ret i1 %r
}

; fires: select-boolean
define i1 @select_boolean_2(i1 %c, i8 %x) {
  %a = icmp eq i8 %x, 0
  %r = select i1 %a, i1 false, i1 %c
  ret i1 %r
}

; %d may be poison where %c is false.
; never: select-boolean
define i1 @not_select_boolean(i1 %c, i1 %d) {
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

; fires: select-to-extension
define i8 @select_to_extension(i8 %x) {
  %a = icmp ugt i8 %x, 9
  %r = select i1 %a, i8 0, i8 -1
  ret i8 %r
}

; fires: select-to-extension
define i8 @select_to_extension_2(i1 %c, i8 %x) {
  %a = add nsw i8 %x, 1
  %r = select i1 %c, i8 %a, i8 %x
  ret i8 %r
}

; never: select-to-extension
define i8 @not_select_to_extension(i1 %c) {
  %r = select i1 %c, i8 2, i8 0
  ret i8 %r
}

; fires: select-equal
define i8 @select_equal(i8 %x, i8 %y) {
  %a = icmp eq i8 %x, %y
  %r = select i1 %a, i8 %x, i8 %y
  ret i8 %r
}

; fires: select-equal
define ptr @select_equal_2(ptr %p) {
  %a = icmp eq ptr %p, null
  %r = select i1 %a, ptr null, ptr %p
  ret ptr %r
}

; fires: select-before-extension
define i8 @select_before_extension(i1 %c, i1 %d) {
  %a = zext i1 %d to i8
  %r = select i1 %c, i8 %a, i8 0
  ret i8 %r
}

; never: select-before-extension
define i8 @not_select_before_extension(i1 %c, i1 %d) {
  %a = zext i1 %d to i8
  %r = select i1 %c, i8 %a, i8 2
  ret i8 %r
}

; Equal pointers may reach different objects.
; never: select-equal
define ptr @not_select_equal(ptr %p, ptr %q) {
  %a = icmp eq ptr %p, %q
  %r = select i1 %a, ptr %p, ptr %q
  ret ptr %r
}

; fires: select-special-case
define i8 @select_special_case(i8 %x) {
  %c = icmp eq i8 %x, -128
  %a = sub nsw i8 0, %x
  %r = select i1 %c, i8 %x, i8 %a
  ret i8 %r
}

; never: select-special-case
define i8 @not_select_special_case(i8 %x) {
  %c = icmp eq i8 %x, 0
  %a = add i8 %x, -1
  %r = select i1 %c, i8 0, i8 %a
  ret i8 %r
}

; fires: select-nested
define i8 @select_nested(i1 %c, i8 %x) {
  %a = select i1 %c, i8 %x, i8 3
  %r = select i1 %c, i8 %a, i8 4
  ret i8 %r
}

; never: select-nested
define i8 @not_select_nested(i1 %c, i1 %d, i8 %x) {
  %a = select i1 %d, i8 %x, i8 3
  %r = select i1 %c, i8 %a, i8 4
  ret i8 %r
}

; fires: select-same-operation
define i8 @select_same_operation(i1 %c, i8 %x, i8 %y) {
  %a = add nsw i8 %x, 3
  %b = add nuw i8 %y, 3
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}

; never: select-same-operation
define i8 @not_select_same_operation(i1 %c, i8 %x, i8 %y) {
  %a = udiv i8 3, %x
  %b = udiv i8 3, %y
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}

; fires: min-max
define i8 @min_max(i8 %x, i8 %y) {
  %a = icmp slt i8 %x, %y
  %r = select i1 %a, i8 %y, i8 %x
  ret i8 %r
}

; fires: min-max
define i8 @min_max_2(i8 %x) {
  %a = icmp ule i8 %x, 9
  %r = select i1 %a, i8 %x, i8 9
  ret i8 %r
}

; never: min-max
define i8 @not_min_max(i8 %x) {
  %a = icmp ult i8 %x, 9
  %r = select i1 %a, i8 %x, i8 7
  ret i8 %r
}

; fires: abs
define i8 @abs(i8 %x) {
  %a = icmp slt i8 %x, 0
  %n = sub nsw i8 0, %x
  %r = select i1 %a, i8 %n, i8 %x
  ret i8 %r
}

; never: abs
define i8 @not_abs(i8 %x) {
  %a = icmp slt i8 %x, 0
  %n = sub nsw i8 0, %x
  %r = select i1 %a, i8 %x, i8 %n
  ret i8 %r
}

; fires: into-select
define i8 @into_select(i1 %c) {
  %a = select i1 %c, i8 3, i8 5
  %r = sub i8 20, %a
  ret i8 %r
}

; never: into-select
define i8 @not_into_select(i1 %c, i8 %x) {
  %a = select i1 %c, i8 3, i8 %x
  %r = mul i8 %a, 3
  ret i8 %r
}
