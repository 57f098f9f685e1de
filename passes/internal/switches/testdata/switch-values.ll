; passes: switch-values

@a = global i8 0
@b = global i8 0
@local = thread_local global i8 0

; fires: linear
; never: packed-bits, lookup-table, same-value
define i32 @steps(i8 %x, i32 %y) {
entry:
  switch i8 %x, label %other [ i8 -2, label %c0 i8 -1, label %c1 i8 0, label %c2 i8 1, label %c3 i8 2, label %c4 ]
c0:
  br label %out
c1:
  br label %out
c2:
  br label %out
c3:
  br label %out
c4:
  br label %out
other:
  br label %out
out:
  %r = phi i32 [ 10, %c0 ], [ 13, %c1 ], [ 16, %c2 ], [ 19, %c3 ], [ 22, %c4 ], [ %y, %other ]
  ret i32 %r
}

; fires: packed-bits
; never: linear
define i8 @small(i8 %x, i8 %y) {
entry:
  switch i8 %x, label %other [ i8 0, label %c0 i8 1, label %c1 i8 3, label %c2 i8 4, label %c3 i8 5, label %c4 ]
c0:
  br label %out
c1:
  br label %out
c2:
  br label %out
c3:
  br label %out
c4:
  br label %out
other:
  br label %out
out:
  %r = phi i8 [ 7, %c0 ], [ -3, %c1 ], [ 9, %c2 ], [ 1, %c3 ], [ 2, %c4 ], [ 4, %other ]
  ret i8 %r
}

; fires: lookup-table
define ptr @addresses(i8 %x, ptr %y) {
entry:
  switch i8 %x, label %other [ i8 0, label %c0 i8 1, label %c1 i8 3, label %c2 ]
c0:
  br label %out
c1:
  br label %out
c2:
  br label %out
other:
  unreachable
out:
  %r = phi ptr [ @a, %c0 ], [ null, %c1 ], [ @b, %c2 ]
  ret ptr %r
}

; fires: same-value
define i32 @same(i8 %x, i32 %y) {
entry:
  switch i8 %x, label %other [ i8 1, label %c0 i8 2, label %c1 i8 3, label %c2 ]
c0:
  br label %out
c1:
  br label %out
c2:
  br label %out
other:
  br label %out
out:
  %r = phi i32 [ 5, %c0 ], [ 5, %c1 ], [ 5, %c2 ], [ %y, %other ]
  ret i32 %r
}

; unchanged
define i32 @hole_is_no_constant(i8 %x, i32 %y) {
entry:
  switch i8 %x, label %other [ i8 0, label %c0 i8 1, label %c1 i8 3, label %c2 i8 4, label %c3 i8 5, label %c4 ]
c0:
  br label %out
c1:
  br label %out
c2:
  br label %out
c3:
  br label %out
c4:
  br label %out
other:
  br label %out
out:
  %r = phi i32 [ 7, %c0 ], [ 3, %c1 ], [ 9, %c2 ], [ 1, %c3 ], [ 2, %c4 ], [ %y, %other ]
  ret i32 %r
}

; unchanged
define ptr @address_of_this_thread(i8 %x, ptr %y) {
entry:
  switch i8 %x, label %other [ i8 0, label %c0 i8 1, label %c1 i8 2, label %c2 ]
c0:
  br label %out
c1:
  br label %out
c2:
  br label %out
other:
  unreachable
out:
  %r = phi ptr [ @a, %c0 ], [ @local, %c1 ], [ @b, %c2 ]
  ret ptr %r
}

; unchanged
define i32 @sparse(i8 %x, i32 %y) {
entry:
  switch i8 %x, label %other [ i8 0, label %c0 i8 10, label %c1 i8 30, label %c2 i8 40, label %c3 i8 50, label %c4 ]
c0:
  br label %out
c1:
  br label %out
c2:
  br label %out
c3:
  br label %out
c4:
  br label %out
other:
  br label %out
out:
  %r = phi i32 [ 7, %c0 ], [ 3, %c1 ], [ 9, %c2 ], [ 1, %c3 ], [ 2, %c4 ], [ 0, %other ]
  ret i32 %r
}

; unchanged
define i64 @table_forbidden(i32 %x) "no-jump-tables"="true" {
entry:
  switch i32 %x, label %out [ i32 0, label %a i32 1, label %b i32 2, label %c i32 3, label %d i32 4, label %e ]
a:
  br label %out
b:
  br label %out
c:
  br label %out
d:
  br label %out
e:
  br label %out
out:
  %r = phi i64 [ 0, %entry ], [ 9, %a ], [ 2, %b ], [ 7, %c ], [ 4, %d ], [ 1, %e ]
  ret i64 %r
}

; fires: linear
define i64 @needs_no_table(i32 %x) "no-jump-tables"="true" {
entry:
  switch i32 %x, label %out [ i32 0, label %a i32 1, label %b i32 2, label %c i32 3, label %d i32 4, label %e ]
a:
  br label %out
b:
  br label %out
c:
  br label %out
d:
  br label %out
e:
  br label %out
out:
  %r = phi i64 [ 0, %entry ], [ 3, %a ], [ 5, %b ], [ 7, %c ], [ 9, %d ], [ 11, %e ]
  ret i64 %r
}
