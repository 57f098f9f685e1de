; passes: dead-paths

declare i32 @quiet() nounwind
declare void @effect()
declare i32 @personality(...)

; fires: cannot-unwind
define i32 @nounwind() personality ptr @personality {
entry:
  %v = invoke i32 @quiet() to label %done unwind label %pad
done:
  ret i32 %v
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}

; fires: empty-cleanup
define void @only_resumes() personality ptr @personality {
entry:
  invoke void @effect() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %out
out:
  %p = phi { ptr, i32 } [ %e, %pad ]
  resume { ptr, i32 } %p
}

; unchanged
define void @real_cleanup() personality ptr @personality {
entry:
  invoke void @effect() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @effect()
  resume { ptr, i32 } %e
}

; The call before the store may never return, and stays.
; fires: undefined-path
define void @store_to_null() {
entry:
  call void @effect()
  store i32 0, ptr null
  ret void
}

; unchanged
define void @volatile_store_to_null() {
entry:
  store volatile i32 0, ptr null
  ret void
}

; unchanged
define void @null_is_valid() null_pointer_is_valid {
entry:
  store i32 0, ptr null
  ret void
}

; fires: undefined-edge
define i32 @null_input(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %join
a:
  br label %join
join:
  %q = phi ptr [ null, %entry ], [ %p, %a ]
  %v = load i32, ptr %q
  ret i32 %v
}

; unchanged
define i32 @may_exit_first(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %join
a:
  br label %join
join:
  %q = phi ptr [ null, %entry ], [ %p, %a ]
  call void @effect()
  %v = load i32, ptr %q
  ret i32 %v
}
