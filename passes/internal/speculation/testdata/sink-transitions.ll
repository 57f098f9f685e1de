; passes: sink-transitions

@runtime$Float = external constant i8
@runtime$Record = external constant i8
@runtime$String = external constant i8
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
declare void @rt.check.nil(ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.new(ptr, i64)
declare void @rt.transition(ptr, ptr)

declare void @look()

; fires: merge, first-shape
define ptr @constructor(ptr %a, double %b) {
  %record = call ptr @rt.new(ptr @runtime$Record, i64 32)
  store ptr @shape.empty, ptr %record
  call void @rt.transition(ptr %record, ptr @shape.x)
  %x = getelementptr i8, ptr %record, i64 8
  store ptr %a, ptr %x
  call void @rt.transition(ptr %record, ptr @shape.xy)
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %b)
  %y = getelementptr i8, ptr %record, i64 16
  store ptr %box, ptr %y
  %again = load ptr, ptr %x
  call void @rt.transition(ptr %record, ptr @shape.xyz)
  %z = getelementptr i8, ptr %record, i64 24
  store ptr %again, ptr %z
  ret ptr %record
}

; fires: merge
define void @every_path_changes_it_again(ptr %record, i1 %c) {
entry:
  call void @rt.transition(ptr %record, ptr @shape.x)
  br i1 %c, label %two, label %three
two:
  call void @rt.transition(ptr %record, ptr @shape.xy)
  ret void
three:
  call void @rt.transition(ptr %record, ptr @shape.xyz)
  ret void
}

; unchanged
define void @one_path_returns(ptr %record, i1 %c) {
entry:
  call void @rt.transition(ptr %record, ptr @shape.x)
  br i1 %c, label %more, label %done
more:
  call void @rt.transition(ptr %record, ptr @shape.xy)
  br label %done
done:
  ret void
}

; unchanged
define void @seen_by_a_call(ptr %record) {
  call void @rt.transition(ptr %record, ptr @shape.x)
  call void @look()
  call void @rt.transition(ptr %record, ptr @shape.xy)
  ret void
}

; unchanged
define void @seen_by_a_failed_check(ptr %record, ptr %a) {
  call void @rt.transition(ptr %record, ptr @shape.x)
  call void @rt.check.nil(ptr %a)
  call void @rt.transition(ptr %record, ptr @shape.xy)
  ret void
}

; unchanged
define ptr @seen_by_a_load(ptr %record, ptr %other) {
  call void @rt.transition(ptr %record, ptr @shape.x)
  %shape = load ptr, ptr %other
  call void @rt.transition(ptr %record, ptr @shape.xy)
  ret ptr %shape
}

@seen_by_a_guard.text = private constant [24 x i8] c"set r0 k0 r1; return r0\00"
@seen_by_a_guard.code = private constant [2 x ptr] [ptr @seen_by_a_guard.text, ptr getelementptr (i8, ptr @name.y, i64 8)]
; unchanged
define ptr @seen_by_a_guard(ptr %record, ptr %a) {
  call void @rt.transition(ptr %record, ptr @shape.x)
  %float = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @seen_by_a_guard.code, i32 0, i32 2, ptr %record, ptr %a) ]
  call void @rt.transition(ptr %record, ptr @shape.xy)
  %y = getelementptr i8, ptr %record, i64 16
  store ptr %float, ptr %y
  ret ptr %record
}

; unchanged
define void @another_record_in_each_round(ptr %first, ptr %second) {
entry:
  br label %loop
loop:
  %record = phi ptr [ %first, %entry ], [ %second, %again ]
  %last = phi i1 [ false, %entry ], [ true, %again ]
  br i1 %last, label %exit, label %again
again:
  call void @rt.transition(ptr %record, ptr @shape.x)
  br label %loop
exit:
  call void @rt.transition(ptr %record, ptr @shape.xy)
  ret void
}
