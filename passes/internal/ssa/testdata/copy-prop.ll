; passes: copy-prop

; fires: copy, trivial-phi
define ptr @copies(ptr %p, i1 %c) {
entry:
  %a = bitcast ptr %p to ptr
  %b = getelementptr { i32, i32 }, ptr %a, i64 0, i32 0
  %s = select i1 %c, ptr %b, ptr %p
  br label %loop
loop:
  %phi = phi ptr [ %s, %entry ], [ %phi, %loop ]
  br i1 %c, label %loop, label %exit
exit:
  ret ptr %phi
}

; fires: trivial-phi
define i32 @no_real_input(i1 %c) {
entry:
  ret i32 0
dead:
  %phi = phi i32 [ %phi, %dead ]
  br i1 %c, label %dead, label %exit
exit:
  ret i32 %phi
}

; unchanged
define ptr @no_copies(ptr %p, i1 %c) {
entry:
  %q = getelementptr i8, ptr %p, i64 1
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %phi = phi ptr [ %p, %entry ], [ %q, %then ]
  ret ptr %phi
}
