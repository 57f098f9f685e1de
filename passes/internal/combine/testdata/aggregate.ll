; passes: combine

target datalayout = "e-i64:64-n8:16:32:64"

declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)

; fires: extract-inserted
define i8 @extract_inserted({ i8, i8 } %s, i8 %x) {
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  %b = insertvalue { i8, i8 } %a, i8 3, 1
  %r = extractvalue { i8, i8 } %b, 0
  ret i8 %r
}

; never: extract-inserted
define { i8, i8 } @not_extract_inserted({ i8, { i8, i8 } } %s, i8 %x) {
  %a = insertvalue { i8, { i8, i8 } } %s, i8 %x, 1, 0
  %r = extractvalue { i8, { i8, i8 } } %a, 1
  ret { i8, i8 } %r
}

; fires: extract-extracted
define i8 @extract_extracted({ i8, { i8, i8 } } %s) {
  %a = extractvalue { i8, { i8, i8 } } %s, 1
  %r = extractvalue { i8, i8 } %a, 0
  ret i8 %r
}

; never: extract-extracted
define i8 @not_extract_extracted({ i8, { i8, i8 } } %s, ptr %p) {
  %a = extractvalue { i8, { i8, i8 } } %s, 1
  store { i8, i8 } %a, ptr %p
  %r = extractvalue { i8, i8 } %a, 0
  ret i8 %r
}

; fires: extract-loaded
define i8 @extract_loaded(ptr %p) {
  %a = load { i8, i8 }, ptr %p, align 2
  store i16 0, ptr %p
  %r = extractvalue { i8, i8 } %a, 1
  ret i8 %r
}

; never: extract-loaded
define i8 @not_extract_loaded(ptr %p) {
  %a = load volatile { i8, i8 }, ptr %p
  %r = extractvalue { i8, i8 } %a, 1
  ret i8 %r
}

; fires: extract-phi
define i8 @extract_phi(i1 %c, { i8, i8 } %s, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  br label %join
right:
  br label %join
join:
  %p = phi { i8, i8 } [ %a, %left ], [ %s, %right ]
  %r = extractvalue { i8, i8 } %p, 0
  ret i8 %r
}

; never: extract-phi
define i8 @not_extract_phi(i1 %c, { i8, i8 } %s, { i8, i8 } %t) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %p = phi { i8, i8 } [ %t, %left ], [ %s, %right ]
  %r = extractvalue { i8, i8 } %p, 0
  ret i8 %r
}

; fires: extract-unchecked
define i8 @extract_unchecked(i8 %x, i8 %y) {
  %a = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  %r = extractvalue { i8, i1 } %a, 0
  ret i8 %r
}

; never: extract-unchecked
define i1 @not_extract_unchecked(i8 %x, i8 %y) {
  %a = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  %r = extractvalue { i8, i1 } %a, 1
  ret i1 %r
}

; fires: insert-overwritten
define { i8, i8 } @insert_overwritten({ i8, i8 } %s, i8 %x) {
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  %r = insertvalue { i8, i8 } %a, i8 3, 0
  ret { i8, i8 } %r
}

; never: insert-overwritten
define { i8, i8 } @not_insert_overwritten({ i8, i8 } %s, i8 %x) {
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  %r = insertvalue { i8, i8 } %a, i8 3, 1
  ret { i8, i8 } %r
}

; fires: insert-rebuilds
define { i8, i8 } @insert_rebuilds({ i8, i8 } %s) {
  %x = extractvalue { i8, i8 } %s, 0
  %y = extractvalue { i8, i8 } %s, 1
  %a = insertvalue { i8, i8 } undef, i8 %x, 0
  %r = insertvalue { i8, i8 } %a, i8 %y, 1
  ret { i8, i8 } %r
}

; never: insert-rebuilds
define { i8, i8 } @not_insert_rebuilds({ i8, i8 } %s) {
  %x = extractvalue { i8, i8 } %s, 0
  %y = extractvalue { i8, i8 } %s, 1
  %a = insertvalue { i8, i8 } undef, i8 %y, 0
  %r = insertvalue { i8, i8 } %a, i8 %x, 1
  ret { i8, i8 } %r
}

; fires: insert-phis
define { i8, i8 } @insert_phis(i1 %c, { i8, i8 } %s, { i8, i8 } %t, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %s0 = extractvalue { i8, i8 } %s, 0
  %s1 = extractvalue { i8, i8 } %s, 1
  store i8 %s0, ptr %p
  store i8 %s1, ptr %p
  br label %join
right:
  %t0 = extractvalue { i8, i8 } %t, 0
  %t1 = extractvalue { i8, i8 } %t, 1
  br label %join
join:
  %x = phi i8 [ %s0, %left ], [ %t0, %right ]
  %y = phi i8 [ %s1, %left ], [ %t1, %right ]
  %a = insertvalue { i8, i8 } poison, i8 %x, 0
  %r = insertvalue { i8, i8 } %a, i8 %y, 1
  ret { i8, i8 } %r
}

; never: insert-phis
define { i8, i8 } @not_insert_phis(i1 %c, { i8, i8 } %s, { i8, i8 } %t) {
entry:
  br i1 %c, label %left, label %right
left:
  %s0 = extractvalue { i8, i8 } %s, 1
  %s1 = extractvalue { i8, i8 } %s, 0
  br label %join
right:
  %t0 = extractvalue { i8, i8 } %t, 0
  %t1 = extractvalue { i8, i8 } %t, 1
  br label %join
join:
  %x = phi i8 [ %s0, %left ], [ %t0, %right ]
  %y = phi i8 [ %s1, %left ], [ %t1, %right ]
  %a = insertvalue { i8, i8 } poison, i8 %x, 0
  %r = insertvalue { i8, i8 } %a, i8 %y, 1
  ret { i8, i8 } %r
}

; fires: extract-lane
define i8 @extract_lane(<2 x i8> %v, i8 %x) {
  %a = insertelement <2 x i8> %v, i8 %x, i32 0
  %r = extractelement <2 x i8> %a, i64 0
  ret i8 %r
}

; never: extract-lane
define i8 @not_extract_lane(<2 x i8> %v, i8 %x) {
  %a = insertelement <2 x i8> %v, i8 %x, i8 %x
  %r = extractelement <2 x i8> %a, i64 0
  ret i8 %r
}
