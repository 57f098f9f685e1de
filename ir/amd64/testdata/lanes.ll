; The lanes of a vector have no padding, in data or in addresses.
target datalayout = "e-i64:64-f80:128"

@triples = global <3 x i24> <i24 u0x030201, i24 u0x060504, i24 u0x090807>
@nibbles = global <3 x i4> <i4 1, i4 -2, i4 3>
@flags = global <9 x i1> splat (i1 true)
@extended = global <2 x x86_fp80> <x86_fp80 0xK3FFF8000000000000000, x86_fp80 0xK4000C000000000000000>
@last = global ptr getelementptr (<3 x i24>, ptr @triples, i64 0, i64 2)

define ptr @lane_of_second(ptr %vectors, i64 %i) {
  %p = getelementptr <3 x i40>, ptr %vectors, i64 1, i64 %i
  ret ptr %p
}

define x86_fp80 @second_extended() {
  %x = load x86_fp80, ptr getelementptr (<2 x x86_fp80>, ptr @extended, i64 0, i64 1), align 2
  ret x86_fp80 %x
}
