; passes: licm

@address = global i64 0
@own = thread_local global i32 0
declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @unknown() nounwind willreturn
declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare ptr @llvm.threadlocal.address.p0(ptr)
declare i8 @llvm.coro.suspend(token, i1)

; The slot escapes in the loop, even after the conversion has left it.
; fires: hoist
; never: promote
define i32 @escapes_on_the_first_trip() {
entry:
  %private = alloca i32
  %slot = alloca i32
  store i32 0, ptr %private
  store i32 0, ptr %slot
  br label %top
top:
  %first = load i32, ptr %private
  call void @unknown()
  %number = ptrtoint ptr %slot to i64
  store i64 %number, ptr @address
  %x = load i32, ptr %slot
  %again = call i1 @more()
  br i1 %again, label %top, label %done
done:
  ret i32 %x
}

; A volatile store may not go on.
; unchanged
define void @may_stop(ptr %device, i32 %d) {
entry:
  br label %top
top:
  store volatile i32 0, ptr %device
  %q = udiv i32 1, %d
  call void @use(i32 %q)
  %again = call i1 @more()
  br i1 %again, label %top, label %done
done:
  ret void
}

; A coroutine may wake on another thread, and its slots may be freed by the time that it has suspended.
; unchanged
define void @coroutine() presplitcoroutine {
entry:
  %slot = alloca i32
  br label %top
top:
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %x = load i32, ptr %p
  store i32 %x, ptr %slot
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %suspended [ i8 0, label %top ]
suspended:
  ret void
}

; To store the bit back would lose the rest of its byte.
; unchanged
define i8 @part_of_a_byte(i8 %byte) {
entry:
  %slot = alloca i8
  store i8 %byte, ptr %slot
  br label %top
top:
  %again = call i1 @more()
  br i1 %again, label %body, label %done
body:
  store i1 true, ptr %slot
  br label %top
done:
  %x = load i8, ptr %slot
  ret i8 %x
}
