; passes: O2,reorder,managed

; No pass may move an immutable read below a release that could free its object.

%class = type { ptr, ptr, ptr, i64, ptr }
@Plain = constant %class { ptr @Plain, ptr null, ptr null, i64 16, ptr null }
@Resource = constant %class { ptr @Resource, ptr null, ptr null, i64 16, ptr @take }

declare void @rt.retain(ptr)
declare void @rt.release(ptr)
declare i1 @rt.unique(ptr)
declare ptr @rt.depend(ptr, ptr)
declare ptr @rt.convert(ptr)
declare ptr @rt.refine(ptr, ptr, i32)
declare ptr @rt.instance(ptr)
declare ptr @rt.type(ptr)
declare i64 @rt.unbox(ptr)
declare ptr @rt.item(ptr, i64)
declare void @rt.check.nil(ptr)
declare void @take(ptr) nounwind

; never: pair
define i64 @used_late(ptr %x, ptr %y, ptr %pack, i1 %c) {
  %type = call ptr @rt.type(ptr %x)
  %n = call i64 @rt.unbox(ptr %y)
  %item = call ptr @rt.item(ptr %pack, i64 0)
  call void @rt.release(ptr %x)
  call void @rt.release(ptr %y)
  call void @rt.release(ptr %pack)
  br i1 %c, label %use, label %skip
use:
  call void @take(ptr %type)
  call void @take(ptr %item)
  ret i64 %n
skip:
  ret i64 0
}

; never: pair
define i64 @on_both_sides(ptr %x, ptr %y, i1 %c) {
  br i1 %c, label %left, label %right
left:
  %a = call i64 @rt.unbox(ptr %x)
  call void @rt.release(ptr %x)
  br label %join
right:
  %b = call i64 @rt.unbox(ptr %y)
  call void @take(ptr %x)
  call void @rt.release(ptr %y)
  br label %join
join:
  %n = phi i64 [ %a, %left ], [ %b, %right ]
  ret i64 %n
}
