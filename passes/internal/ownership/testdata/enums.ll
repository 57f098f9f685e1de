; passes: enums

%E = type { i32, {}, i64, i64 }
@runtime$String = external constant i8
@runtime$Tuple = external constant i8
@ab = private constant { ptr, i64, [2 x i8] } { ptr @runtime$String, i64 2, [2 x i8] c"ab" }
@empty = private constant { ptr, i64 } { ptr @runtime$String, i64 0 }
@pack = private constant { ptr, i64, ptr, ptr } { ptr @runtime$Tuple, i64 2, ptr getelementptr (i8, ptr @ab, i64 8), ptr getelementptr (i8, ptr @empty, i64 8) }

declare %E @rt.enum.make.none(i32)
declare %E @rt.enum.make.some(i32, i64)
declare i32 @rt.enum.case(%E)
declare i64 @rt.enum.payload(%E, i32)
declare ptr @rt.tuple(ptr, ptr)
declare ptr @rt.item(ptr, i64)
declare i64 @rt.unbox(ptr)
declare ptr @rt.concat(ptr, ptr)
declare i1 @rt.unique(ptr)
declare void @take(ptr)

; fires: known-case, known-payload
define i64 @made(i64 %n) {
  %e = call %E @rt.enum.make.some(i32 1, i64 %n)
  %k = call i32 @rt.enum.case(%E %e)
  switch i32 %k, label %no [ i32 1, label %yes ]
yes:
  %x = call i64 @rt.enum.payload(%E %e, i32 1)
  ret i64 %x
no:
  ret i64 0
}

; fires: known-case, known-payload
define i64 @constant() {
  %k = call i32 @rt.enum.case(%E zeroinitializer)
  %x = call i64 @rt.enum.payload(%E { i32 1, {} poison, i64 7, i64 poison }, i32 1)
  %is = icmp eq i32 %k, 0
  %r = select i1 %is, i64 %x, i64 0
  ret i64 %r
}

; fires: known-case
define i32 @one_case_twice(i1 %c, i64 %n) {
  %a = call %E @rt.enum.make.some(i32 1, i64 %n)
  %b = call %E @rt.enum.make.some(i32 1, i64 2)
  %e = select i1 %c, %E %a, %E %b
  %k = call i32 @rt.enum.case(%E %e)
  ret i32 %k
}

; fires: merged-enum
; never: known-case
define i64 @two_cases(i1 %c, i64 %n) {
entry:
  %a = call %E @rt.enum.make.none(i32 0)
  br i1 %c, label %other, label %join
other:
  %b = call %E @rt.enum.make.some(i32 1, i64 %n)
  br label %join
join:
  %e = phi %E [ %a, %entry ], [ %b, %other ]
  %k = call i32 @rt.enum.case(%E %e)
  switch i32 %k, label %no [ i32 1, label %yes ]
yes:
  %x = call i64 @rt.enum.payload(%E %e, i32 1)
  ret i64 %x
no:
  ret i64 0
}

; unchanged
define i32 @one_unknown(i1 %c, %E %b) {
  %a = call %E @rt.enum.make.none(i32 0)
  %e = select i1 %c, %E %a, %E %b
  %k = call i32 @rt.enum.case(%E %e)
  ret i32 %k
}

; fires: tested-case, rebuilt-enum
define %E @tested(%E %e, ptr %out) {
  %k = call i32 @rt.enum.case(%E %e)
  switch i32 %k, label %no [ i32 1, label %yes ]
yes:
  %again = call i32 @rt.enum.case(%E %e)
  store i32 %again, ptr %out
  %x = call i64 @rt.enum.payload(%E %e, i32 1)
  %same = call %E @rt.enum.make.some(i32 1, i64 %x)
  ret %E %same
no:
  ret %E %e
}

; unchanged
define i32 @failed_test(%E %e) {
  %k = call i32 @rt.enum.case(%E %e)
  %is = icmp ne i32 %k, 1
  br i1 %is, label %no, label %yes
no:
  %again = call i32 @rt.enum.case(%E %e)
  ret i32 %again
yes:
  ret i32 0
}

; unchanged
define %E @another_case(%E %e) {
  %x = call i64 @rt.enum.payload(%E %e, i32 2)
  %r = call %E @rt.enum.make.some(i32 1, i64 %x)
  ret %E %r
}

; fires: one-case-slot, known-payload
define i64 @slot(i1 %c, i64 %n) {
  %slot = alloca %E
  %a = call %E @rt.enum.make.some(i32 1, i64 1)
  store %E %a, ptr %slot
  br i1 %c, label %set, label %get
set:
  %b = call %E @rt.enum.make.some(i32 1, i64 %n)
  store %E %b, ptr %slot
  br label %get
get:
  %e = load %E, ptr %slot
  %x = call i64 @rt.enum.payload(%E %e, i32 1)
  ret i64 %x
}

; unchanged
define i32 @slot_of_two_cases(i1 %c) {
  %slot = alloca %E
  %a = call %E @rt.enum.make.some(i32 1, i64 1)
  store %E %a, ptr %slot
  br i1 %c, label %set, label %get
set:
  %b = call %E @rt.enum.make.none(i32 0)
  store %E %b, ptr %slot
  br label %get
get:
  %e = load %E, ptr %slot
  %k = call i32 @rt.enum.case(%E %e)
  ret i32 %k
}

; unchanged
define i32 @slot_that_escapes() {
  %slot = alloca %E
  %a = call %E @rt.enum.make.some(i32 1, i64 1)
  store %E %a, ptr %slot
  call void @take(ptr %slot)
  %e = load %E, ptr %slot
  %k = call i32 @rt.enum.case(%E %e)
  ret i32 %k
}

; fires: pack-length, pack-element
define ptr @last_of_pack(ptr %a, ptr %b) {
  %pack = call ptr @rt.tuple(ptr %a, ptr %b)
  %n = call i64 @rt.unbox(ptr %pack)
  %i = sub i64 %n, 1
  %x = call ptr @rt.item(ptr %pack, i64 %i)
  ret ptr %x
}

; fires: pack-length, pack-element
define i64 @constant_pack() {
  %n = call i64 @rt.unbox(ptr getelementptr (i8, ptr @pack, i64 8))
  %x = call ptr @rt.item(ptr getelementptr (i8, ptr @pack, i64 8), i64 1)
  call void @take(ptr %x)
  ret i64 %n
}

; unchanged
define ptr @unknown_pack(ptr %other, ptr %a) {
  %pack = call ptr @rt.tuple(ptr %a, ptr %other)
  %n = call i64 @rt.unbox(ptr %other)
  %i = and i64 %n, 1
  %x = call ptr @rt.item(ptr %pack, i64 %i)
  ret ptr %x
}

; fires: joined-literals
define ptr @literals() {
  %nothing = call ptr @rt.concat(ptr getelementptr (i8, ptr @empty, i64 8), ptr getelementptr (i8, ptr @empty, i64 8))
  %s = call ptr @rt.concat(ptr getelementptr (i8, ptr @ab, i64 8), ptr %nothing)
  %t = call ptr @rt.concat(ptr %s, ptr getelementptr (i8, ptr @ab, i64 8))
  ret ptr %t
}

; unchanged
define ptr @one_literal(ptr %s) {
  %t = call ptr @rt.concat(ptr %s, ptr getelementptr (i8, ptr @ab, i64 8))
  ret ptr %t
}

; unchanged
define i1 @unique_literal() {
  %s = call ptr @rt.concat(ptr getelementptr (i8, ptr @ab, i64 8), ptr getelementptr (i8, ptr @ab, i64 8))
  %u = call i1 @rt.unique(ptr %s)
  ret i1 %u
}
