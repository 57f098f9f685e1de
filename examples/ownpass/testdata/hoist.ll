; passes: loop-form,hoist

declare i1 @more(i32)

; fires: hoist/hoist
define void @repeats(i32 %x) {
entry:
  br label %top
top:
  %square = mul i32 %x, %x
  %again = call i1 @more(i32 %square)
  br i1 %again, label %top, label %done
done:
  ret void
}
