; passes: inline

declare void @risky()
declare i32 @personality(...)
declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)

; unchanged
define void @cleans_up() personality ptr @personality {
entry:
  invoke void @risky() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; The invoke stands in its own landing pad, which the resume splits.
; fires: cheap
define i32 @retries() personality ptr @personality {
entry:
  invoke void @risky() to label %done unwind label %pad
pad:
  %tries = phi i32 [ 0, %entry ], [ %more, %pad ]
  %e = landingpad { ptr, i32 } catch ptr null
  %more = add i32 %tries, 1
  invoke void @cleans_up() to label %done unwind label %pad
done:
  %result = phi i32 [ 0, %entry ], [ %more, %pad ]
  ret i32 %result
}

; unchanged
define void @only_resumes({ ptr, i32 } %e) personality ptr @personality {
  resume { ptr, i32 } %e
}

; fires: cheap
define void @gains_a_personality({ ptr, i32 } %e) {
  call void @only_resumes({ ptr, i32 } %e)
  ret void
}

; unchanged
define void @tagged() {
  call void @risky(), !tbaa !0
  ret void
}

; An invoke may not have a type tag.
; fires: cheap
define void @loses_the_tag() personality ptr @personality {
  invoke void @tagged() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; unchanged
define void @patchable() {
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 0, i32 16, ptr @risky, i32 0)
  ret void
}

; The intrinsic may unwind, and would do so past the pad.
; unchanged
define void @keeps_catching() personality ptr @personality {
  invoke void @patchable() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
