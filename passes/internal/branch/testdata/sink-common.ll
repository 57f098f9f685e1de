; passes: sink-common

declare i32 @work(i32, i32)
declare i32 @other(i32, i32)
declare void @fail(i32) noreturn
declare i32 @llvm.ctlz.i32(i32, i1)

; fires: common-tail
define i32 @two_of_three(i32 %k, i32 %x, ptr %p) {
entry:
  switch i32 %k, label %join [ i32 1, label %a i32 2, label %b ]
a:
  %s = add nsw i32 %x, 1
  %u = call i32 @work(i32 %s, i32 %k)
  store i32 %u, ptr %p
  br label %join
b:
  %t = add i32 %x, 2
  %v = call i32 @work(i32 %t, i32 %k)
  store i32 %v, ptr %p
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %u, %a ], [ %v, %b ]
  ret i32 %r
}

; fires: common-exit
define void @failures(i32 %k) {
entry:
  switch i32 %k, label %fine [ i32 1, label %a i32 2, label %b i32 3, label %c ]
a:
  call void @fail(i32 10)
  unreachable
b:
  call void @fail(i32 20)
  unreachable
c:
  call void @fail(i32 30)
  unreachable
fine:
  ret void
}

; unchanged
define i32 @callees_differ(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = call i32 @work(i32 %x, i32 %x)
  br label %join
b:
  %v = call i32 @other(i32 %x, i32 %x)
  br label %join
join:
  %r = phi i32 [ %u, %a ], [ %v, %b ]
  ret i32 %r
}

; unchanged
define i32 @immediates_differ(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  br label %join
b:
  %v = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  br label %join
join:
  %r = phi i32 [ %u, %a ], [ %v, %b ]
  ret i32 %r
}

; unchanged
define ptr @fields_differ(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = getelementptr { i32, i64 }, ptr %p, i32 0, i32 0
  br label %join
b:
  %v = getelementptr { i32, i64 }, ptr %p, i32 0, i32 1
  br label %join
join:
  %r = phi ptr [ %u, %a ], [ %v, %b ]
  ret ptr %r
}

; unchanged
define i32 @must_tail(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %a [ i32 1, label %b i32 2, label %c ]
a:
  %u = musttail call i32 @work(i32 1, i32 %x)
  ret i32 %u
b:
  %v = musttail call i32 @work(i32 2, i32 %x)
  ret i32 %v
c:
  %w = musttail call i32 @work(i32 3, i32 %x)
  ret i32 %w
}
