; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: join-compares
define i1 @join_compares(i8 %x, i8 %y) {
  %a = icmp slt i8 %x, %y
  %b = icmp eq i8 %y, %x
  %r = or i1 %a, %b
  ret i1 %r
}

; never: join-compares
define i1 @not_join_compares(i8 %x, i8 %y) {
  %a = icmp slt i8 %x, %y
  %b = icmp ugt i8 %x, %y
  %r = or i1 %a, %b
  ret i1 %r
}

; fires: join-ranges
define i1 @join_ranges(i8 %x) {
  %a = icmp sgt i8 %x, 47
  %b = icmp slt i8 %x, 58
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; fires: join-ranges
define i1 @join_ranges_2(i8 %x) {
  %s = add nsw i8 %x, 3
  %a = icmp eq i8 %x, 2
  %b = icmp ult i8 %s, 5
  %r = select i1 %a, i1 true, i1 %b
  ret i1 %r
}

; fires: join-ranges
define i1 @join_ranges_3(i1 %c, i8 %x) {
  %a = icmp slt i8 %x, 0
  %b = icmp sgt i8 %x, 31
  %o = or i1 %c, %a
  %r = or i1 %o, %b
  ret i1 %r
}

; fires: join-ranges
define i1 @join_ranges_4(i1 %c, i8 %x) {
  %a = icmp sgt i8 %x, 0
  %b = icmp slt i8 %x, 31
  %o = select i1 %a, i1 %c, i1 false
  %r = and i1 %o, %b
  ret i1 %r
}

; never: join-ranges
define i1 @not_join_ranges(i8 %x) {
  %a = icmp eq i8 %x, 1
  %b = icmp eq i8 %x, 4
  %r = or i1 %a, %b
  ret i1 %r
}

; fires: join-bit-tests
define i1 @join_bit_tests(i8 %x) {
  %m = and i8 %x, 3
  %a = icmp eq i8 %m, 1
  %n = and i8 %x, 8
  %b = icmp ne i8 %n, 0
  %r = and i1 %a, %b
  ret i1 %r
}

; never: join-bit-tests
define i1 @not_join_bit_tests(i8 %x) {
  %m = and i8 %x, 3
  %a = icmp ne i8 %m, 0
  %n = and i8 %x, 12
  %b = icmp ne i8 %n, 0
  %r = and i1 %a, %b
  ret i1 %r
}
