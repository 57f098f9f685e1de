; passes: hoist-addresses

declare void @take(ptr)

; Only one path promised to stay in bounds.
; fires: shared-address
define void @two_paths(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %a, label %next
a:
  %u = getelementptr inbounds i8, ptr %p, i64 8
  store i32 1, ptr %u
  br label %next
next:
  br i1 %d, label %b, label %out
b:
  %v = getelementptr i8, ptr %p, i64 8
  store i32 2, ptr %v
  br label %out
out:
  ret void
}

; unchanged
define void @needs_a_register(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = getelementptr i8, ptr %p, i64 8
  call void @take(ptr %u)
  ret void
b:
  %v = getelementptr i8, ptr %p, i64 8
  store ptr %v, ptr %v
  ret void
}
