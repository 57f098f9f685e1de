; passes: dead-blocks

; fires: dead-block
define i32 @dead_loop(i1 %c) {
entry:
  br label %join
dead:
  %self = add i32 %self, 1
  br i1 %c, label %dead, label %join
join:
  %r = phi i32 [ 0, %entry ], [ %self, %dead ]
  ret i32 %r
}

; unchanged
define ptr @address_taken() {
entry:
  ret ptr blockaddress(@address_taken, %label)
label:
  unreachable
}
