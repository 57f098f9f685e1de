; passes: box-to-alloca

declare i64 @add(ptr, i64)
declare void @borrow(ptr nocapture "rt.plain")
declare void @inspect(ptr nocapture)
declare i32 @setjmp() returns_twice
declare ptr @rt.new(ptr, i64)
declare ptr @rt.box(ptr, i64)
declare i64 @rt.unbox(ptr)
declare { ptr, ptr } @rt.iface.make(ptr, ptr)
declare ptr @rt.closure.code(ptr)
declare ptr @rt.closure.make(ptr, i64)
declare void @rt.retain(ptr)
declare void @work()
declare void @keep(ptr)

; fires: box
define i64 @only_unboxed(i64 %n) {
  %b = call ptr @rt.box(ptr null, i64 %n)
  %r = call i64 @rt.unbox(ptr %b)
  ret i64 %r
}

; unchanged
define i64 @escapes_on_one_path(i64 %n, i1 %c) {
  %b = call ptr @rt.box(ptr null, i64 %n)
  br i1 %c, label %out, label %done
out:
  call void @keep(ptr %b)
  br label %done
done:
  %r = call i64 @rt.unbox(ptr %b)
  ret i64 %r
}

; unchanged
define i64 @stored(i64 %n, ptr %p) {
  %b = call ptr @rt.box(ptr null, i64 %n)
  store ptr %b, ptr %p
  %r = call i64 @rt.unbox(ptr %b)
  ret i64 %r
}

; unchanged
define i64 @counted(i64 %n) {
  %b = call ptr @rt.box(ptr null, i64 %n)
  call void @rt.retain(ptr %b)
  %r = call i64 @rt.unbox(ptr %b)
  ret i64 %r
}

; unchanged
define { ptr, ptr } @returned_in_a_pair(i64 %n) {
  %b = call ptr @rt.box(ptr null, i64 %n)
  %i = call { ptr, ptr } @rt.iface.make(ptr null, ptr %b)
  ret { ptr, ptr } %i
}

; fires: box
define i64 @either_box(i64 %n, i1 %c) {
  %x = call ptr @rt.box(ptr null, i64 %n)
  %y = call ptr @rt.box(ptr null, i64 1)
  %b = select i1 %c, ptr %x, ptr %y
  %r = call i64 @rt.unbox(ptr %b)
  ret i64 %r
}

; fires: object
define i64 @zeroed_on_each_trip() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = call ptr @rt.new(ptr null, i64 8)
  %r = load i64, ptr %p
  store i64 7, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i64 %r
}

; unchanged
define i64 @outlives_its_trip(ptr %first) {
entry:
  br label %loop
loop:
  %n = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi ptr [ %first, %entry ], [ %b, %loop ]
  %b = call ptr @rt.box(ptr null, i64 %n)
  %r = load i64, ptr %old
  %next = add i64 %n, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i64 %r
}

; fires: object
define i64 @borrowed() {
  %p = call ptr @rt.new(ptr null, i64 8)
  tail call void @borrow(ptr %p)
  %r = load i64, ptr %p
  ret i64 %r
}

; unchanged
define i64 @callee_may_read_its_type() {
  %p = call ptr @rt.new(ptr null, i64 8)
  call void @inspect(ptr %p)
  %r = load i64, ptr %p
  ret i64 %r
}

; unchanged
define i64 @too_large() {
  %p = call ptr @rt.new(ptr null, i64 1025)
  %r = load i64, ptr %p
  ret i64 %r
}

; unchanged
define i64 @any_size(i64 %n) {
  %p = call ptr @rt.new(ptr null, i64 %n)
  %r = load i64, ptr %p
  ret i64 %r
}

; unchanged
define i64 @lives_across_a_second_return() {
  %p = call ptr @rt.new(ptr null, i64 8)
  %again = call i32 @setjmp()
  %r = load i64, ptr %p
  store i64 1, ptr %p
  call void @work()
  ret i64 %r
}

; fires: closure
define i64 @called_here(i64 %n) {
  %f = call ptr @rt.closure.make(ptr @add, i64 %n)
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr nocapture readonly "rt.plain" %f, i64 %n)
  ret i64 %r
}

; unchanged
define i64 @code_may_keep_it(i64 %n) {
  %f = call ptr @rt.closure.make(ptr @add, i64 %n)
  %code = call ptr @rt.closure.code(ptr %f)
  %r = call i64 %code(ptr %f, i64 %n)
  ret i64 %r
}
