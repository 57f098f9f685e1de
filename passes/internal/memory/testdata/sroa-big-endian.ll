; passes: sroa
target datalayout = "E-i64:64-n32:64"

; fires: split-integer
define i32 @joined(i8 %first) {
  %s = alloca [4 x i8]
  store i32 16909060, ptr %s
  store i8 %first, ptr %s
  %v = load i32, ptr %s
  ret i32 %v
}

; fires: split-slot
define i8 @second_byte() {
  %s = alloca [4 x i8]
  store i32 16909060, ptr %s
  %p = getelementptr i8, ptr %s, i64 1
  %v = load i8, ptr %p
  ret i8 %v
}
