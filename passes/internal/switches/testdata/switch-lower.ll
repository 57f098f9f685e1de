; passes: switch-lower<min-table=4>

; fires: cascade
; never: bit-test, jump-table, search-tree
define i32 @few(i8 %x) {
entry:
  switch i8 %x, label %out [ i8 -1, label %out i8 0, label %out i8 100, label %a ]
a:
  br label %out
out:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 2, %a ]
  ret i32 %r
}

; fires: bit-test
; never: cascade
define i1 @is_space(i8 %x) {
entry:
  switch i8 %x, label %no [ i8 9, label %yes i8 10, label %yes i8 13, label %yes i8 32, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}

; fires: search-tree, jump-table, cascade
define i32 @dense_and_sparse(i64 %x) {
entry:
  switch i64 %x, label %out [ i64 -9223372036854775808, label %a i64 1, label %a i64 2, label %b i64 3, label %c i64 4, label %d i64 9223372036854775807, label %b ]
a:
  br label %out
b:
  br label %out
c:
  br label %out
d:
  br label %out
out:
  %r = phi i32 [ 0, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %c ], [ 4, %d ]
  ret i32 %r
}

; unchanged
define i32 @a_table_already(i32 %x) {
entry:
  switch i32 %x, label %a [ i32 1, label %b i32 2, label %c i32 3, label %d i32 5, label %a ]
a:
  ret i32 0
b:
  ret i32 1
c:
  ret i32 2
d:
  ret i32 3
}

; fires: search-tree
; never: jump-table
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
