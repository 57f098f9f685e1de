; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

@weak = extern_weak global i8

; fires: gep-zero
define ptr @gep_zero(ptr %p) {
  %r = getelementptr { i8, i8 }, ptr %p, i64 0, i32 0
  ret ptr %r
}

; never: gep-zero
define ptr @not_gep_zero(ptr %p, i64 %i) {
  %r = getelementptr { i8, i8 }, ptr %p, i64 %i, i32 0
  ret ptr %r
}

; fires: gep-bytes
define ptr @gep_bytes(ptr %p) {
  %r = getelementptr i32, ptr %p, i8 -1
  ret ptr %r
}

; never: gep-bytes
define ptr @not_gep_bytes(ptr %p) {
  %r = getelementptr <vscale x 4 x i32>, ptr %p, i64 1
  ret ptr %r
}

; fires: gep-nested
define ptr @gep_nested(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4
  %r = getelementptr inbounds i8, ptr %a, i64 4
  ret ptr %r
}

; never: gep-nested
define ptr @not_gep_nested(ptr %p, i64 %i) {
  %a = getelementptr i8, ptr %p, i64 %i
  %r = getelementptr i8, ptr %a, i64 4
  ret ptr %r
}

; fires: gep-needless-index
define ptr @gep_needless_index(ptr %p, i64 %i) {
  %r = getelementptr [4 x i32], ptr %p, i64 0, i64 %i
  ret ptr %r
}

; never: gep-needless-index
define ptr @not_gep_needless_index(ptr %p, i64 %i) {
  %r = getelementptr [4 x i32], ptr %p, i64 1, i64 %i
  ret ptr %r
}

; fires: gep-index-offset
define ptr @gep_index_offset(ptr %p, i32 %i) {
  %a = add nsw i32 %i, -1
  %e = sext i32 %a to i64
  %r = getelementptr inbounds i32, ptr %p, i64 %e
  ret ptr %r
}

; never: gep-index-offset
define ptr @not_gep_index_offset(ptr %p, i32 %i) {
  %a = add nuw i32 %i, 1
  %e = sext i32 %a to i64
  %r = getelementptr inbounds i32, ptr %p, i64 %e
  ret ptr %r
}

; fires: never-null
define i1 @never_null(ptr nonnull %p, i64 %i) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %r = icmp eq ptr %a, null
  ret i1 %r
}

; never: never-null
define i1 @not_never_null(ptr nonnull %p) {
  %a = getelementptr i8, ptr %p, i64 4
  %r = icmp eq ptr %a, null
  ret i1 %r
}

; never: never-null, constant
define i1 @not_never_null_2() {
  %r = icmp eq ptr @weak, null
  ret i1 %r
}

; fires: compare-base
define i1 @compare_base(ptr %p, i64 %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %r = icmp ult ptr %p, %a
  ret i1 %r
}

; never: compare-base
define i1 @not_compare_base(ptr %p, i64 %i) {
  %a = getelementptr i32, ptr %p, i64 %i
  %r = icmp ult ptr %p, %a
  ret i1 %r
}

; fires: compare-as-pointers
define i1 @compare_as_pointers(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %r = icmp eq i64 %a, 0
  ret i1 %r
}

; never: compare-as-pointers
define i1 @not_compare_as_pointers(ptr %p) {
  %a = ptrtoint ptr %p to i32
  %r = icmp eq i32 %a, 0
  ret i1 %r
}

; fires: pointer-difference
define i64 @pointer_difference(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}

; never: pointer-difference
define i64 @not_pointer_difference(ptr %p, ptr %q) {
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}
