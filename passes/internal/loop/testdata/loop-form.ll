; passes: loop-form

declare i1 @more()

; fires: new-block
define i32 @two_of_each(i1 %skip, i1 %other) {
entry:
  br i1 %skip, label %done, label %choose
choose:
  br i1 %other, label %top, label %side
side:
  br label %top
top:
  %i = phi i32 [ 0, %choose ], [ 1, %side ], [ 2, %top ], [ %i, %latch ]
  %a = call i1 @more()
  br i1 %a, label %top, label %latch
latch:
  %b = call i1 @more()
  br i1 %b, label %top, label %done
done:
  %r = phi i32 [ 7, %entry ], [ %i, %latch ]
  ret i32 %r
}

; unchanged
define void @normal() {
entry:
  br label %top
top:
  %a = call i1 @more()
  br i1 %a, label %top, label %done
done:
  ret void
}
