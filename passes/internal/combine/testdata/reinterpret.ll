; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

; fires: bitcast-chain
define i32 @bitcast_chain(i32 %x) {
  %a = bitcast i32 %x to float
  %r = bitcast float %a to i32
  ret i32 %r
}

; never: bitcast-chain
define float @not_bitcast_chain(i32 %x) {
  %r = bitcast i32 %x to float
  ret float %r
}

; fires: pointer-round-trip
define i64 @pointer_round_trip(i32 %x) {
  %a = inttoptr i32 %x to ptr
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}

; The pointer that comes back may reach another object.
; never: pointer-round-trip
define ptr @not_pointer_round_trip(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %r = inttoptr i64 %a to ptr
  ret ptr %r
}

; fires: needless-freeze
define i8 @needless_freeze(i8 noundef %x) {
  %a = add i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}

; never: needless-freeze
define i8 @not_needless_freeze(i8 noundef %x) {
  %a = add nsw i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}
