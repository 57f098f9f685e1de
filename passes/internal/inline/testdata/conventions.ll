; passes: inline

declare tailcc void @next(ptr)
declare void @take({ <8 x float> })
declare void @take_wide(<16 x float>)

; unchanged
define tailcc void @step(ptr %p) {
  tail call tailcc void @next(ptr %p)
  ret void
}

; The convention promises that the stack does not grow.
; fires: cheap
define tailcc void @stays_a_tail_call(ptr %p) {
  tail call tailcc void @step(ptr %p)
  ret void
}

; unchanged
define void @passes_a_vector() "target-features"="+sse2" {
  call void @take({ <8 x float> } zeroinitializer)
  ret void
}

; unchanged
define void @has_wider_registers() "target-features"="+sse2,+avx" {
  call void @passes_a_vector()
  ret void
}

; unchanged
define float @needs_sse() "target-features"="-sse4.2" {
  ret float 1.0
}

; unchanged
define void @has_no_sse() "target-features"="-sse,-sse4.2" {
  %x = call float @needs_sse()
  ret void
}

; unchanged
define void @any_width() {
  call void @take_wide(<16 x float> zeroinitializer)
  ret void
}

; fires: cheap
define void @loses_its_limit() "min-legal-vector-width"="0" {
  call void @any_width()
  ret void
}

; unchanged
define void @not_streaming() {
  ret void
}

; unchanged
define void @may_be_streaming() "aarch64_pstate_sm_compatible" {
  call void @not_streaming()
  ret void
}

; unchanged
define void @own_matrix() "aarch64_new_za" {
  ret void
}

; unchanged
define void @another_matrix() "aarch64_new_za" {
  call void @own_matrix()
  ret void
}

; unchanged
define void @to_be_traced() "instrument-function-entry"="__cyg_profile_func_enter" {
  ret void
}

; unchanged
define void @keeps_the_trace() {
  call void @to_be_traced()
  ret void
}
