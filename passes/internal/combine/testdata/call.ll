; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

@text = constant [4 x i8] c"abc\00"

declare i8 @llvm.expect.i8(i8, i8)
declare i8 @llvm.umin.i8(i8, i8)
declare i8 @llvm.smax.i8(i8, i8)
declare { i8, i1 } @llvm.umul.with.overflow.i8(i8, i8)
declare void @llvm.assume(i1)
declare i64 @strlen(ptr)

; fires: expect
define i8 @expect(i8 %x) {
  %r = call i8 @llvm.expect.i8(i8 %x, i8 1)
  ret i8 %r
}

; never: expect
define i8 @not_expect(i8 %x) {
  %r = call i8 @llvm.umin.i8(i8 %x, i8 1)
  ret i8 %r
}

; fires: intrinsic-identity
define i8 @intrinsic_identity(i8 %x) {
  %a = and i8 %x, 7
  %r = call i8 @llvm.umin.i8(i8 %a, i8 7)
  ret i8 %r
}

; fires: intrinsic-identity
define i8 @intrinsic_identity_2(i8 %x) {
  %a = ashr i8 %x, 4
  %r = call i8 @llvm.smax.i8(i8 %a, i8 9)
  ret i8 %r
}

; never: intrinsic-identity
define i8 @not_intrinsic_identity(i8 %x) {
  %a = and i8 %x, 7
  %r = call i8 @llvm.umin.i8(i8 %a, i8 6)
  ret i8 %r
}

; fires: no-overflow
define i1 @no_overflow(i8 %x) {
  %a = and i8 %x, 15
  %o = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %a, i8 17)
  %r = extractvalue { i8, i1 } %o, 1
  ret i1 %r
}

; never: no-overflow
define i1 @not_no_overflow(i8 %x) {
  %a = and i8 %x, 15
  %o = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %a, i8 18)
  %r = extractvalue { i8, i1 } %o, 1
  ret i1 %r
}

; fires: needless-marker
define void @needless_marker() {
  call void @llvm.assume(i1 true)
  ret void
}

; never: needless-marker
define void @not_needless_marker(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}

; fires: string-length
define i64 @string_length() {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}

; never: string-length
define i64 @not_string_length() {
  %r = call i64 @strlen(ptr @text) nobuiltin
  ret i64 %r
}

; unchanged
define void @sanitized_lifetime(ptr %out) sanitize_address {
  %slot = alloca i32
  store ptr %slot, ptr %out
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; unchanged
define double @strict_root() strictfp {
  %r = call double @llvm.sqrt.f64(double 2.0) strictfp
  ret double %r
}
