; passes: mem2reg

declare void @use(ptr)
declare i1 @flip()
declare void @llvm.lifetime.start.p0(ptr)

; fires: promote, insert-phi
define i32 @diamond(i1 %c) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %x
  br label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}

; Each slot is stored what the other held.
; fires: insert-phi
define i32 @swap(i32 %p, i32 %q) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %p, ptr %a
  store i32 %q, ptr %b
  br label %loop
loop:
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  store i32 %y, ptr %a
  store i32 %x, ptr %b
  %c = call i1 @flip()
  br i1 %c, label %loop, label %exit
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; fires: insert-phi
define i32 @irreducible(i1 %c, i32 %p) {
entry:
  %changed = alloca i32
  %same = alloca i32
  store i32 0, ptr %changed
  store i32 %p, ptr %same
  br i1 %c, label %left, label %right
left:
  %l = load i32, ptr %changed
  %s = load i32, ptr %same
  %go = icmp slt i32 %l, %s
  br i1 %go, label %right, label %exit
right:
  %r = load i32, ptr %changed
  %next = add i32 %r, 1
  store i32 %next, ptr %changed
  br label %left
exit:
  ret i32 %l
}

; What was never stored is undef, not poison.
; fires: promote
define i32 @never_stored() {
  %x = alloca i32
  %v = load i32, ptr %x
  ret i32 %v
}

; fires: insert-phi
define i32 @two_cases_one_block(i32 %n) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  store i32 2, ptr %x
  br label %join
dead:
  %d = load i32, ptr %x
  store i32 %d, ptr %x
  br i1 true, label %dead, label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}

; fires: promote
define i32 @address_in_a_slot() {
  %x = alloca i32
  %p = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %x)
  store ptr %x, ptr %p
  %q = load ptr, ptr %p
  store i32 7, ptr %q
  %v = load i32, ptr %x
  ret i32 %v
}

; unchanged
define i8 @not_promotable(ptr %out) {
  %passed = alloca i32
  %stored = alloca ptr
  %volatile = alloca i32
  %atomic = alloca i32
  %punned = alloca i32
  call void @use(ptr %passed)
  store ptr %stored, ptr %out
  store volatile i32 1, ptr %volatile
  store atomic i32 1, ptr %atomic seq_cst, align 4
  store i32 1, ptr %punned
  %v = load i8, ptr %punned
  ret i8 %v
}
