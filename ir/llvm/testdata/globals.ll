source_filename = "a \22quoted\22 name.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, %"with space" }
%"with space" = type <{ i8, i64 }>
%0 = type opaque
%empty = type {}
module asm ".globl \22x\22"
$shared = comdat any
$"odd name" = comdat nodeduplicate
@0 = private unnamed_addr constant [5 x i8] c"a\\\22\00\FF", align 1
@"0" = global ptr @0
@"odd name" = linkonce_odr hidden global %pair { i32 -1, %"with space" <{ i8 127, i64 -9223372036854775808 }> }, comdat, align 8
@member = weak_odr dso_local global %empty zeroinitializer, section ".data.x", comdat($shared), align 1, !note !1
@outside = external global %0
@maybe = extern_weak global i8
@tls = internal thread_local(initialexec) local_unnamed_addr global i32 undef
@far = addrspace(270) externally_initialized global ptr addrspace(271) null, no_sanitize_address #1
@odd = global { i1, i7, i65, i128, i256 } { i1 true, i7 -64, i65 -18446744073709551616, i128 170141183460469231731687303715884105727, i256 -1 }
@floats = global { float, float, float, float, double, double, double } { float 1.500000e+00, float 0x3FF19999A0000000, float 0x36A0000000000000, float 0x7FF4000000000000, double -0.000000e+00, double 0xFFF0000000000000, double 0x3FD5555555555555 }
@others = global { half, bfloat, x86_fp80, fp128, ppc_fp128 } { half 0xH3C00, bfloat 0xR3F80, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@lanes = global <4 x i32> <i32 1, i32 poison, i32 undef, i32 4>
@same = global <4 x i32> splat (i32 7)
@table = constant { [3 x ptr] } { [3 x ptr] [ptr null, ptr @later, ptr no_cfi @later] }
@point = global ptr getelementptr inbounds nuw inrange(-8, 16) ({ [3 x ptr] }, ptr @table, i32 0, i32 0, i32 1)
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @later to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@cast = global ptr addrspacecast (ptr addrspace(270) @far to ptr)
@fixed = global ptr inttoptr (i64 4096 to ptr)
@llvm.used = appending global [1 x ptr] [ptr @later], section "llvm.metadata"
@other = alias void (), ptr @later
@inner = internal alias i8, getelementptr (i8, ptr @table, i64 8)
@chosen = ifunc void (), ptr @choose

define void @later() section ".text.x" comdat($shared) align 16 gc "shadow-stack" prefix i32 1 prologue i8 -112 !note !1 {
  ret void
}

define internal fastcc noundef nonnull ptr @choose() unnamed_addr #0 {
  ret ptr @later
}

declare !note !1 cc 1000 range(i32 0, 10) i32 @attributes(ptr byval(%pair) align 8, ptr captures(address, ret: address, provenance) initializes((0, 4), (8, 12)), float nofpclass(nan inf), i8 signext "key"="value", ...) local_unnamed_addr memory(read, argmem: readwrite)

declare target("spirv.Image", void, 0, 1) @special(<vscale x 2 x i64>)

attributes #0 = { nounwind alignstack=16 uwtable(sync) "no-value" "frame-pointer"="all" }
attributes #1 = { "bss-section"="b" }

!named = !{!1, !70000}
!1 = !{!"text\00", i32 1, null, !{ptr @later, !{}}, !70000}
!70000 = distinct !{!70000}
