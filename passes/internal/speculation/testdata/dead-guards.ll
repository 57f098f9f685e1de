; passes: dead-guards

@runtime$False = external constant i8
@runtime$Float = external constant i8
@runtime$None = external constant i8
@runtime$Record = external constant i8
@runtime$String = external constant i8
@zero = private constant { ptr, double } { ptr @runtime$Float, double 0.0 }
@one = private constant { ptr, double } { ptr @runtime$Float, double 1.0 }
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
declare void @rt.deopt()
declare ptr @rt.dynamic.negate(ptr)
declare ptr @rt.guard.p0(ptr, i1, i32)
declare ptr @rt.guard.shape(ptr, ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.from(double, i32)
declare ptr @rt.new(ptr, i64)
declare void @rt.transition(ptr, ptr)
declare ptr @rt.tuple.2(ptr, ptr)
declare double @rt.unbox.f64(ptr)
declare void @rt.use.p0(ptr)

@identity.text = private constant [10 x i8] c"return r0\00"
@identity.code = private constant [1 x ptr] [ptr @identity.text]
; fires: condition, identity, array-kind, write, implicit-call, invalidation
define ptr @every_kind(ptr %a, i1 %ok) {
  %other = call ptr @rt.guard.p0(ptr %a, i1 %ok, i32 0) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %same = call ptr @rt.guard.p0(ptr %a, i1 %ok, i32 1) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %array = call ptr @rt.guard.p0(ptr %a, i1 %ok, i32 2) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %unwritten = call ptr @rt.guard.p0(ptr %a, i1 %ok, i32 3) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %quiet = call ptr @rt.guard.p0(ptr %a, i1 %ok, i32 4) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %valid = call ptr @rt.guard.p0(ptr %a, i1 %ok, i32 5) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  ret ptr %a
}

; unchanged
define ptr @every_kind_relied_on(ptr %a, i1 %ok) {
  %other = call ptr @rt.guard.p0(ptr %a, i1 %ok, i32 0) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %same = call ptr @rt.guard.p0(ptr %other, i1 %ok, i32 1) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %array = call ptr @rt.guard.p0(ptr %same, i1 %ok, i32 2) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %unwritten = call ptr @rt.guard.p0(ptr %array, i1 %ok, i32 3) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %quiet = call ptr @rt.guard.p0(ptr %unwritten, i1 %ok, i32 4) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %valid = call ptr @rt.guard.p0(ptr %quiet, i1 %ok, i32 5) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  ret ptr %valid
}

; fires: type, shape
define ptr @only_returned(ptr %a) {
  %record = call ptr @rt.guard.type(ptr %a, ptr @runtime$Record, i32 1) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %a) ]
  %point = call ptr @rt.guard.shape(ptr %record, ptr @shape.xy) [ "deopt"(ptr @identity.code, i32 0, i32 1, ptr %record) ]
  %unread = load ptr, ptr %point
  ret ptr %point
}

@only_given_to_an_operator_and_a_tuple.text = private constant [44 x i8] c"r0 = negate r0; r0 = tuple r0 r1; return r0\00"
@only_given_to_an_operator_and_a_tuple.code = private constant [1 x ptr] [ptr @only_given_to_an_operator_and_a_tuple.text]
; fires: type
define ptr @only_given_to_an_operator_and_a_tuple(ptr %a, ptr %b) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @only_given_to_an_operator_and_a_tuple.code, i32 0, i32 2, ptr %a, ptr %b) ]
  %y = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr @only_given_to_an_operator_and_a_tuple.code, i32 0, i32 2, ptr %x, ptr %b) ]
  %negated = call ptr @rt.dynamic.negate(ptr %x)
  %pair = call ptr @rt.tuple.2(ptr %negated, ptr %y)
  ret ptr %pair
}

@kept_only_by_a_use_marker.text = private constant [25 x i8] c"r0 = is r0 k0; return r0\00"
@kept_only_by_a_use_marker.code = private constant [2 x ptr] [ptr @kept_only_by_a_use_marker.text, ptr @runtime$None]
; unchanged
define ptr @kept_only_by_a_use_marker(ptr %a) {
  %n = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @kept_only_by_a_use_marker.code, i32 0, i32 1, ptr %a) ]
  call void @rt.use.p0(ptr %n)
  ret ptr @runtime$False
}

@negation.text = private constant [26 x i8] c"r0 = negate r0; return r0\00"
@negation.code = private constant [1 x ptr] [ptr @negation.text]
; unchanged
define ptr @relied_on_through_a_phi(ptr %a, i1 %c) {
entry:
  br i1 %c, label %check, label %join
check:
  %n = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @negation.code, i32 0, i32 1, ptr %a) ]
  br label %join
join:
  %either = phi ptr [ %n, %check ], [ getelementptr (i8, ptr @one, i64 8), %entry ]
  %x = call double @rt.unbox.f64(ptr %either)
  %negated = fneg double %x
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %negated)
  ret ptr %box
}

; unchanged
define ptr @relied_on_for_the_class_of_a_result(ptr %a) {
  %n = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @negation.code, i32 0, i32 1, ptr %a) ]
  %negated = call ptr @rt.dynamic.negate(ptr %n)
  %x = call double @rt.unbox.f64(ptr %negated)
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  ret ptr %box
}

; fires: arithmetic, type
define ptr @cycle_that_only_feeds_dead_states(ptr %a, i8 %rounds) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %value = phi ptr [ %a, %entry ], [ %n, %loop ]
  %left = phi i8 [ %rounds, %entry ], [ %fewer, %loop ]
  %more = call i32 @rt.int32.add(i32 %count, i32 1, i32 1) [ "deopt"(ptr @identity.code, i32 0, i32 2, ptr %value, i32 %count) ]
  %n = call ptr @rt.guard.type(ptr %value, ptr @runtime$Float, i32 1) [ "deopt"(ptr @identity.code, i32 0, i32 2, ptr %value, i32 %more) ]
  %fewer = lshr i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %n
}

@kept_by_the_state_of_a_live_guard.text = private constant [26 x i8] c"r0 = add r0 r0; return r0\00"
@kept_by_the_state_of_a_live_guard.code = private constant [1 x ptr] [ptr @kept_by_the_state_of_a_live_guard.text]
; unchanged
define ptr @kept_by_the_state_of_a_live_guard(i32 %x) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %x, i32 1) [ "deopt"(ptr @kept_by_the_state_of_a_live_guard.code, i32 0, i32 1, i32 %x) ]
  call void @rt.deopt() [ "deopt"(ptr @kept_by_the_state_of_a_live_guard.code, i32 1, i32 1, i32 %sum) ]
  unreachable
}

@the_same_bet_twice.text = private constant [60 x i8] c"r1 = add r0 r0; r0 = add r0 r0; r0 = tuple r0 r1; return r0\00"
@the_same_bet_twice.code = private constant [1 x ptr] [ptr @the_same_bet_twice.text]
; fires: repeated
define ptr @the_same_bet_twice(i32 %x) {
  %first = call i32 @rt.int32.add(i32 %x, i32 %x, i32 3) [ "deopt"(ptr @the_same_bet_twice.code, i32 0, i32 1, i32 %x) ]
  %second = call i32 @rt.int32.add(i32 %x, i32 %x, i32 1) [ "deopt"(ptr @the_same_bet_twice.code, i32 1, i32 2, i32 %x, i32 %first) ]
  call void @rt.deopt() [ "deopt"(ptr @the_same_bet_twice.code, i32 2, i32 2, i32 %second, i32 %first) ]
  unreachable
}

@a_stronger_bet.text = private constant [43 x i8] c"r1 = or r0 k0; r0 = tuple r0 r1; return r0\00"
@a_stronger_bet.code = private constant [2 x ptr] [ptr @a_stronger_bet.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; unchanged
define ptr @a_stronger_bet(double %x) {
  %first = call i32 @rt.int32.from(double %x, i32 1) [ "deopt"(ptr @a_stronger_bet.code, i32 0, i32 1, double %x) ]
  %second = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @a_stronger_bet.code, i32 0, i32 1, double %x) ]
  call void @rt.deopt() [ "deopt"(ptr @a_stronger_bet.code, i32 1, i32 2, i32 %second, i32 %first) ]
  unreachable
}

; fires: idle-marker
define ptr @marker_of_what_no_guard_proved(ptr %a) {
  %record = call ptr @rt.new(ptr @runtime$Record, i64 32)
  call void @rt.use.p0(ptr %record)
  ret ptr %a
}

@checked_again_after_a_store_to_a_field.text = private constant [40 x i8] c"set r0 k0 r1; r1 = get r0 k1; return r1\00"
@checked_again_after_a_store_to_a_field.code = private constant [3 x ptr] [ptr @checked_again_after_a_store_to_a_field.text, ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8)]
; fires: repeated-shape
define ptr @checked_again_after_a_store_to_a_field(ptr %a, ptr %v) {
  %record = call ptr @rt.guard.type(ptr %a, ptr @runtime$Record, i32 1) [ "deopt"(ptr @checked_again_after_a_store_to_a_field.code, i32 0, i32 2, ptr %a, ptr %v) ]
  %first = call ptr @rt.guard.shape(ptr %record, ptr @shape.xy) [ "deopt"(ptr @checked_again_after_a_store_to_a_field.code, i32 0, i32 2, ptr %a, ptr %v) ]
  %x = getelementptr i8, ptr %first, i64 8
  store ptr %v, ptr %x
  %second = call ptr @rt.guard.shape(ptr %record, ptr @shape.xy) [ "deopt"(ptr @checked_again_after_a_store_to_a_field.code, i32 1, i32 1, ptr %a) ]
  %y = getelementptr i8, ptr %second, i64 16
  %result = load ptr, ptr %y
  ret ptr %result
}

@an_operator_may_change_the_shape.text = private constant [51 x i8] c"set r0 k0 r1; negate r1; r1 = get r0 k1; return r1\00"
@an_operator_may_change_the_shape.code = private constant [3 x ptr] [ptr @an_operator_may_change_the_shape.text, ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8)]
; unchanged
define ptr @an_operator_may_change_the_shape(ptr %a, ptr %v) {
  %record = call ptr @rt.guard.type(ptr %a, ptr @runtime$Record, i32 1) [ "deopt"(ptr @an_operator_may_change_the_shape.code, i32 0, i32 2, ptr %a, ptr %v) ]
  %first = call ptr @rt.guard.shape(ptr %record, ptr @shape.xy) [ "deopt"(ptr @an_operator_may_change_the_shape.code, i32 0, i32 2, ptr %a, ptr %v) ]
  %x = getelementptr i8, ptr %first, i64 8
  store ptr %v, ptr %x
  %unused = call ptr @rt.dynamic.negate(ptr %v)
  %second = call ptr @rt.guard.shape(ptr %record, ptr @shape.xy) [ "deopt"(ptr @an_operator_may_change_the_shape.code, i32 2, i32 1, ptr %a) ]
  %y = getelementptr i8, ptr %second, i64 16
  %result = load ptr, ptr %y
  ret ptr %result
}

@checked_after_its_transition.text = private constant [40 x i8] c"set r0 k1 r0; r0 = get r0 k0; return r0\00"
@checked_after_its_transition.code = private constant [3 x ptr] [ptr @checked_after_its_transition.text, ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8)]
; fires: known-shape
define ptr @checked_after_its_transition(ptr %a) {
  %record = call ptr @rt.guard.type(ptr %a, ptr @runtime$Record, i32 1) [ "deopt"(ptr @checked_after_its_transition.code, i32 0, i32 1, ptr %a) ]
  %before = call ptr @rt.guard.shape(ptr %record, ptr @shape.x) [ "deopt"(ptr @checked_after_its_transition.code, i32 0, i32 1, ptr %a) ]
  call void @rt.transition(ptr %before, ptr @shape.xy)
  %y = getelementptr i8, ptr %before, i64 16
  store ptr %a, ptr %y
  %after = call ptr @rt.guard.shape(ptr %record, ptr @shape.xy) [ "deopt"(ptr @checked_after_its_transition.code, i32 1, i32 1, ptr %a) ]
  %x = getelementptr i8, ptr %after, i64 8
  %result = load ptr, ptr %x
  ret ptr %result
}

@another_record_may_be_the_same.text = private constant [54 x i8] c"set r0 k0 r0; set r1 k1 r1; r0 = get r0 k0; return r0\00"
@another_record_may_be_the_same.code = private constant [3 x ptr] [ptr @another_record_may_be_the_same.text, ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8)]
; unchanged
define ptr @another_record_may_be_the_same(ptr %a, ptr %b) {
  %one = call ptr @rt.guard.type(ptr %a, ptr @runtime$Record, i32 1) [ "deopt"(ptr @another_record_may_be_the_same.code, i32 0, i32 2, ptr %a, ptr %b) ]
  %first = call ptr @rt.guard.shape(ptr %one, ptr @shape.x) [ "deopt"(ptr @another_record_may_be_the_same.code, i32 0, i32 2, ptr %a, ptr %b) ]
  %x = getelementptr i8, ptr %first, i64 8
  store ptr %a, ptr %x
  %two = call ptr @rt.guard.type(ptr %b, ptr @runtime$Record, i32 1) [ "deopt"(ptr @another_record_may_be_the_same.code, i32 1, i32 2, ptr %a, ptr %b) ]
  %other = call ptr @rt.guard.shape(ptr %two, ptr @shape.x) [ "deopt"(ptr @another_record_may_be_the_same.code, i32 1, i32 2, ptr %a, ptr %b) ]
  call void @rt.transition(ptr %other, ptr @shape.xy)
  %y = getelementptr i8, ptr %other, i64 16
  store ptr %b, ptr %y
  %second = call ptr @rt.guard.shape(ptr %one, ptr @shape.x) [ "deopt"(ptr @another_record_may_be_the_same.code, i32 2, i32 1, ptr %a) ]
  %again = getelementptr i8, ptr %second, i64 8
  %result = load ptr, ptr %again
  ret ptr %result
}
