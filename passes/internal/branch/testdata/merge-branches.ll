; passes: merge-branches

; fires: and
define i32 @both(i32 %x, i32 %y) {
entry:
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %second, label %no
second:
  %s = add nsw i32 %x, %y
  %d = icmp slt i32 %s, 9
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; fires: or
define i32 @either_inverted(i1 %c, float %y) {
entry:
  br i1 %c, label %yes, label %second
second:
  %d = fcmp olt float %y, 1.0
  br i1 %d, label %no, label %yes
yes:
  ret i32 1
no:
  ret i32 0
}

; fires: and
define i32 @first_inverted(i32 %x, i1 %d) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %no, label %second
second:
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; unchanged
define i32 @guarded_load(ptr %p) {
entry:
  %c = icmp ne ptr %p, null
  br i1 %c, label %second, label %no
second:
  %d = load i1, ptr %p
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; unchanged
define i32 @phis_differ(i1 %c, i1 %d) {
entry:
  br i1 %c, label %yes, label %second
second:
  br i1 %d, label %yes, label %no
yes:
  %r = phi i32 [ 1, %entry ], [ 2, %second ]
  ret i32 %r
no:
  ret i32 0
}

; unchanged
define i32 @fuzzed(i1 %c, i1 %d) optforfuzzing {
entry:
  br i1 %c, label %second, label %no
second:
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
