; passes: sroa,memory-opt,sccp
target datalayout = "e-i16:64"

@table = constant <3 x i24> <i24 7, i24 8, i24 9>

; fires: sroa/split-slot
define i16 @lane_of_a_slot(<4 x i16> %v) {
  %slot = alloca <4 x i16>
  store <4 x i16> %v, ptr %slot
  %p = getelementptr i8, ptr %slot, i64 6
  %x = load i16, ptr %p, align 2
  ret i16 %x
}

; fires: sccp/constant
define i24 @lane_of_a_constant() {
  %p = getelementptr i8, ptr @table, i64 6
  %x = load i24, ptr %p, align 1
  ret i24 %x
}
