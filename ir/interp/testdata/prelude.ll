target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64"

@g = global i32 0
@seven = constant i32 7
@weak = weak global i32 7
@text = private unnamed_addr constant [5 x i8] c"text\00"
@text.again = private unnamed_addr constant [5 x i8] c"text\00"
@other = private unnamed_addr constant [5 x i8] c"next\00"

declare void @unknown()
declare void @number(i32)
declare void @take(ptr)
declare void @borrow(ptr captures(none))
declare void @arguments(ptr) nounwind willreturn memory(argmem: readwrite)
declare void @hidden() memory(inaccessiblemem: readwrite)
declare void @checker() memory(read)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @reader(ptr) nounwind willreturn memory(argmem: read)
declare i32 @personality(...)

declare i32 @setjmp(ptr) returns_twice
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare i32 @fputs(ptr, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strncpy(ptr, ptr, i64)
declare double @sin(double)
declare double @cos(double)

declare void @llvm.assume(i1)
declare i32 @llvm.bswap.i32(i32)
declare double @llvm.fma.f64(double, double, double)
declare double @llvm.fmuladd.f64(double, double, double)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
declare i32 @llvm.vector.reduce.xor.v2i32(<2 x i32>)

declare void @rt.check(i1, i32)
declare void @rt.check.nil(ptr)
declare void @rt.check.bounds(i64, i64)
declare ptr @rt.new(ptr, i64)
declare ptr @rt.box.i64(ptr, i64)
declare i64 @rt.unbox.i64(ptr)
declare ptr @rt.closure.make(ptr, i64)
declare ptr @rt.closure.code(ptr)

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!"float", !1, i64 0}
!5 = !{!4, !4, i64 0}
!6 = !{!1, !1, i64 0}
!7 = distinct !{!7}
!8 = distinct !{!8, !7}
!9 = !{!8}
!10 = !{ptr @number}
