; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: float-identity
define float @float_identity(float %x) {
  %a = fadd float %x, -0.0
  %r = fmul float %a, 1.0
  ret float %r
}

; never: float-identity
define float @not_float_identity(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

; fires: float-negation
define float @float_negation(float %x, float %y) {
  %a = fneg float %y
  %r = fsub float %x, %a
  ret float %r
}

; never: float-negation
define float @not_float_negation(float %x, float %y) {
  %a = fneg float %x
  %r = fsub float %a, %y
  ret float %r
}

; fires: reciprocal
define float @reciprocal(float %x) {
  %r = fdiv float %x, 4.0
  ret float %r
}

; never: reciprocal
define float @not_reciprocal(float %x) {
  %r = fdiv float %x, 3.0
  ret float %r
}

; fires: float-narrow
define float @float_narrow(float %x) {
  %a = fpext float %x to double
  %m = fmul double %a, 0.5
  %r = fptrunc double %m to float
  ret float %r
}

; fires: float-narrow
define i1 @float_narrow_2(float %x) {
  %a = fpext float %x to double
  %r = fcmp olt double %a, 1.5
  ret i1 %r
}

; never: float-narrow
define i1 @not_float_narrow(float %x) {
  %a = fpext float %x to double
  %r = fcmp olt double %a, 0.1
  ret i1 %r
}

; fires: convert-extended
define float @convert_extended(i8 %x) {
  %a = zext i8 %x to i32
  %r = sitofp i32 %a to float
  ret float %r
}

; never: convert-extended
define float @not_convert_extended(i8 %x) {
  %a = sext i8 %x to i32
  %r = uitofp i32 %a to float
  ret float %r
}
