; passes: licm

@total = global i32 0
declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i1 @may_throw() memory(inaccessiblemem: readwrite)
declare i64 @length(ptr) memory(argmem: read) nounwind willreturn
declare void @use(i64) memory(inaccessiblemem: readwrite) nounwind willreturn

; fires: hoist, hoist-load, hoist-call
define void @invariant(ptr %p, ptr %text, i64 %d) {
entry:
  br label %top
top:
  %x = load i64, ptr %p
  %n = call i64 @length(ptr %text)
  %q = udiv i64 %x, %d
  %y = add i64 %q, %n
  call void @use(i64 %y)
  %again = call i1 @more()
  br i1 %again, label %top, label %done
done:
  ret void
}

; The first trip may not come as far as the load and the division.
; unchanged
define void @protected(ptr %p, i64 %d) {
entry:
  br label %top
top:
  %again = call i1 @may_throw()
  %x = load i64, ptr %p
  %q = udiv i64 7, %d
  br i1 %again, label %top, label %done
done:
  ret void
}

; fires: hoist-load
define void @always_readable(ptr align 8 dereferenceable(8) %p) {
entry:
  br label %top
top:
  %again = call i1 @more()
  br i1 %again, label %body, label %done
body:
  %x = load i64, ptr %p, align 8, !noundef !0
  call void @use(i64 %x)
  br label %top
done:
  ret void
}

; never: hoist-load
define void @overwritten(ptr %p, ptr %q) {
entry:
  br label %top
top:
  %x = load i64, ptr %p
  %y = add i64 %x, 1
  store i64 %y, ptr %q
  %again = call i1 @more()
  br i1 %again, label %top, label %done
done:
  ret void
}

; fires: promote
define void @accumulates(i32 %x) {
entry:
  br label %top
top:
  %old = load i32, ptr @total
  %new = add i32 %old, %x
  store i32 %new, ptr @total
  %again = call i1 @more()
  br i1 %again, label %top, label %done
done:
  ret void
}

; The loads go, but the store stays: a trip that makes none must not race with another thread.
; fires: promote
define void @sometimes(i32 %x) {
entry:
  br label %top
top:
  %counts = call i1 @more()
  br i1 %counts, label %add, label %latch
add:
  %old = load i32, ptr @total, align 1
  %new = add i32 %old, %x
  store i32 %new, ptr @total, align 1
  br label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %top, label %done
done:
  ret void
}

; Here it stays since whoever catches the exception can see it.
; fires: promote
define void @seen_on_the_way_out(i32 %x) {
entry:
  br label %top
top:
  %old = load i32, ptr @total
  %new = add i32 %old, %x
  store i32 %new, ptr @total
  %again = call i1 @may_throw()
  br i1 %again, label %top, label %done
done:
  ret void
}

!0 = !{}
