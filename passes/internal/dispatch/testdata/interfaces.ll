; passes: devirtualize

@Circle = constant ptr @Circle
@Square = constant ptr @Square
@circle = constant [3 x ptr] [ptr @Circle, ptr @circleArea, ptr @name]
@square = constant [3 x ptr] [ptr @Square, ptr @squareArea, ptr @name]
@writable = global [2 x ptr] [ptr @Circle, ptr @circleArea]
@Open = constant { ptr, ptr, ptr } { ptr @Open, ptr null, ptr null }
@Sole = constant { ptr, ptr, ptr } { ptr @Sole, ptr null, ptr @sole }
@sole = constant [2 x ptr] [ptr @circle, ptr null]
@Shape = constant { ptr, ptr, ptr } { ptr @Shape, ptr null, ptr @shapes }
@shapes = constant [3 x ptr] [ptr @circle, ptr @square, ptr null]

declare i64 @circleArea(ptr)
declare i64 @squareArea(ptr)
declare i64 @name(ptr)
declare void @rt.check(i1, i32)
declare void @rt.check.nil(ptr)
declare ptr @rt.box(ptr, i64)
declare i64 @rt.unbox(ptr)
declare double @rt.unbox.f64(ptr)
declare { ptr, ptr } @rt.refine.iface({ ptr, ptr }, ptr, i32)
declare { ptr, ptr } @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.table({ ptr, ptr })
declare ptr @rt.iface.data({ ptr, ptr })
declare ptr @rt.iface.type({ ptr, ptr })
declare ptr @rt.iface.method({ ptr, ptr }, i32)
declare void @keep(ptr)

; fires: known-method
define i64 @made_in_sight(ptr %x) {
  %i = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @table_may_change(ptr %x) {
  %i = call { ptr, ptr } @rt.iface.make(ptr @writable, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: known-method
define i64 @shared_method(ptr %x, i1 %c) {
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %b = call { ptr, ptr } @rt.iface.make(ptr @square, ptr %x)
  %i = select i1 %c, { ptr, ptr } %a, { ptr, ptr } %b
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 1)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @two_methods(ptr %x, i1 %c) {
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %b = call { ptr, ptr } @rt.iface.make(ptr @square, ptr %x)
  %i = select i1 %c, { ptr, ptr } %a, { ptr, ptr } %b
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: known-method
; never: known-table
define i64 @nil_or_one_type(ptr %x, i1 %c) {
entry:
  br i1 %c, label %some, label %done
some:
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  br label %done
done:
  %i = phi { ptr, ptr } [ zeroinitializer, %entry ], [ %a, %some ]
  %table = call ptr @rt.iface.table({ ptr, ptr } %i)
  call void @rt.check.nil(ptr %table)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: known-method
define i64 @through_a_slot(ptr %x) {
  %slot = alloca { ptr, ptr }
  store { ptr, ptr } zeroinitializer, ptr %slot
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  store { ptr, ptr } %a, ptr %slot
  %i = load { ptr, ptr }, ptr %slot
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @slot_escapes(ptr %x) {
  %slot = alloca { ptr, ptr }
  store { ptr, ptr } zeroinitializer, ptr %slot
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  store { ptr, ptr } %a, ptr %slot
  call void @keep(ptr %slot)
  %i = load { ptr, ptr }, ptr %slot
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: known-table
define ptr @one_table(ptr %x, ptr %y, i1 %c) {
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %b = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %y)
  %i = select i1 %c, { ptr, ptr } %a, { ptr, ptr } %b
  %table = call ptr @rt.iface.table({ ptr, ptr } %i)
  ret ptr %table
}

; fires: known-method
define i64 @sole_conformer({ ptr, ptr } %any, ptr %x) {
  %i = call { ptr, ptr } @rt.refine.iface({ ptr, ptr } %any, ptr @Sole, i32 0)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @open_protocol({ ptr, ptr } %any, ptr %x) {
  %i = call { ptr, ptr } @rt.refine.iface({ ptr, ptr } %any, ptr @Open, i32 0)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @two_conformers({ ptr, ptr } %any, ptr %x) {
  %i = call { ptr, ptr } @rt.refine.iface({ ptr, ptr } %any, ptr @Shape, i32 0)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: known-method
define i64 @after_a_test(ptr %x, i1 %c) {
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %b = call { ptr, ptr } @rt.iface.make(ptr @square, ptr %x)
  %i = select i1 %c, { ptr, ptr } %a, { ptr, ptr } %b
  %t = call ptr @rt.iface.type({ ptr, ptr } %i)
  %is = icmp eq ptr %t, @Square
  br i1 %is, label %yes, label %no
no:
  ret i64 0
yes:
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 0)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: interface-type, interface-part, open-box
define i64 @existential(i64 %n) {
  %x = call ptr @rt.box(ptr @Circle, i64 %n)
  %i = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %t = call ptr @rt.iface.type({ ptr, ptr } %i)
  %is = icmp eq ptr %t, @Circle
  call void @rt.check(i1 %is, i32 6)
  %data = call ptr @rt.iface.data({ ptr, ptr } %i)
  %r = call i64 @rt.unbox(ptr %data)
  ret i64 %r
}

; unchanged
define double @box_of_another_type(i64 %n) {
  %x = call ptr @rt.box(ptr @Circle, i64 %n)
  %r = call double @rt.unbox.f64(ptr %x)
  ret double %r
}

; fires: type-comparison
define i1 @cast_must_fail(ptr %x, i1 %c) {
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %b = call { ptr, ptr } @rt.iface.make(ptr @square, ptr %x)
  %i = select i1 %c, { ptr, ptr } %a, { ptr, ptr } %b
  %t = call ptr @rt.iface.type({ ptr, ptr } %i)
  %is = icmp eq ptr %t, @Open
  ret i1 %is
}

; unchanged
define i1 @cast_may_pass(ptr %x, i1 %c) {
  %a = call { ptr, ptr } @rt.iface.make(ptr @circle, ptr %x)
  %b = call { ptr, ptr } @rt.iface.make(ptr @square, ptr %x)
  %i = select i1 %c, { ptr, ptr } %a, { ptr, ptr } %b
  %t = call ptr @rt.iface.type({ ptr, ptr } %i)
  %is = icmp eq ptr %t, @Square
  ret i1 %is
}

; fires: interface-rebuilt
define { ptr, ptr } @rebuilt({ ptr, ptr } %i) {
  %t = call ptr @rt.iface.table({ ptr, ptr } %i)
  %x = call ptr @rt.iface.data({ ptr, ptr } %i)
  %j = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  ret { ptr, ptr } %j
}

; unchanged
define { ptr, ptr } @mixed({ ptr, ptr } %i, { ptr, ptr } %k) {
  %t = call ptr @rt.iface.table({ ptr, ptr } %i)
  %x = call ptr @rt.iface.data({ ptr, ptr } %k)
  %j = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  ret { ptr, ptr } %j
}
