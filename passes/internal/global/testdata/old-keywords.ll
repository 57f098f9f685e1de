; passes: function-attrs

declare i32 @old(i32) #0

; fires: memory
define i32 @in_the_dialect_of_its_module(ptr %p) #1 {
  %x = load i32, ptr %p
  ret i32 %x
}

attributes #0 = { readnone }
attributes #1 = { readonly alignstack=16 }
