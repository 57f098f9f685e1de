; passes: devirtualize

%class = type { ptr, ptr, ptr, i64, ptr, ptr, ptr }

@Animal = constant %class { ptr @Animal, ptr null, ptr @animals, i64 16, ptr null, ptr @silence, ptr @name }
@Dog = constant %class { ptr @Dog, ptr @Animal, ptr @none, i64 16, ptr null, ptr @bark, ptr @name }
@Cat = constant %class { ptr @Cat, ptr @Animal, ptr @none, i64 16, ptr null, ptr @mew, ptr @name }
@Plant = constant %class { ptr @Plant, ptr null, ptr null, i64 16, ptr null, ptr @silence, ptr @name }
@Tool = constant %class { ptr @Tool, ptr null, ptr @tools, i64 16, ptr null, ptr @silence, ptr @name }
@Saw = constant %class { ptr @Saw, ptr @Tool, ptr null, i64 16, ptr null, ptr @silence, ptr @name }
@animals = constant [3 x ptr] [ptr @Dog, ptr @Cat, ptr null]
@tools = constant [2 x ptr] [ptr @Saw, ptr null]
@none = constant [1 x ptr] zeroinitializer
@Foreign = external constant %class

declare i64 @silence(ptr)
declare i64 @bark(ptr)
declare i64 @mew(ptr)
declare i64 @name(ptr)
declare ptr @rt.instance(ptr)
declare ptr @rt.type(ptr)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.refine(ptr, ptr, i32)
declare { ptr, ptr } @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.method({ ptr, ptr }, i32)
declare ptr @rt.bridge(ptr, i64)
declare ptr @rt.unbridge(ptr)
declare void @keep(ptr)

; fires: metatype, known-method
define i64 @no_subclass(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Dog, i32 0)
  %t = call ptr @rt.type(ptr %x)
  %i = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 4)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @open_class(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Plant, i32 0)
  %t = call ptr @rt.type(ptr %x)
  %i = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 4)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @open_subclass(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Tool, i32 0)
  %t = call ptr @rt.type(ptr %x)
  %i = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 4)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: known-method
define i64 @never_overridden(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Animal, i32 0)
  %t = call ptr @rt.type(ptr %x)
  %i = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 5)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; unchanged
define i64 @overridden(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Animal, i32 0)
  %t = call ptr @rt.type(ptr %x)
  %i = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 4)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: known-method
define i64 @after_a_test(ptr %x) {
  %is = call i1 @rt.isa(ptr %x, ptr @Cat, i32 0)
  br i1 %is, label %yes, label %no
no:
  ret i64 0
yes:
  %t = call ptr @rt.type(ptr %x)
  %i = call { ptr, ptr } @rt.iface.make(ptr %t, ptr %x)
  %code = call ptr @rt.iface.method({ ptr, ptr } %i, i32 4)
  %r = call i64 %code(ptr %x)
  ret i64 %r
}

; fires: class-test
define i1 @last_one_left(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Animal, i32 0)
  %cat = call i1 @rt.isa(ptr %x, ptr @Cat, i32 0)
  br i1 %cat, label %no, label %next
next:
  %plain = call i1 @rt.isa(ptr %x, ptr @Animal, i32 1)
  br i1 %plain, label %no, label %last
no:
  ret i1 false
last:
  %is = call i1 @rt.isa(ptr %x, ptr @Dog, i32 0)
  ret i1 %is
}

; fires: class-test
define i1 @upcast(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Saw, i32 0)
  %is = call i1 @rt.isa(ptr %x, ptr @Tool, i32 0)
  ret i1 %is
}

; fires: class-test
define i1 @unrelated(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Plant, i32 0)
  %is = call i1 @rt.isa(ptr %x, ptr @Tool, i32 0)
  ret i1 %is
}

; unchanged
define i1 @downcast(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Animal, i32 0)
  %is = call i1 @rt.isa(ptr %x, ptr @Dog, i32 0)
  ret i1 %is
}

; unchanged
define i1 @may_be_null(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Dog, i32 2)
  %is = call i1 @rt.isa(ptr %x, ptr @Dog, i32 0)
  ret i1 %is
}

; fires: static-instance, metatype
define ptr @known_size() {
  %x = call ptr @rt.instance(ptr @Plant)
  call void @keep(ptr %x)
  %t = call ptr @rt.type(ptr %x)
  ret ptr %t
}

; unchanged
define ptr @unknown_size() {
  %x = call ptr @rt.instance(ptr @Foreign)
  ret ptr %x
}

; fires: bridge
define ptr @bridged(ptr %p) {
  %x = call ptr @rt.refine(ptr %p, ptr @Dog, i32 0)
  %b = call ptr @rt.bridge(ptr %x, i64 3)
  %y = call ptr @rt.unbridge(ptr %b)
  ret ptr %y
}

; unchanged
define ptr @bridged_elsewhere(ptr %b) {
  %y = call ptr @rt.unbridge(ptr %b)
  ret ptr %y
}
