; passes: checks

declare void @rt.check(i1, i32)
declare void @rt.check.nil(ptr)
declare void @rt.check.bounds(i64, i64)
declare void @llvm.assume(i1)
declare void @work()

; fires: bounds
define void @repeated(i64 %i, i64 %n) {
  call void @rt.check.bounds(i64 %i, i64 %n)
  call void @work()
  call void @rt.check.bounds(i64 %i, i64 %n)
  ret void
}

; unchanged
define void @another_length(i64 %i, i64 %n, i64 %m) {
  call void @rt.check.bounds(i64 %i, i64 %n)
  call void @rt.check.bounds(i64 %i, i64 %m)
  ret void
}

; fires: bounds
define void @descending_constants(i64 %n) {
  call void @rt.check.bounds(i64 3, i64 %n)
  call void @work()
  call void @rt.check.bounds(i64 2, i64 %n)
  ret void
}

; fires: widen
define void @ascending_constants(ptr %p, i64 %n) {
  call void @rt.check.bounds(i64 0, i64 %n)
  %x = load i8, ptr %p
  call void @rt.check.bounds(i64 1, i64 %n)
  call void @rt.check.bounds(i64 2, i64 %n)
  store i8 %x, ptr %p
  ret void
}

; fires: widen
define void @ascending_offsets(i64 %i, i64 %n) {
  %sane = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %sane)
  call void @rt.check.bounds(i64 %i, i64 %n)
  %j = add i64 %i, 1
  call void @rt.check.bounds(i64 %j, i64 %n)
  %k = add i64 %i, 2
  call void @rt.check.bounds(i64 %k, i64 %n)
  ret void
}

; unchanged
define void @store_between(ptr %p, i64 %n) {
  call void @rt.check.bounds(i64 0, i64 %n)
  store i8 1, ptr %p
  call void @rt.check.bounds(i64 1, i64 %n)
  ret void
}

; unchanged
define void @other_reason_between(ptr %p, i64 %n) {
  call void @rt.check.bounds(i64 0, i64 %n)
  call void @rt.check.nil(ptr %p)
  call void @rt.check.bounds(i64 1, i64 %n)
  ret void
}

; unchanged
define void @first_may_be_negative(i64 %i, i64 %n) {
  call void @rt.check.bounds(i64 %i, i64 %n)
  %j = add i64 %i, 1
  call void @rt.check.bounds(i64 %j, i64 %n)
  ret void
}

; fires: bounds
define void @mask(i64 %x) {
  %i = and i64 %x, 15
  call void @rt.check.bounds(i64 %i, i64 16)
  ret void
}

; unchanged
define void @wide_mask(i64 %x) {
  %i = and i64 %x, 16
  call void @rt.check.bounds(i64 %i, i64 16)
  ret void
}

; fires: bounds
define void @remainder(i64 %x, i64 %n) {
  %i = urem i64 %x, %n
  call void @rt.check.bounds(i64 %i, i64 %n)
  ret void
}

; unchanged
define void @signed_remainder(i64 %x) {
  %i = srem i64 %x, 8
  call void @rt.check.bounds(i64 %i, i64 8)
  ret void
}

; fires: bounds
define void @transitive(i64 %i, i64 %n, i64 %m) {
  %fits = icmp ule i64 %n, %m
  call void @rt.check(i1 %fits, i32 3)
  call void @rt.check.bounds(i64 %i, i64 %n)
  call void @rt.check.bounds(i64 %i, i64 %m)
  ret void
}

; fires: bounds
define void @last(i64 %n) {
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %done, label %some
some:
  %i = add i64 %n, -1
  call void @rt.check.bounds(i64 %i, i64 %n)
  br label %done
done:
  ret void
}

; unchanged
define void @last_of_none(i64 %n) {
  %i = add i64 %n, -1
  call void @rt.check.bounds(i64 %i, i64 %n)
  ret void
}

; fires: bounds
define void @upwards(i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, 1
  br label %head
done:
  ret void
}

; unchanged
define void @one_too_far(i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp sle i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, 1
  br label %head
done:
  ret void
}

; unchanged
define void @from_anywhere(i64 %start, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ %start, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, 1
  br label %head
done:
  ret void
}

; unchanged
define void @step_may_wrap(i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, 2
  br label %head
done:
  ret void
}

; fires: bounds
define void @until_equal(i64 %n) {
entry:
  %sane = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %sane)
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, 1
  br label %head
done:
  ret void
}

; unchanged
define void @steps_over_the_end(i64 %n) {
entry:
  %sane = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %sane)
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, 2
  br label %head
done:
  ret void
}

; fires: bounds
define void @downwards(i64 %n) {
entry:
  %sane = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %sane)
  %last = add i64 %n, -1
  br label %head
head:
  %i = phi i64 [ %last, %entry ], [ %next, %body ]
  %more = icmp sge i64 %i, 0
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, -1
  br label %head
done:
  ret void
}

; unchanged
define void @down_from_the_length(i64 %n) {
entry:
  %sane = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %sane)
  br label %head
head:
  %i = phi i64 [ %n, %entry ], [ %next, %body ]
  %more = icmp sge i64 %i, 0
  br i1 %more, label %body, label %done
body:
  call void @rt.check.bounds(i64 %i, i64 %n)
  %next = add i64 %i, -1
  br label %head
done:
  ret void
}

; fires: bounds
define i64 @binary_search(i64 %n, i64 %key) {
entry:
  %sane = icmp sge i64 %n, 0
  call void @llvm.assume(i1 %sane)
  br label %head
head:
  %low = phi i64 [ 0, %entry ], [ %above, %right ], [ %low, %body ]
  %high = phi i64 [ %n, %entry ], [ %high, %right ], [ %middle, %body ]
  %more = icmp slt i64 %low, %high
  br i1 %more, label %body, label %done
body:
  %sum = add i64 %low, %high
  %middle = lshr i64 %sum, 1
  call void @rt.check.bounds(i64 %middle, i64 %n)
  %less = icmp slt i64 %middle, %key
  br i1 %less, label %right, label %head
right:
  %above = add i64 %middle, 1
  br label %head
done:
  ret i64 %low
}
