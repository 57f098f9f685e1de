; passes: unroll

declare void @use(i8)

; fires: unroll
define i8 @wraps() {
entry:
  br label %top
top:
  %i = phi i8 [ 126, %entry ], [ %next, %top ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, -127
  br i1 %more, label %top, label %done
done:
  ret i8 %i
}

; fires: unroll
define void @walks(ptr %p) {
entry:
  %end = getelementptr inbounds i8, ptr %p, i64 8
  br label %top
top:
  %at = phi ptr [ %p, %entry ], [ %next, %top ]
  store i32 0, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 4
  %more = icmp ne ptr %next, %end
  br i1 %more, label %top, label %done
done:
  ret void
}

; unchanged
define void @long() {
entry:
  br label %top
top:
  %i = phi i8 [ 0, %entry ], [ %next, %top ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, 100
  br i1 %more, label %top, label %done
done:
  ret void
}

; unchanged
define void @asked_not_to() {
entry:
  br label %top
top:
  %i = phi i8 [ 0, %entry ], [ %next, %top ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, 2
  br i1 %more, label %top, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; The limit is outside the object, so its address may have wrapped.
; unchanged
define void @wrapped_limit(ptr %p) {
entry:
  %limit = getelementptr i8, ptr %p, i64 -4611686018427387904
  br label %top
top:
  %at = phi ptr [ %p, %entry ], [ %next, %latch ]
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %byte = load volatile i8, ptr %at
  %ended = icmp eq i8 %byte, 0
  br i1 %ended, label %done, label %latch
latch:
  %below = icmp ult ptr %next, %limit
  br i1 %below, label %top, label %done
done:
  ret void
}
