; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

declare void @quiet() nounwind

; fires: branch-on-not
define i8 @branch_on_not(i1 %c) {
entry:
  %n = xor i1 %c, true
  br i1 %n, label %left, label %right, !prof !{!"branch_weights", i32 1, i32 9}
left:
  ret i8 1
right:
  ret i8 2
}

; never: branch-on-not
define i8 @not_branch_on_not(i1 %c, i1 %d) {
entry:
  %n = xor i1 %c, %d
  br i1 %n, label %left, label %right
left:
  ret i8 1
right:
  ret i8 2
}

; fires: branch-predicate
define i8 @branch_predicate(i8 %x) {
entry:
  %c = icmp ne i8 %x, 0
  br i1 %c, label %left, label %right
left:
  ret i8 1
right:
  ret i8 2
}

; never: branch-predicate
define i8 @not_branch_predicate(i8 %x, ptr %p) {
entry:
  %c = icmp ne i8 %x, 0
  store i1 %c, ptr %p
  br i1 %c, label %left, label %right
left:
  ret i8 1
right:
  ret i8 2
}

; fires: before-unreachable
define void @before_unreachable(ptr %p) {
  store i8 0, ptr %p
  unreachable
}

declare void @rt.use(ptr)

; unchanged
define void @marker_before_unreachable(ptr %p) {
  call void @rt.use(ptr %p)
  unreachable
}

; never: before-unreachable
define void @not_before_unreachable() {
  call void @quiet()
  unreachable
}
