; passes: memop

declare void @rt.check.bounds(i64, i64)

; fires: fill-loop
define i64 @fill(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 -1, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; fires: fill-loop
define ptr @fill_by_pointer(ptr %p, ptr %end) {
entry:
  br label %loop
loop:
  %i = phi ptr [ %p, %entry ], [ %next, %body ]
  %more = icmp ne ptr %i, %end
  br i1 %more, label %body, label %done
body:
  store i16 0, ptr %i
  %next = getelementptr inbounds i16, ptr %i, i64 1
  br label %loop
done:
  ret ptr %i
}

; fires: fill-loop
define i32 @fill_downwards(ptr %p, i32 %n, i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %more = icmp sgt i32 %i, -1
  br i1 %more, label %body, label %done
body:
  %wide = sext i32 %i to i64
  %q = getelementptr i8, ptr %p, i64 %wide
  store i8 %x, ptr %q
  %next = add nsw i32 %i, -1
  br label %loop
done:
  ret i32 %i
}

; fires: fill-loop
define i64 @tested_at_the_bottom(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr double, ptr %p, i64 %i
  store double 0.0, ptr %q
  %next = add i64 %i, 1
  %stop = icmp uge i64 %next, %n
  br i1 %stop, label %done, label %loop
done:
  ret i64 %next
}

; unchanged
define i64 @bytes_differ(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  store float -0.0, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i64 @leaves_gaps(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  store i16 0, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i64 @volatile(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  store volatile i32 0, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i64 @may_stop_half_way(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 5)
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i8 @index_may_wrap(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i8, ptr %p, i8 %i
  store i8 0, ptr %q
  %next = add i8 %i, 1
  br label %loop
done:
  ret i8 %i
}

; It would call itself.
; unchanged
define i64 @memset(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; fires: copy-loop
define i64 @copy_apart(ptr noalias %p, ptr %in, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %in, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; fires: copy-loop
define i64 @shift_down(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %q, i64 1
  %v = load i32, ptr %from
  store i32 %v, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i64 @repeats_the_first_element(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %q, i64 -1
  %v = load i32, ptr %from
  store i32 %v, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i64 @may_overlap(ptr %p, ptr %in, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %q = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %in, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %q
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; fires: empty-loop
define i64 @empty(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i64 @may_step_over_the_end(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, 2
  br label %loop
done:
  ret i64 %i
}

; unchanged
define i64 @may_never_pass_the_end(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ule i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, 1
  br label %loop
done:
  ret i64 %i
}

; unchanged
define void @memcpy_forbidden(ptr noalias %to, ptr noalias %from) "no-builtin-memcpy" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %to, i64 %i
  %q = getelementptr inbounds i32, ptr %from, i64 %i
  %x = load i32, ptr %q
  store i32 %x, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @memset_forbidden(ptr noalias %to, ptr noalias %from) "no-builtin-memset" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %to, i64 %i
  store i32 zeroinitializer, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; fires: fill-loop
define void @only_memcpy_forbidden(ptr noalias %to, ptr noalias %from) "no-builtin-memcpy" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %to, i64 %i
  store i32 zeroinitializer, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}
