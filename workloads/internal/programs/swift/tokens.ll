; enum Token { case end, number(Int), name(Symbol) }

%Token = type { i32, {}, i64, ptr }

; func weight(_ c: Int, _ symbol: Symbol) -> Int {
;   let token: Token = c == 0 ? .end : c < 10 ? .number(c) : .name(symbol)
;   switch token { case .end: 0; case .number(let n): n * 2; case .name(let s): s.length }
; }
define i64 @weight(i64 %c, ptr %symbol) nounwind {
entry:
  %end = call %Token @rt.enum.make(i32 0)
  %atEnd = icmp eq i64 %c, 0
  br i1 %atEnd, label %match, label %classify
classify:
  %isDigit = icmp slt i64 %c, 10
  br i1 %isDigit, label %digit, label %letter
digit:
  %number = call %Token @rt.enum.make.i32.i64(i32 1, i64 %c)
  br label %match
letter:
  call void @rt.retain(ptr %symbol)
  %name = call %Token @rt.enum.make.i32.ptr(i32 2, ptr %symbol)
  br label %match
match:
  %token = phi %Token [ %end, %entry ], [ %number, %digit ], [ %name, %letter ]
  %case = call i32 @rt.enum.case(%Token %token)
  switch i32 %case, label %isEnd [ i32 1, label %isNumber  i32 2, label %isName ]
isEnd:
  ret i64 0
isNumber:
  %n = call i64 @rt.enum.payload(%Token %token, i32 1)
  %twice = shl i64 %n, 1
  ret i64 %twice
isName:
  %s = call ptr @rt.enum.payload.ptr.Token.i32(%Token %token, i32 2)
  call void @rt.retain(ptr %s)
  %length = load i64, ptr %s
  call void @rt.release(ptr %s)
  call void @rt.release(ptr %s)
  ret i64 %length
}

; func emit(_ symbol: Symbol, _ wanted: Bool) { let token = Token.name(symbol); if wanted { push(token) } }
define void @emit(ptr %symbol, i1 %wanted) nounwind {
  call void @rt.retain(ptr %symbol)
  %token = call %Token @rt.enum.make.i32.ptr(i32 2, ptr %symbol)
  br i1 %wanted, label %push, label %skip
push:
  call void @push(%Token %token)
  call void @rt.release(ptr %symbol)
  ret void
skip:
  call void @rt.release(ptr %symbol)
  ret void
}

declare void @push(%Token) nounwind
declare i32 @rt.enum.case(%Token)
declare %Token @rt.enum.make(i32)
declare %Token @rt.enum.make.i32.i64(i32, i64)
declare %Token @rt.enum.make.i32.ptr(i32, ptr)
declare i64 @rt.enum.payload(%Token, i32)
declare ptr @rt.enum.payload.ptr.Token.i32(%Token, i32)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
