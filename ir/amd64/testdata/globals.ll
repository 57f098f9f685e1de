; Data, linkage, thread-locals and atomics.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

$shared = comdat any

@numbers = global [3 x i32] [i32 1, i32 2, i32 3], align 64
@record = constant { i8, ptr, x86_fp80, i128, ptr } { i8 -1, ptr getelementptr (i32, ptr @numbers, i64 2), x86_fp80 0xK3FFFC000000000000000, i128 -2, ptr @puts }
@second = alias i32, getelementptr (i32, ptr @numbers, i64 1)
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @numbers to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@tentative = common global [100 x i64] zeroinitializer
@replaced = weak global i32 1
@missing = extern_weak global i32
@listed = constant i32 5, section "own_section"
@own = thread_local global i32 10
@own_zero = internal thread_local global i32 0
@theirs = external thread_local global i32
@started = global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @late, ptr null }, { i32, ptr, ptr } { i32 200, ptr @early, ptr null }]

declare i32 @puts(ptr)
declare ptr @llvm.threadlocal.address.p0(ptr)

define internal void @early() {
  store i32 3, ptr @started
  ret void
}

define internal void @late() {
  %n = load i32, ptr @started
  %m = mul i32 %n, 7
  store i32 %m, ptr @started
  ret void
}

define linkonce_odr i32 @shared() comdat {
  ret i32 1
}

define i32 @linked() {
  %n = load i32, ptr @replaced
  %m = call i32 @shared()
  %sum = add i32 %n, %m
  %absent = icmp eq ptr @missing, null
  %r = select i1 %absent, i32 %sum, i32 0
  ret i32 %r
}

define i32 @per_thread() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %a = load i32, ptr %p
  %b = load i32, ptr @theirs
  %c = load i32, ptr @own_zero
  %sum = add i32 %a, %b
  store i32 %sum, ptr @own_zero
  %r = add i32 %sum, %c
  ret i32 %r
}

%counters = type { i64, i32, i16, i8, double, i32, i32 }

define void @contend(ptr %c) {
entry:
  %b = getelementptr %counters, ptr %c, i32 0, i32 1
  %h = getelementptr %counters, ptr %c, i32 0, i32 2
  %lock = getelementptr %counters, ptr %c, i32 0, i32 3
  %x = getelementptr %counters, ptr %c, i32 0, i32 4
  %most = getelementptr %counters, ptr %c, i32 0, i32 5
  %guarded = getelementptr %counters, ptr %c, i32 0, i32 6
  atomicrmw add ptr %c, i64 3 seq_cst
  %ticket = atomicrmw sub ptr %b, i32 -1 monotonic
  atomicrmw umax ptr %most, i32 %ticket monotonic
  atomicrmw nand ptr %h, i16 -1 acq_rel
  atomicrmw fadd ptr %x, double 0.5 seq_cst
  br label %acquire
acquire:
  %try = cmpxchg ptr %lock, i8 0, i8 1 acquire monotonic
  %won = extractvalue { i8, i1 } %try, 1
  br i1 %won, label %locked, label %acquire
locked:
  %n = load atomic i32, ptr %guarded unordered, align 4
  %m = add i32 %n, 1
  store i32 %m, ptr %guarded
  fence seq_cst
  store atomic i8 0, ptr %lock seq_cst, align 1
  ret void
}
