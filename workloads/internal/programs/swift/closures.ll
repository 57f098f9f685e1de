; Closures that are converted between function types, and conversions that undo each other.

declare i64 @Celsius.init(i64) nounwind willreturn memory(none)
declare i64 @Celsius.rawValue(i64) nounwind willreturn memory(none) "rt.inverse"="Celsius.init"

; { $0 &+ step }
define i64 @adder(ptr %context, i64 %x) nounwind {
  %address = getelementptr inbounds i8, ptr %context, i64 8
  %step = load i64, ptr %address
  %sum = add i64 %x, %step
  ret i64 %sum
}

; func twice(_ step: Int, _ x: Int) -> Int { let f: (Int) throws -> Int = { $0 &+ step }; return try! f(f(x)) }
define i64 @twice(i64 %step, i64 %x) nounwind {
  %closure = call ptr @rt.closure.make(ptr @adder, i64 %step)
  %f = call ptr @rt.convert(ptr %closure)
  call void @rt.retain(ptr %f)
  %code = call ptr @rt.closure.code(ptr %f)
  %once = call i64 %code(ptr %f, i64 %x)
  call void @rt.release(ptr %f)
  call void @rt.retain(ptr %f)
  %codeAgain = call ptr @rt.closure.code(ptr %f)
  %result = call i64 %codeAgain(ptr %f, i64 %once)
  call void @rt.release(ptr %f)
  call void @rt.release(ptr %closure)
  ret i64 %result
}

; The same with one call, whose body has been inlined.
define i64 @once(i64 %step, i64 %x) nounwind {
  %closure = call ptr @rt.closure.make(ptr @adder, i64 %step)
  %f = call ptr @rt.convert(ptr %closure)
  call void @rt.retain(ptr %f)
  %address = getelementptr inbounds i8, ptr %f, i64 8
  %captured = load i64, ptr %address
  %sum = add i64 %x, %captured
  call void @rt.release(ptr %f)
  call void @rt.release(ptr %closure)
  ret i64 %sum
}

; func warmer(_ degrees: Int) -> Int { Celsius(degrees).rawValue &+ 1 }
define i64 @warmer(i64 %degrees) nounwind {
  %wrapped = call i64 @Celsius.init(i64 %degrees)
  %raw = call i64 @Celsius.rawValue(i64 %wrapped)
  %sum = add i64 %raw, 1
  ret i64 %sum
}

declare ptr @rt.closure.code(ptr)
declare ptr @rt.closure.make(ptr, i64)
declare ptr @rt.convert(ptr)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
