; This links only if every branch on llvm.is.constant and llvm.objectsize is folded.
declare void @nowhere()
declare ptr @calloc(i64, i64) allocsize(0, 1)

@bytes = global [24 x i8] zeroinitializer
@replaceable = weak global [24 x i8] zeroinitializer

; if (__builtin_constant_p(n) && n > 9), with the result of && as a value
define i32 @through_a_phi(i32 %n) {
entry:
  %known = call i1 @llvm.is.constant.i32(i32 %n)
  br i1 %known, label %spin, label %join
spin:
  %big = icmp sgt i32 %n, 9
  br i1 %big, label %join, label %spin
join:
  %both = phi i1 [ false, %entry ], [ %big, %spin ]
  %number = zext i1 %both to i32
  switch i32 %number, label %bad [ i32 0, label %good ]
bad:
  call void @nowhere()
  br label %good
good:
  %r = phi i32 [ %n, %join ], [ 0, %bad ]
  ret i32 %r
}

define i32 @through_logic(i1 %c) {
  %address = call i1 @llvm.is.constant.p0(ptr @bytes)
  %vector = call i1 @llvm.is.constant.v2i8(<2 x i8> <i8 1, i8 2>)
  %not = xor i1 %vector, true
  %and = and i1 %c, %address
  %select = select i1 %c, i1 %not, i1 false
  %any = or i1 %and, %select
  br i1 %any, label %bad, label %good
bad:
  call void @nowhere()
  ret i32 0
good:
  ret i32 1
}

define i32 @fortified(ptr %p, i64 %n) {
entry:
  %room = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %over = icmp ult i64 %room, %n
  br i1 %over, label %bad, label %second
second:
  %size = call i64 @llvm.objectsize.i64.p0(ptr @bytes, i1 false, i1 true, i1 false)
  %words = udiv i64 %size, 8
  %known = call i1 @llvm.is.constant.i64(i64 %words)
  %three = icmp eq i64 %words, 3
  %right = and i1 %known, %three
  br i1 %right, label %good, label %bad
bad:
  call void @nowhere()
  ret i32 0
good:
  ret i32 1
}

define void @sizes(ptr %out, i1 %c) {
  %slot = alloca i32, i32 10
  %inside = getelementptr i8, ptr %slot, i64 4
  %before = getelementptr i8, ptr %slot, i64 -1
  %either = select i1 %c, ptr %inside, ptr getelementptr (i8, ptr @bytes, i64 3)
  %heap = call ptr @calloc(i64 5, i64 6)
  %s0 = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 false, i1 true, i1 false)
  %s1 = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 true, i1 true, i1 false)
  %s2 = call i64 @llvm.objectsize.i64.p0(ptr %before, i1 false, i1 true, i1 false)
  %s3 = call i64 @llvm.objectsize.i64.p0(ptr %heap, i1 false, i1 true, i1 false)
  %s4 = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 true, i1 false)
  %s5 = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 false, i1 false)
  %s6 = call i64 @llvm.objectsize.i64.p0(ptr %out, i1 true, i1 true, i1 false)
  %a0 = insertvalue [7 x i64] poison, i64 %s0, 0
  %a1 = insertvalue [7 x i64] %a0, i64 %s1, 1
  %a2 = insertvalue [7 x i64] %a1, i64 %s2, 2
  %a3 = insertvalue [7 x i64] %a2, i64 %s3, 3
  %a4 = insertvalue [7 x i64] %a3, i64 %s4, 4
  %a5 = insertvalue [7 x i64] %a4, i64 %s5, 5
  %a6 = insertvalue [7 x i64] %a5, i64 %s6, 6
  store [7 x i64] %a6, ptr %out
  ret void
}
