; passes: dup-return

declare void @effect()

; fires: copy-return
define i32 @jumps(i32 %k) {
entry:
  switch i32 %k, label %out [ i32 1, label %a i32 2, label %b ]
a:
  call void @effect()
  br label %out
b:
  br label %out
out:
  %r = phi i32 [ 0, %entry ], [ 1, %a ], [ %k, %b ]
  ret i32 %r
}

; unchanged
define void @does_more(i1 %c) {
entry:
  br i1 %c, label %a, label %out
a:
  br label %out
out:
  call void @effect()
  ret void
}

; fires: copy-return
define void @resumes() personality ptr @effect {
entry:
  invoke void @effect() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %out
out:
  resume { ptr, i32 } %e
}

