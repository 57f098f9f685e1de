; passes: sroa
target datalayout = "e-i64:64-n8:16:32:64"

%pair = type { i32, i32 }
%padded = type { i8, i64 }

declare void @use(ptr)
declare void @take({ ptr, i64 })
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; fires: split-slot, promote
; never: split-integer, split-aggregate, split-copy, split-fill, speculate-load
define i32 @fields(i1 %c, i32 %x) {
entry:
  %s = alloca %pair
  %second = getelementptr %pair, ptr %s, i32 0, i32 1
  store i32 1, ptr %s
  store i32 2, ptr %second
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %second
  br label %join
join:
  %a = load i32, ptr %s
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

; fires: split-integer
define i64 @halves_joined(i32 %x, i32 %y) {
  %s = alloca %pair
  %second = getelementptr i8, ptr %s, i64 4
  store i32 %x, ptr %s
  store i32 %y, ptr %second
  %whole = load i64, ptr %s
  ret i64 %whole
}

; Reading part of an integer does not cut it.
; never: split-integer
define i16 @part_read(i64 %x) {
  %s = alloca i64
  %part = getelementptr i8, ptr %s, i64 2
  store i64 %x, ptr %s
  %v = load i16, ptr %part
  ret i16 %v
}

; As bits of one integer, a poison %y would spoil the other bytes.
; unchanged
define double @union_byte_written(double %x, i8 %y) {
  %s = alloca double
  %top = getelementptr i8, ptr %s, i64 7
  store double %x, ptr %s
  store i8 %y, ptr %top
  %v = load double, ptr %s
  ret double %v
}

; fires: split-slot
define <2 x float> @lanes(float %x, float %y) {
  %s = alloca [2 x float]
  %second = getelementptr float, ptr %s, i64 1
  store float %x, ptr %s
  store float %y, ptr %second
  %v = load <2 x float>, ptr %s
  ret <2 x float> %v
}

; fires: split-fill
define i32 @filled(i8 %byte) {
  %s = alloca [100 x i32]
  call void @llvm.memset.p0.i64(ptr %s, i8 %byte, i64 400, i1 false)
  %p = getelementptr i32, ptr %s, i64 50
  %v = load i32, ptr %p
  ret i32 %v
}

; The seven bytes after the i8 may be a union's data, and must reach %out.
; fires: split-copy
define void @padding_is_copied(ptr %in, ptr %out) {
  %s = alloca %padded
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %in, i64 16, i1 false)
  store i8 1, ptr %s
  %second = getelementptr i8, ptr %s, i64 8
  store i64 2, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr align 8 %s, i64 16, i1 false)
  ret void
}

; fires: split-aggregate, split-copy
define { i8, i64 } @padding_survives_an_aggregate_load(ptr %in, ptr %out) {
  %s = alloca %padded
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %in, i64 16, i1 false)
  %v = load { i8, i64 }, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 16, i1 false)
  ret { i8, i64 } %v
}

; The pointer stays a pointer all the way, though the middle slot is only bytes.
; fires: split-copy
define ptr @chain_of_copies(ptr %p) {
  %middle = alloca [8 x i8]
  %last = alloca [8 x i8]
  %first = alloca [8 x i8]
  store ptr %p, ptr %first
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %first, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %last, ptr %middle, i64 8, i1 false)
  %v = load ptr, ptr %last
  ret ptr %v
}

; fires: split-copy
define void @long_rest_stays_in_memory(ptr %in, ptr %out) {
  %s = alloca [40 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %in, i64 40, i1 false)
  store i64 0, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 40, i1 false)
  call void @llvm.lifetime.end.p0(ptr %s)
  ret void
}

; The inner pair is only passed along, and stays one value.
; fires: split-aggregate
define i64 @nested({ { ptr, i64 }, i64 } %x) {
  %s = alloca { { ptr, i64 }, i64 }
  store { { ptr, i64 }, i64 } %x, ptr %s
  %text = load { ptr, i64 }, ptr %s
  call void @take({ ptr, i64 } %text)
  %p = getelementptr i8, ptr %s, i64 16
  %n = load i64, ptr %p
  ret i64 %n
}

; fires: split-fill, split-aggregate
define { i1, i64 } @zeroed_then_built(i64 %x) {
  %s = alloca { i1, i64 }
  store { i1, i64 } zeroinitializer, ptr %s
  %p = getelementptr i8, ptr %s, i64 8
  store i64 %x, ptr %p
  %v = load { i1, i64 }, ptr %s
  ret { i1, i64 } %v
}

; fires: split-slot
define i32 @never_stored_is_undef() {
  %s = alloca %pair
  store i32 1, ptr %s
  %second = getelementptr i8, ptr %s, i64 4
  %v = load i32, ptr %second
  ret i32 %v
}

; fires: split-slot, promote
define i32 @address_held_in_a_slot() {
  %s = alloca %pair
  %holder = alloca ptr
  store ptr %s, ptr %holder
  %p = load ptr, ptr %holder
  %second = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %second
  %v = load i32, ptr %second
  ret i32 %v
}

; fires: speculate-load
define i32 @selected(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %p
  ret i32 %v
}

; fires: speculate-load
define i32 @merged(i1 %c, ptr dereferenceable(4) %q) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %q, %then ]
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @selected_with_unsafe_pointer(i1 %c, ptr %q) {
  %a = alloca i32
  store i32 1, ptr %a
  %p = select i1 %c, ptr %a, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @merged_then_overwritten(i1 %c, ptr dereferenceable(4) %q) {
entry:
  %a = alloca i32
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %q, %then ]
  store i32 1, ptr %a
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define void @escapes() {
  %s = alloca %pair
  %second = getelementptr i8, ptr %s, i64 4
  store i32 1, ptr %s
  call void @use(ptr %second)
  ret void
}

; unchanged
define i32 @variable_index(i64 %i) {
  %s = alloca [2 x i32]
  store i32 1, ptr %s
  %p = getelementptr i32, ptr %s, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define void @ordered(ptr %out) {
  %a = alloca %pair
  %b = alloca %pair
  %c = alloca %pair
  store volatile i32 1, ptr %a
  store atomic i32 1, ptr %b seq_cst, align 4
  store i32 1, ptr %c
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %c, i64 8, i1 true)
  ret void
}

; unchanged
define i32 @copied_within_itself() {
  %s = alloca %pair
  %second = getelementptr i8, ptr %s, i64 4
  store i32 1, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %s, i64 4, i1 false)
  %v = load i32, ptr %second
  ret i32 %v
}

; unchanged
define i64 @collected_pointer_is_no_integer(ptr addrspace(1) %p) {
  %s = alloca [8 x i8]
  store ptr addrspace(1) %p, ptr %s
  %v = load i64, ptr %s
  ret i64 %v
}

; unchanged
define i32 @sanitized(i1 %c, ptr dereferenceable(4) %shared) sanitize_thread {
  %own = alloca i32
  store i32 1, ptr %own
  %p = select i1 %c, ptr %own, ptr %shared
  %v = load i32, ptr %p
  ret i32 %v
}
