define i32 @victim(i32 %x) {
  %y = add i32 %x, 1
  %z = mul i32 %y, %y
  ret i32 %z
}
