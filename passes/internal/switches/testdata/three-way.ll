; passes: three-way,combine,cleanup

declare i8 @llvm.ucmp.i8.i32(i32, i32)
declare i8 @llvm.scmp.i8.i32(i32, i32)

; fires: switch-on-order
define i32 @matches(i32 noundef %x, i32 noundef %y) {
entry:
  %order = call i8 @llvm.ucmp.i8.i32(i32 %x, i32 %y)
  switch i8 %order, label %done [
    i8 -1, label %less
    i8 0, label %equal
  ]
less:
  br label %done
equal:
  ret i32 0
done:
  %r = phi i32 [ %x, %entry ], [ %y, %less ]
  ret i32 %r
}

; fires: test-of-phi
define i1 @pairs(i32 %a, i32 %b, i32 %c, i32 %d) {
entry:
  %first = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  %tie = icmp eq i32 %a, %b
  br i1 %tie, label %second, label %done
second:
  %then = call i8 @llvm.scmp.i8.i32(i32 %c, i32 %d)
  br label %done
done:
  %order = phi i8 [ %first, %entry ], [ %then, %second ]
  %less = icmp slt i8 %order, 0
  ret i1 %less
}
