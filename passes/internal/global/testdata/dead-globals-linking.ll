; passes: dead-globals<borrowed>

$constructors = comdat any
@complete_object = linkonce_odr alias void (), ptr @base_object
@borrowed_name = available_externally alias void (), ptr @aliased

; The linker may choose this comdat for all modules, so its alias must stay.
; unchanged
define linkonce_odr void @base_object() comdat($constructors) {
  ret void
}

; unchanged
define available_externally void @aliased() {
  ret void
}

; No module need have a definition, so a later inliner must find the body.
; unchanged
define available_externally void @must_be_inlined(...) alwaysinline {
  ret void
}

; unchanged
define void @exported() {
  call void @base_object()
  call void @borrowed_name()
  call void (...) @must_be_inlined()
  ret void
}
