@runtime$Int = external constant i8
@runtime$Float = external constant i8
@runtime$None = external constant i8
@code = external constant i8
@one = constant { ptr, i64 } { ptr @runtime$Int, i64 1 }
@Shape = constant { ptr, ptr, ptr, i64 } { ptr @Shape, ptr null, ptr null, i64 8 }
@Circle = constant { ptr, ptr, ptr, i64 } { ptr @Circle, ptr @Shape, ptr null, i64 8 }
@Square = constant { ptr, ptr, ptr, i64 } { ptr @Square, ptr @Shape, ptr null, i64 8 }

declare ptr @rt.box(ptr, i64)
declare ptr @rt.instance(ptr)
declare ptr @rt.refine(ptr, ptr, i32)
declare ptr @rt.guard(ptr, i1, i32)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.less(ptr, ptr)

define ptr @loop(ptr %x, i1 %again) {
entry:
  %"start: Int[1]" = call ptr @rt.box(ptr @runtime$Int, i64 1)
  %"step: Float" = call ptr @rt.refine(ptr %x, ptr @runtime$Float, i32 1)
  br label %loop
loop:
  %"i: Int" = phi ptr [ %"start: Int[1]", %entry ], [ %"next: Int", %loop ]
  %"same: Int[1]" = phi ptr [ %"start: Int[1]", %entry ], [ getelementptr (i8, ptr @one, i64 8), %loop ]
  %"sum: Int|Float" = phi ptr [ %"start: Int[1]", %entry ], [ %"more: Float", %loop ]
  %"late: Int|Float" = phi ptr [ %"start: Int[1]", %entry ], [ %"sum: Int|Float", %loop ]
  %"next: Int" = call ptr @rt.dynamic.add(ptr %"i: Int", ptr %"same: Int[1]")
  %"more: Float" = call ptr @rt.dynamic.add(ptr %"sum: Int|Float", ptr %"step: Float")
  %"test: True|False" = call ptr @rt.dynamic.less(ptr %"late: Int|Float", ptr %"i: Int")
  br i1 %again, label %loop, label %done
done:
  %"unknown: non-null" = call ptr @rt.dynamic.add(ptr %x, ptr %"i: Int")
  ret ptr %x
}

define ptr @guards(ptr %x) {
  %"any: Int|True|False|sub-Int" = call ptr @rt.guard.type(ptr %x, ptr @runtime$Int, i32 0) [ "deopt"(ptr @code, i32 0, i32 0) ]
  %"maybe: null|Int" = call ptr @rt.guard.type(ptr %x, ptr @runtime$Int, i32 3) [ "deopt"(ptr @code, i32 0, i32 0) ]
  %is = icmp eq ptr %x, @runtime$None
  %"same: None" = call ptr @rt.guard(ptr %x, i1 %is, i32 1) [ "deopt"(ptr @code, i32 0, i32 0) ]
  %"never: bottom" = call ptr @rt.guard.type(ptr %"same: None", ptr @runtime$Int, i32 0) [ "deopt"(ptr @code, i32 0, i32 0) ]
  ret ptr %x
}

define ptr @classes(ptr %x, i1 %c) {
entry:
  %"a: other[exactly Circle]" = call ptr @rt.instance(ptr @Circle)
  %b = call ptr @rt.instance(ptr @Square)
  %"either: other[Shape]" = select i1 %c, ptr %"a: other[exactly Circle]", ptr %b
  %"optional: null|other[exactly Square]" = select i1 %c, ptr null, ptr %b
  %missing = icmp eq ptr %x, null
  %"backwards: null|other[exactly Square]" = select i1 %missing, ptr %x, ptr %b
  br i1 %missing, label %fill, label %done
fill:
  br label %done
done:
  %"filled: non-null" = phi ptr [ %x, %entry ], [ %b, %fill ]
  ret ptr %x
}
