; passes: simplify

@runtime$Code = external constant i8
@runtime$Record = external constant i8
@runtime$String = external constant i8
@text = constant [10 x i8] c"return r0\00"
@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
@name = constant { ptr, i64, [4 x i8] } { ptr @runtime$String, i64 4, [4 x i8] c"name" }
@twin = constant { ptr, i64, [4 x i8] } { ptr @runtime$String, i64 4, [4 x i8] c"name" }
@empty = constant { ptr, i64 } { ptr @runtime$String, i64 0 }
@root = constant { ptr, ptr, i64, i64, ptr } { ptr null, ptr null, i64 0, i64 2, ptr @after }
@after = constant [2 x ptr] [ptr @named, ptr null]
@named = constant { ptr, ptr, i64, i64, ptr } { ptr @root, ptr getelementptr (i8, ptr @name, i64 8), i64 1, i64 2, ptr null }

declare ptr @rt.dynamic.get(ptr, ptr)
declare ptr @rt.dynamic.record(ptr)
declare ptr @rt.dynamic.set(ptr, ptr, ptr)
declare ptr @rt.guard.shape(ptr, ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare void @sink(ptr)

; fires: make-record, add-property
define ptr @constructor(ptr %a) {
  %r = call ptr @rt.dynamic.record(ptr @root)
  %s = call ptr @rt.dynamic.set(ptr %r, ptr getelementptr (i8, ptr @name, i64 8), ptr %a)
  ret ptr %r
}

; unchanged
define ptr @any_shape(ptr %a) {
  %r = call ptr @rt.dynamic.record(ptr %a)
  ret ptr %r
}

; never: add-property
define ptr @shape_may_have_moved(ptr %a) {
  %r = call ptr @rt.dynamic.record(ptr @root)
  call void @sink(ptr %r)
  %s = call ptr @rt.dynamic.set(ptr %r, ptr getelementptr (i8, ptr @name, i64 8), ptr %a)
  ret ptr %r
}

; never: add-property
define ptr @no_such_next_shape(ptr %a) {
  %r = call ptr @rt.dynamic.record(ptr @root)
  %s = call ptr @rt.dynamic.set(ptr %r, ptr getelementptr (i8, ptr @empty, i64 8), ptr %a)
  ret ptr %r
}

; fires: get-property, set-property
define ptr @known_property(ptr %a, ptr %b) {
  %x = call ptr @rt.dynamic.record(ptr @root)
  %s = call ptr @rt.dynamic.set(ptr %x, ptr getelementptr (i8, ptr @name, i64 8), ptr %a)
  %r = call ptr @rt.dynamic.get(ptr %x, ptr getelementptr (i8, ptr @twin, i64 8))
  %t = call ptr @rt.dynamic.set(ptr %x, ptr getelementptr (i8, ptr @name, i64 8), ptr %b)
  call void @sink(ptr %x)
  ret ptr %r
}

; never: get-property
define ptr @after_a_call(ptr %a) {
  %x = call ptr @rt.dynamic.record(ptr @root)
  %s = call ptr @rt.dynamic.set(ptr %x, ptr getelementptr (i8, ptr @name, i64 8), ptr %a)
  call void @sink(ptr %x)
  %r = call ptr @rt.dynamic.get(ptr %x, ptr getelementptr (i8, ptr @name, i64 8))
  ret ptr %r
}

; fires: get-property
define ptr @guarded_shape(ptr %a) {
  %x = call ptr @rt.guard.type(ptr %a, ptr @runtime$Record, i32 1) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %a) ]
  %y = call ptr @rt.guard.shape(ptr %x, ptr @named) [ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr %x) ]
  %r = call ptr @rt.dynamic.get(ptr %y, ptr getelementptr (i8, ptr @name, i64 8))
  ret ptr %r
}

; never: get-property, set-property
define ptr @added_on_one_path(ptr %a, ptr %b, i1 %k) {
entry:
  %x = call ptr @rt.dynamic.record(ptr @root)
  br i1 %k, label %then, label %done
then:
  %s = call ptr @rt.dynamic.set(ptr %x, ptr getelementptr (i8, ptr @name, i64 8), ptr %a)
  br label %done
done:
  %r = call ptr @rt.dynamic.get(ptr %x, ptr getelementptr (i8, ptr @name, i64 8))
  %t = call ptr @rt.dynamic.set(ptr %x, ptr getelementptr (i8, ptr @name, i64 8), ptr %b)
  ret ptr %r
}

; never: get-property
define ptr @another_property(ptr %a) {
  %x = call ptr @rt.dynamic.record(ptr @root)
  %s = call ptr @rt.dynamic.set(ptr %x, ptr getelementptr (i8, ptr @name, i64 8), ptr %a)
  %r = call ptr @rt.dynamic.get(ptr %x, ptr getelementptr (i8, ptr @empty, i64 8))
  ret ptr %r
}
