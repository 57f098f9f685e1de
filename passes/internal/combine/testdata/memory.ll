; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

@text = constant [4 x i8] c"abc\00"
@table = constant [2 x ptr] [ptr null, ptr @text]
@replaceable = weak constant i8 1
@aligned = global [8 x i8] zeroinitializer, align 4

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; fires: constant
define i16 @constant() {
  %p = getelementptr i8, ptr @text, i64 1
  %r = load i16, ptr %p, align 1
  ret i16 %r
}

; fires: constant
define ptr @constant_2() {
  %p = getelementptr [2 x ptr], ptr @table, i64 0, i64 1
  %r = load ptr, ptr %p
  ret ptr %r
}

; never: constant
define i8 @not_constant() {
  %r = load i8, ptr @replaceable
  ret i8 %r
}

; fires: alignment
define i32 @alignment() {
  %r = load i32, ptr @aligned, align 1
  ret i32 %r
}

; never: alignment
define i32 @not_alignment() {
  %r = load i32, ptr getelementptr (i8, ptr @aligned, i64 1), align 1
  ret i32 %r
}

; fires: store-poison
define void @store_poison(ptr %p) {
  store i8 poison, ptr %p
  ret void
}

; never: store-poison
define void @not_store_poison(ptr %p) {
  store volatile i8 poison, ptr %p
  ret void
}

; fires: load-as-used
define float @load_as_used(ptr %p) {
  %a = load i32, ptr %p
  %r = bitcast i32 %a to float
  ret float %r
}

; never: load-as-used
define float @not_load_as_used(ptr %p) {
  %a = load atomic i32, ptr %p acquire, align 4
  %r = bitcast i32 %a to float
  ret float %r
}

; fires: write-only-slot
define void @write_only_slot(i64 %i) {
  %s = alloca [9 x i8]
  call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 9, i1 false)
  %p = getelementptr i8, ptr %s, i64 %i
  store i8 1, ptr %p
  ret void
}

; never: write-only-slot
define void @not_write_only_slot(ptr %p) {
  %s = alloca [9 x i8]
  call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 9, i1 true)
  %t = alloca i8
  store ptr %t, ptr %p
  ret void
}

; fires: empty-transfer
define void @empty_transfer(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret void
}

; never: empty-transfer
define void @not_empty_transfer(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 9, i1 true)
  ret void
}

; fires: small-transfer
define void @small_transfer(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @text, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr align 2 %q, i8 1, i64 2, i1 false)
  ret void
}

; never: small-transfer
define void @not_small_transfer(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 3, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 true)
  ret void
}
