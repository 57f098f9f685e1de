; passes: partial-sroa

declare void @report(ptr)
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; fires: build-at-escape
define i32 @escapes_on_failure(i32 %x, i1 %failed) {
entry:
  %s = alloca { i32, i32 }
  call void @llvm.lifetime.start.p0(ptr %s)
  %second = getelementptr i8, ptr %s, i64 4
  store i32 %x, ptr %s
  store i32 2, ptr %second
  br i1 %failed, label %slow, label %fast
slow:
  call void @report(ptr %s)
  %changed = load i32, ptr %second
  br label %done
fast:
  %kept = load i32, ptr %s
  br label %done
done:
  %v = phi i32 [ %changed, %slow ], [ %kept, %fast ]
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %v
}

; The join reads memory, so the path that skips the call builds the slot too.
; fires: build-at-escape
define i32 @joins_an_escaped_path(i1 %quick, i1 %failed) {
entry:
  %s = alloca { i32, i32 }
  store i32 1, ptr %s
  br i1 %quick, label %fast, label %test
fast:
  %kept = load i32, ptr %s
  ret i32 %kept
test:
  br i1 %failed, label %slow, label %join
slow:
  call void @report(ptr %s)
  br label %join
join:
  %v = load i32, ptr %s
  ret i32 %v
}

; unchanged
define i32 @escapes_on_every_path() {
  %s = alloca { i32, i32 }
  store i32 1, ptr %s
  %v = load i32, ptr %s
  call void @report(ptr %s)
  ret i32 %v
}

; unchanged
define i32 @escaped_on_an_earlier_trip(i1 %again) {
entry:
  %s = alloca { i32, i32 }
  br label %loop
loop:
  %v = load i32, ptr %s
  br i1 %again, label %slow, label %done
slow:
  call void @report(ptr %s)
  br label %loop
done:
  ret i32 %v
}

; unchanged
define i32 @setjmp_comes_back_after_the_escape(ptr %buffer) {
entry:
  %s = alloca { i32, i32 }
  store i32 1, ptr %s
  %again = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %caught
try:
  call void @report(ptr %s)
  ret i32 0
caught:
  %v = load i32, ptr %s
  ret i32 %v
}
