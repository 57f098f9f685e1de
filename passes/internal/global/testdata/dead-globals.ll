; passes: dead-globals<borrowed>

$pair = comdat any
@unused = internal global ptr @only_in_dead_data
@table = constant ptr @in_a_table
@llvm.used = appending global [1 x ptr] [ptr @marked_used], section "llvm.metadata"
@guard = linkonce_odr global i8 0, comdat($pair)
@template_argument = internal global i8 0
@"\01escaped\\name" = internal global i8 0
declare void @never_called()

; erased
; fires: dead-function, dead-variable
define internal void @only_in_dead_data() {
  ret void
}

; erased
define internal void @calls_itself() {
  call void @calls_itself()
  ret void
}

; erased
define linkonce_odr void @unused_template() {
  ret void
}

; erased
; fires: borrowed-body
define available_externally void @borrowed() {
  ret void
}

; unchanged
define weak_odr void @instantiated_for_others() {
  ret void
}

; unchanged
define internal void @in_a_table() {
  ret void
}

; unchanged
define internal void @marked_used() {
  ret void
}

; unchanged
define linkonce_odr void @pair() comdat {
  ret void
}

; unchanged
define ptr @exported() {
  call void @borrowed()
  ret ptr @guard
}

!named = !{!0, !1}
!0 = !DITemplateValueParameter(name: "p", value: ptr @template_argument)
!1 = !DITemplateValueParameter(name: "q", value: ptr @"\01escaped\\name")
