define i32 @slot(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @dead(i32 %x) {
  %unused = mul i32 %x, 3
  ret i32 %x
}
