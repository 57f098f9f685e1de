; passes: if-convert

declare void @effect()

; fires: diamond
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  %p = add nsw i32 %x, 1
  br label %join
b:
  %q = shl i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %p, %a ], [ %q, %b ]
  ret i32 %r
}

; fires: triangle, diamond
define i32 @nested(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %outer, label %other
outer:
  br i1 %d, label %inner, label %meet
inner:
  %p = mul i32 %x, 3
  br label %meet
meet:
  %m = phi i32 [ %p, %inner ], [ 7, %outer ]
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ %m, %meet ], [ 9, %other ]
  ret i32 %r
}

; The other arm may be poison, so undef cannot become it.
; fires: triangle
define i32 @undef_arm(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %join
a:
  br label %join
join:
  %r = phi i32 [ %x, %a ], [ undef, %entry ]
  ret i32 %r
}

; unchanged
define i32 @guarded_division(i32 %x, i32 %y) {
entry:
  %c = icmp ne i32 %y, 0
  br i1 %c, label %a, label %join
a:
  %p = udiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %p, %a ], [ 0, %entry ]
  ret i32 %r
}

; unchanged
define i32 @division_by_minus_one(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %a, label %join
a:
  %p = sdiv i32 %x, -1
  br label %join
join:
  %r = phi i32 [ %p, %a ], [ 0, %entry ]
  ret i32 %r
}

; unchanged
define i32 @guarded_load(ptr %p) {
entry:
  %c = icmp ne ptr %p, null
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ %v, %a ], [ 0, %b ]
  ret i32 %r
}

; unchanged
define void @call_in_arm(i1 %c) {
entry:
  br i1 %c, label %a, label %join
a:
  call void @effect()
  br label %join
join:
  ret void
}

; unchanged
define i32 @fuzzed(i1 %c, i32 %x) optforfuzzing {
entry:
  br i1 %c, label %arm, label %join
arm:
  %y = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %y, %arm ], [ %x, %entry ]
  ret i32 %r
}
