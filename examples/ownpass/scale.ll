define i32 @scale(i32 %x, i32 %y) {
  %a = mul i32 %x, 8
  %b = mul i32 %y, 6
  %sum = add i32 %a, %b
  ret i32 %sum
}
