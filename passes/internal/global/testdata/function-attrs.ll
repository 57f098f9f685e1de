; passes: function-attrs

@counter = global i32 0
@kept = global ptr null
declare void @unknown(ptr)
declare i32 @personality(...)

; fires: memory, nounwind, willreturn, nocapture, parameter-access
define i32 @reads(ptr %p) {
  %field = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %field
  ret i32 %x
}

; Its own slot does not count, and its callee is known by now.
; fires: memory, nounwind, willreturn
define i32 @pure(i32 %x) {
  %slot = alloca [2 x i32]
  store [2 x i32] zeroinitializer, ptr %slot
  %y = call i32 @reads(ptr %slot)
  ret i32 %y
}

; fires: memory
; never: nocapture, parameter-access
define void @keeps(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

; fires: parameter-access
; never: nocapture
define i1 @compares(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  ret i1 %same
}

; fires: nounwind
; never: willreturn
define void @may_spin(i1 %again) {
entry:
  br label %top
top:
  br i1 %again, label %top, label %done
done:
  ret void
}

; It writes through its argument, and so to the global that it passes itself.
; fires: memory, nounwind
; never: willreturn
define void @recursive(ptr %p, i1 %again) {
  store i32 0, ptr %p
  br i1 %again, label %more, label %done
more:
  call void @recursive(ptr @counter, i1 false)
  ret void
done:
  ret void
}

; never: memory, willreturn
define i32 @volatile(ptr %p) {
  %x = load volatile i32, ptr %p
  ret i32 %x
}

; unchanged
define void @calls_out(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

; fires: nounwind
define void @catches_all() personality ptr @personality {
  invoke void @unknown(ptr null) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; unchanged
define void @catches_some() personality ptr @personality {
  invoke void @unknown(ptr null) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @counter
  br label %done
done:
  ret void
}

; The linker may choose a copy that still has a store or a call which this one has lost.
; unchanged
define linkonce_odr i32 @one_of_many(ptr %p) {
  ret i32 0
}
