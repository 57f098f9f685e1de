; passes: switch-simplify

declare void @effect()

; fires: constant-switch
define i32 @constant() {
entry:
  switch i32 2, label %a [ i32 2, label %b i32 3, label %a ]
a:
  ret i32 0
b:
  ret i32 1
}

; fires: case-to-default, single-case
define i32 @to_default(i32 %x) {
entry:
  switch i32 %x, label %a [ i32 2, label %a i32 3, label %b ]
a:
  %r = phi i32 [ 5, %entry ], [ 5, %entry ]
  ret i32 %r
b:
  ret i32 1
}

; fires: unwrap-offset, unwrap-cast, impossible-case
define i32 @wrapped(i8 %x) {
entry:
  %wide = sext i8 %x to i32
  %y = add i32 %wide, 10
  switch i32 %y, label %a [ i32 9, label %b i32 12, label %c i32 265, label %c ]
a:
  ret i32 0
b:
  ret i32 1
c:
  ret i32 2
}

; never: unwrap-cast, impossible-case
define i32 @truncated(i32 %x) {
entry:
  %y = trunc i32 %x to i8
  switch i8 %y, label %a [ i8 1, label %b i8 -1, label %b ]
a:
  ret i32 0
b:
  ret i32 1
}

; fires: switch-on-select
define i32 @selected(i1 %c) {
entry:
  %x = select i1 %c, i32 2, i32 7
  switch i32 %x, label %a [ i32 2, label %b i32 3, label %d i32 6, label %d ]
a:
  ret i32 0
b:
  ret i32 1
d:
  ret i32 2
}

; unchanged
define i32 @selected_unknown(i1 %c, i32 %y, i32 %z) {
entry:
  %s = add i32 %y, %z
  %x = select i1 %c, i32 2, i32 %s
  switch i32 %x, label %a [ i32 2, label %b i32 3, label %b ]
a:
  ret i32 0
b:
  ret i32 1
}

; The second test of 1 can never pass, and the edges to %out bring different values.
; fires: compare-chain
define i32 @chain(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %out, label %second
second:
  %d = icmp ne i32 %x, 2
  br i1 %d, label %third, label %out
third:
  switch i32 %x, label %out [ i32 1, label %late i32 4, label %late ]
late:
  ret i32 4
out:
  %r = phi i32 [ 10, %entry ], [ 20, %second ], [ 30, %third ]
  ret i32 %r
}

; unchanged
define i32 @effect_in_chain(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %a, label %second
second:
  call void @effect()
  %d = icmp eq i32 %x, 2
  br i1 %d, label %a, label %b
a:
  ret i32 0
b:
  ret i32 1
}

; fires: compare-tree
define i32 @tree(i32 %x) {
entry:
  %c = icmp ne i32 %x, 32
  %y = add i32 %x, -9
  %d = icmp ugt i32 %y, 1
  %both = select i1 %c, i1 %d, i1 false
  br i1 %both, label %a, label %b
a:
  ret i32 0
b:
  ret i32 1
}

; unchanged
define i32 @two_subjects(i32 %x, i32 %y) {
entry:
  %c = icmp eq i32 %x, 1
  %d = icmp eq i32 %y, 2
  %either = or i1 %c, %d
  br i1 %either, label %a, label %b
a:
  ret i32 0
b:
  ret i32 1
}
