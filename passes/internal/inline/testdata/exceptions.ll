; passes: inline

declare i32 @risky(i32)
declare void @tidy() nounwind
declare i32 @personality(...)
declare i32 @another(...)

; unchanged
define i32 @cleans_up(i32 %x) personality ptr @personality {
entry:
  %y = call i32 @risky(i32 %x)
  %z = invoke i32 @risky(i32 %y) to label %ok unwind label %pad
ok:
  ret i32 %z
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @tidy()
  resume { ptr, i32 } %e
}

; The call becomes an invoke, the inner pad catches too, and the resume joins the outer one with its phi's value.
; fires: cheap
define i32 @catches(i32 %x) personality ptr @personality {
entry:
  %a = invoke i32 @risky(i32 0) to label %next unwind label %pad
next:
  %b = invoke i32 @cleans_up(i32 %x) to label %ok unwind label %pad
ok:
  %r = phi i32 [ %b, %next ]
  ret i32 %r
pad:
  %where = phi i32 [ 1, %entry ], [ %a, %next ]
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 %where
}

; fires: cheap
define i32 @gains_a_personality(i32 %x) {
  %y = call i32 @cleans_up(i32 %x)
  ret i32 %y
}

; unchanged
define i32 @has_another(i32 %x) personality ptr @another {
  %y = call i32 @cleans_up(i32 %x)
  ret i32 %y
}
