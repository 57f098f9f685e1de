; passes: const-args

@taken = global ptr @escapes
declare void @use(i32)

; fires: constant-argument
define internal i32 @scale(i32 noundef %x, i32 noundef %factor) {
  %y = mul i32 %x, %factor
  call void @pass_on(i32 %factor)
  ret i32 %y
}

; The constant comes through two calls, and round the recursion.
; fires: constant-argument
define internal void @pass_on(i32 %k) {
  call void @use(i32 %k)
  call void @pass_on(i32 %k)
  ret void
}

; unchanged
define internal void @varies(i32 %k) {
  call void @use(i32 %k)
  ret void
}

; unchanged
define internal void @escapes(i32 %k) {
  call void @use(i32 %k)
  ret void
}

; unchanged
define i32 @zero() {
  call void @use(i32 0)
  ret i32 0
}

; Another copy may return something else, or use its argument.
; unchanged
define weak i32 @replaceable(i32 %ignored) {
  ret i32 0
}

; fires: constant-result, unused-argument
define i32 @caller(i32 %x) {
  call void @varies(i32 1)
  call void @varies(i32 2)
  call void @escapes(i32 1)
  %a = call i32 @zero()
  %b = call i32 @replaceable(i32 %a)
  %c = call i32 @scale(i32 noundef %b, i32 noundef 3)
  %d = call i32 @scale(i32 noundef %c, i32 noundef 3)
  ret i32 %d
}
