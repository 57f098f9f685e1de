define i32 @first(i32 %x) {
  %dead = mul i32 %x, 3
  ret i32 %x
}

define i32 @victim(i32 %x) {
  %y = add i32 %x, 1
  %dead = mul i32 %x, 3
  ret i32 %y
}

define i32 @last(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
