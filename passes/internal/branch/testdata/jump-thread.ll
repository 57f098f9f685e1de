; passes: jump-thread

declare void @effect(i32)
declare void @barrier() convergent

; fires: thread, decided-branch
define i32 @flag(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 1)
  br label %test
b:
  call void @effect(i32 2)
  br label %test
test:
  %k = phi i32 [ 0, %a ], [ 5, %b ]
  %v = phi i32 [ %x, %a ], [ %y, %b ]
  %w = mul i32 %v, 3
  %z = icmp eq i32 %k, 0
  br i1 %z, label %zero, label %join
zero:
  call void @effect(i32 %w)
  br label %join
join:
  ret i32 %w
}

; fires: thread
; never: decided-branch
define void @implied(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %a, label %test
a:
  call void @effect(i32 1)
  br label %test
test:
  %d = icmp sgt i32 %x, 5
  br i1 %d, label %yes, label %no
yes:
  call void @effect(i32 2)
  ret void
no:
  ret void
}

; fires: thread
define i32 @several_cases(i32 %x) {
entry:
  switch i32 %x, label %test [ i32 1, label %test i32 2, label %test i32 3, label %test ]
test:
  switch i32 %x, label %other [ i32 1, label %join i32 2, label %join ]
other:
  br label %join
join:
  %r = phi i32 [ %x, %test ], [ %x, %test ], [ 0, %other ]
  ret i32 %r
}

; fires: branch-on-phi
define i32 @conditions(i1 %c, i1 %x, i1 %y) {
entry:
  br i1 %c, label %a, label %test
a:
  call void @effect(i32 1)
  br label %test
test:
  %p = phi i1 [ %x, %a ], [ %y, %entry ]
  br i1 %p, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; Equal pointers do not stand for each other, and so nothing is known of the load.
; unchanged
define i32 @equal_pointers(ptr %p, ptr %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %a, label %test
a:
  br label %test
test:
  %v = load i1, ptr %p
  br i1 %v, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; Both successors are in the loop, which would then have two entries.
; unchanged
define void @loop_header(i1 %more) {
entry:
  br label %head
head:
  %go = phi i1 [ true, %entry ], [ %more, %body ]
  br i1 %go, label %first, label %other
first:
  br i1 %more, label %body, label %exit
other:
  br label %body
body:
  call void @effect(i32 1)
  br label %head
exit:
  ret void
}

; unchanged
define i32 @convergent(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %test
a:
  br label %test
test:
  %p = phi i1 [ true, %a ], [ %d, %entry ]
  call void @barrier()
  br i1 %p, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; unchanged
define i32 @too_much_to_copy(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %test
a:
  br label %test
test:
  %p = phi i1 [ true, %a ], [ %d, %entry ]
  call void @effect(i32 1)
  call void @effect(i32 2)
  call void @effect(i32 3)
  call void @effect(i32 4)
  br i1 %p, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; fires: loop-entry
define i32 @counted_loop() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, 4
  br i1 %go, label %body, label %exit
body:
  call void @effect(i32 %i)
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %i
}
