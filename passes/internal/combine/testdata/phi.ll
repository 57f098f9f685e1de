; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: trivial-phi
define i8 @trivial_phi(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ %x, %right ]
  ret i8 %r
}

; never: trivial-phi
define i8 @not_trivial_phi(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ 0, %right ]
  ret i8 %r
}

; fires: phi-of-undef
define i8 @phi_of_undef(i1 %c, i8 noundef %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ undef, %right ]
  ret i8 %r
}

; never: phi-of-undef
define i8 @not_phi_of_undef(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ undef, %right ]
  ret i8 %r
}

; never: phi-of-undef
define i8 @not_phi_of_undef_2(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i8 %x, 1
  br label %join
right:
  br label %join
join:
  %r = phi i8 [ %a, %left ], [ poison, %right ]
  ret i8 %r
}

; fires: phi-of-condition
define i1 @phi_of_condition(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i1 [ true, %left ], [ false, %right ]
  ret i1 %r
}

; never: phi-of-condition
define i1 @not_phi_of_condition(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %right, label %join
right:
  br label %join
join:
  %r = phi i1 [ true, %left ], [ false, %right ]
  ret i1 %r
}

; fires: phi-same-operation
define i8 @phi_same_operation(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nsw nuw i8 %x, 3
  br label %join
right:
  %b = add nsw i8 %y, 3
  br label %join
join:
  %r = phi i8 [ %a, %left ], [ %b, %right ]
  ret i8 %r
}

; never: phi-same-operation
define i8 @not_phi_same_operation(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = udiv i8 %x, 3
  br label %join
right:
  %b = udiv i8 %x, 5
  br label %join
join:
  %r = phi i8 [ %a, %left ], [ %b, %right ]
  ret i8 %r
}

; fires: into-phi
define i1 @into_phi(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %p = phi i8 [ %x, %left ], [ 0, %right ]
  %r = icmp eq i8 %p, 3
  ret i1 %r
}

; never: into-phi
define i8 @not_into_phi(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %p = phi i8 [ %x, %left ], [ 2, %right ]
  %r = udiv i8 9, %p
  ret i8 %r
}
