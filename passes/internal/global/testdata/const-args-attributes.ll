; passes: const-args

@counter = global i32 0

; The memory of its argument becomes other memory.
; fires: constant-argument
define internal void @clears(ptr %p) memory(argmem: write) nounwind willreturn {
  store i32 0, ptr %p
  ret void
}

; fires: unused-argument
define i32 @sees_the_store() {
  store i32 1, ptr @counter
  call void @clears(ptr @counter)
  %x = load i32, ptr @counter
  ret i32 %x
}

; unchanged
define internal void @described_by_its_call(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; unchanged
define void @describes() {
  call void @described_by_its_call(ptr @counter) memory(argmem: write)
  ret void
}

; unchanged
define void @takes_a_reference(ptr byref(i32) %p) {
  ret void
}

; unchanged
define void @passes_a_reference(ptr %p) {
  call void @takes_a_reference(ptr byref(i32) %p)
  ret void
}

; Splitting a coroutine gives it new uses of its parameters, and new returns.
; unchanged
define i32 @coroutine(ptr swiftasync %context) presplitcoroutine {
  ret i32 0
}

; unchanged
define i32 @starts(ptr %context) {
  %x = call i32 @coroutine(ptr swiftasync %context)
  ret i32 %x
}
