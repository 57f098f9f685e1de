; passes: indvars,dce

target datalayout = "e-n8:16:32:64"
declare void @fail() noreturn
declare void @use(i64)

; fires: equal-counter, no-wrap, decided-compare, widen, equality-test
define void @fills(ptr %p, i32 %n) {
entry:
  %some = icmp ne i32 %n, 0
  br i1 %some, label %before, label %done
before:
  br label %top
top:
  %i = phi i32 [ 0, %before ], [ %next, %body ]
  %j = phi i32 [ 0, %before ], [ %also, %body ]
  %within = icmp ult i32 %j, %n
  br i1 %within, label %body, label %out
body:
  %index = zext i32 %i to i64
  %place = getelementptr i8, ptr %p, i64 %index
  store i8 0, ptr %place
  %next = add i32 %i, 1
  %also = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %top, label %done
out:
  call void @fail()
  unreachable
done:
  ret void
}

; Nothing says that the counter starts below the limit, so it may wrap on its way there.
; unchanged
define void @unguarded(i8 %from, i8 %n) {
entry:
  br label %top
top:
  %i = phi i8 [ %from, %entry ], [ %next, %top ]
  %wide = zext i8 %i to i64
  call void @use(i64 %wide)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %top, label %done
done:
  ret void
}

; fires: widen
define void @counts_down(i32 %n) {
entry:
  br label %top
top:
  %i = phi i32 [ %n, %entry ], [ %next, %top ]
  %twice = shl nsw i32 %i, 1
  %wide = sext i32 %twice to i64
  call void @use(i64 %wide)
  %next = add nsw i32 %i, -2
  %more = icmp sgt i32 %next, -5
  br i1 %more, label %top, label %done
done:
  ret void
}
