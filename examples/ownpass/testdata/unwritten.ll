; passes: unwritten,combine,dead-globals

@limit = internal global i32 8
@count = internal global i32 0

; fires: unwritten/constant
define i32 @reads() {
  %x = load i32, ptr @limit
  %y = load i32, ptr @count
  %z = add i32 %y, %x
  store i32 %z, ptr @count
  ret i32 %z
}
