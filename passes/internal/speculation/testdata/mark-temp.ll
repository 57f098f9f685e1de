; passes: mark-temp

@runtime$Float = external constant i8
@runtime$Record = external constant i8
@runtime$String = external constant i8
@zero = private constant { ptr, double } { ptr @runtime$Float, double 0.0 }
@name.x = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"x" }
@name.y = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"y" }
@name.z = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"z" }
@shape.empty = constant { ptr, ptr, i64, i64, ptr } { ptr null, ptr null, i64 0, i64 3, ptr @after.empty }
@after.empty = constant [2 x ptr] [ptr @shape.x, ptr null]
@shape.x = constant { ptr, ptr, i64, i64, ptr } { ptr @shape.empty, ptr getelementptr (i8, ptr @name.x, i64 8), i64 1, i64 3, ptr @after.x }
@after.x = constant [2 x ptr] [ptr @shape.xy, ptr null]
@shape.xy = constant { ptr, ptr, i64, i64, ptr } { ptr @shape.x, ptr getelementptr (i8, ptr @name.y, i64 8), i64 2, i64 3, ptr @after.xy }
@after.xy = constant [2 x ptr] [ptr @shape.xyz, ptr null]
@shape.xyz = constant { ptr, ptr, i64, i64, ptr } { ptr @shape.xy, ptr getelementptr (i8, ptr @name.z, i64 8), i64 3, i64 3, ptr null }

declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.box.i64(ptr, i64)
declare ptr @rt.box.i8(ptr, i8)
declare void @rt.check.bounds(i64, i64)
declare void @rt.check.nil(ptr)
declare void @rt.deopt()
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.negate(ptr)
declare ptr @rt.dynamic.setitem(ptr, ptr, ptr)
declare ptr @rt.iface.data({ ptr, ptr })
declare { ptr, ptr } @rt.iface.make(ptr, ptr)
declare ptr @rt.item(ptr, i64)
declare ptr @rt.new(ptr, i64)
declare void @rt.release(ptr)
declare ptr @rt.temp.new(ptr, i64)
declare void @rt.transition(ptr, ptr)
declare ptr @rt.tuple.2(ptr, ptr)
declare i64 @rt.unbox.i64(ptr)

@sink = global ptr null
declare void @borrow(ptr nocapture)
declare void @keep(ptr)

; fires: box
define ptr @number_given_to_an_operator(double %x, ptr %a) {
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  %sum = call ptr @rt.dynamic.add(ptr %box, ptr %a)
  ret ptr %sum
}

; unchanged
define void @number_that_an_operator_stores(double %x, ptr %list) {
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  %none = call ptr @rt.dynamic.setitem(ptr %list, ptr getelementptr (i8, ptr @zero, i64 8), ptr %box)
  ret void
}

@Meters = constant { ptr, ptr, ptr, i64, ptr } { ptr @Meters, ptr @runtime$Float, ptr null, i64 8, ptr null }

; unchanged
define ptr @subclass_given_to_an_operator(double %x, ptr %a) {
  %box = call ptr @rt.box.f64(ptr @Meters, double %x)
  %sum = call ptr @rt.dynamic.add(ptr %box, ptr %a)
  ret ptr %sum
}

; unchanged
define ptr @box_that_escapes_on_one_path(double %x, ptr %a, i1 %c) {
entry:
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  br i1 %c, label %leak, label %join
leak:
  %either = select i1 %c, ptr %box, ptr %a
  store ptr %either, ptr @sink
  br label %join
join:
  %sum = call ptr @rt.dynamic.add(ptr %box, ptr %a)
  ret ptr %sum
}

@number_in_a_frame_state.text = private constant [10 x i8] c"return r0\00"
@number_in_a_frame_state.code = private constant [1 x ptr] [ptr @number_in_a_frame_state.text]
; fires: box
define ptr @number_in_a_frame_state(double %x, ptr %a, i1 %c) {
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  %either = select i1 %c, ptr %box, ptr %a
  call void @rt.deopt() [ "deopt"(ptr @number_in_a_frame_state.code, i32 0, i32 1, ptr %either) ]
  unreachable
}

; unchanged
define ptr @unknown_layout_in_a_frame_state(double %x) {
  %box = call ptr @rt.box.f64(ptr @Meters, double %x)
  call void @rt.deopt() [ "deopt"(ptr @number_in_a_frame_state.code, i32 0, i32 1, ptr %box) ]
  unreachable
}

; unchanged
define ptr @record_given_to_an_operator() {
  %record = call ptr @rt.new(ptr @runtime$Record, i64 32)
  call void @rt.transition(ptr %record, ptr @shape.empty)
  %negated = call ptr @rt.dynamic.negate(ptr %record)
  ret ptr %negated
}

; fires: box
define void @dead_before_the_next_round(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %last = phi ptr [ %a, %entry ], [ %box, %loop ]
  %left = phi i8 [ %n, %entry ], [ %fewer, %loop ]
  call void @borrow(ptr %last)
  %box = call ptr @rt.box.i8(ptr null, i8 %left)
  %fewer = lshr i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; unchanged
define i8 @outlives_its_round(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %last = phi ptr [ %a, %entry ], [ %box, %loop ]
  %left = phi i8 [ %n, %entry ], [ %fewer, %loop ]
  %inside = getelementptr i8, ptr %last, i64 0
  %box = call ptr @rt.box.i8(ptr null, i8 %left)
  %fewer = lshr i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %old = load i8, ptr %inside
  ret i8 %old
}

; unchanged
define i8 @outlives_a_round_of_an_irreducible_loop(ptr %a, i8 %n, i1 %c) {
entry:
  br i1 %c, label %make, label %test
make:
  %last = phi ptr [ %a, %entry ], [ %held, %test ]
  %left = phi i8 [ %n, %entry ], [ %count, %test ]
  %box = call ptr @rt.box.i8(ptr null, i8 %left)
  %old = load i8, ptr %last
  %fewer = lshr i8 %left, 1
  br label %test
test:
  %held = phi ptr [ %a, %entry ], [ %box, %make ]
  %count = phi i8 [ %n, %entry ], [ %fewer, %make ]
  %result = phi i8 [ 0, %entry ], [ %old, %make ]
  %done = icmp eq i8 %count, 0
  br i1 %done, label %exit, label %make
exit:
  ret i8 %result
}

; fires: object
define i64 @buffer_in_a_slice(i64 %i) {
  %buffer = call ptr @rt.new(ptr null, i64 64)
  %slice = insertvalue { ptr, i64 } { ptr poison, i64 8 }, ptr %buffer, 0
  %data = extractvalue { ptr, i64 } %slice, 0
  %length = extractvalue { ptr, i64 } %slice, 1
  call void @rt.check.bounds(i64 %i, i64 %length)
  tail call void @borrow(ptr %data)
  %item = getelementptr i64, ptr %data, i64 %i
  %n = load i64, ptr %item
  ret i64 %n
}

; unchanged
define void @kept_by_a_callee(ptr %table, i64 %n) {
  %box = call ptr @rt.box.i64(ptr null, i64 %n)
  %value = call { ptr, ptr } @rt.iface.make(ptr %table, ptr %box)
  %data = call ptr @rt.iface.data({ ptr, ptr } %value)
  call void @keep(ptr %data)
  ret void
}

; unchanged
define void @counted() {
  %object = call ptr @rt.new(ptr null, i64 8)
  call void @rt.release(ptr %object)
  ret void
}

; unchanged
define void @too_large_or_of_unknown_size(i64 %size) {
  %large = call ptr @rt.new(ptr null, i64 1025)
  call void @borrow(ptr %large)
  %unknown = call ptr @rt.new(ptr null, i64 %size)
  call void @borrow(ptr %unknown)
  ret void
}

; unchanged
define void @frame_is_full() {
  %earlier = call ptr @rt.temp.new(ptr null, i64 4000)
  call void @borrow(ptr %earlier)
  %object = call ptr @rt.new(ptr null, i64 128)
  call void @borrow(ptr %object)
  ret void
}

; fires: arguments
define ptr @arguments_only_indexed(ptr %a, ptr %b, i64 %i) {
  %arguments = call ptr @rt.tuple.2(ptr %a, ptr %b)
  %length = call i64 @rt.unbox.i64(ptr %arguments)
  call void @rt.check.bounds(i64 %i, i64 %length)
  %any = call ptr @rt.item(ptr %arguments, i64 %i)
  %second = call ptr @rt.item(ptr %arguments, i64 1)
  store ptr %second, ptr @sink
  ret ptr %any
}

; unchanged
define ptr @arguments_passed_on(ptr %a, ptr %b) {
  %arguments = call ptr @rt.tuple.2(ptr %a, ptr %b)
  call void @keep(ptr %arguments)
  %first = call ptr @rt.item(ptr %arguments, i64 0)
  ret ptr %first
}

; fires: scope
define ptr @scope_only_indexed(ptr %a, i1 %c) {
entry:
  %scope = call ptr @rt.new(ptr null, i64 24)
  call void @rt.check.nil(ptr %scope)
  call void @rt.transition(ptr %scope, ptr @shape.x)
  %variable = getelementptr i8, ptr %scope, i64 8
  br i1 %c, label %assign, label %join
assign:
  store ptr %a, ptr %variable
  br label %join
join:
  %value = load ptr, ptr %variable
  ret ptr %value
}

; fires: object
; never: scope
define i32 @fields_that_overlap(i64 %n) {
  %scope = call ptr @rt.new(ptr null, i64 8)
  store i64 %n, ptr %scope
  %high = getelementptr i8, ptr %scope, i64 4
  %half = load i32, ptr %high
  ret i32 %half
}
