; passes: merge-blocks

declare void @effect(i32)
declare i32 @personality(...)

; fires: same-block
define i32 @twins(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %join [ i32 1, label %a i32 2, label %b ]
a:
  %u = add nsw i32 %x, 1
  br label %join
b:
  %v = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %u, %a ], [ %v, %b ]
  ret i32 %r
}

; fires: same-landing-pad, same-exit
define void @pads() personality ptr @personality {
entry:
  invoke void @effect(i32 1) to label %next unwind label %a
next:
  invoke void @effect(i32 2) to label %done unwind label %b
done:
  ret void
a:
  %e = landingpad { ptr, i32 } cleanup
  br label %a.out
a.out:
  call void @effect(i32 3)
  unreachable
b:
  %f = landingpad { ptr, i32 } cleanup
  br label %b.out
b.out:
  call void @effect(i32 3)
  unreachable
}

; unchanged
define void @pads_differ() personality ptr @personality {
entry:
  invoke void @effect(i32 1) to label %next unwind label %a
next:
  invoke void @effect(i32 2) to label %done unwind label %b
done:
  ret void
a:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  br label %done
b:
  %f = landingpad { ptr, i32 } catch ptr null
  br label %done
}

; unchanged
define i32 @phi_inputs_differ(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 1)
  br label %join
b:
  call void @effect(i32 1)
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 2, %b ]
  ret i32 %r
}

; unchanged
define void @kept_apart(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 1) nomerge
  unreachable
b:
  call void @effect(i32 1) nomerge
  unreachable
}
