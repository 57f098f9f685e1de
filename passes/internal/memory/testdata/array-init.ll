; passes: array-init<max-elements=4>

@three = private constant [3 x i32] [i32 1, i32 2, i32 3]
@five = private constant [5 x i8] c"abcde"
@mixed = private constant { ptr, [2 x float] } { ptr @three, [2 x float] [float 1.0, float -0.0] }
@padded = private constant { i8, i32 } { i8 1, i32 2 }
@variable = global [3 x i32] [i32 1, i32 2, i32 3]
@replaceable = weak constant [3 x i32] [i32 1, i32 2, i32 3]

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; fires: expand
define void @expanded(ptr %p, ptr %q, ptr %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %p, ptr @three, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @mixed, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr getelementptr (i8, ptr @five, i64 3), i64 2, i1 false)
  ret void
}

; unchanged
define void @not_a_few_whole_elements(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @five, i64 5, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @three, i64 6, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @three, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @padded, i64 8, i1 false)
  ret void
}

; unchanged
define void @not_constant_or_volatile(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @variable, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @replaceable, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @three, i64 12, i1 true)
  ret void
}
