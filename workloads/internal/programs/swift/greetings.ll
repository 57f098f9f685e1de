; String literals, joined with each other and with arguments.

@runtime$String = external constant i8
@hello = private constant { ptr, i64, [5 x i8] } { ptr @runtime$String, i64 5, [5 x i8] c"Hello" }
@comma = private constant { ptr, i64, [2 x i8] } { ptr @runtime$String, i64 2, [2 x i8] c", " }
@world = private constant { ptr, i64, [5 x i8] } { ptr @runtime$String, i64 5, [5 x i8] c"world" }

; func greeting() -> String { "Hello" + ", " + "world" }
define ptr @greeting() nounwind {
  %start = call ptr @rt.concat(ptr getelementptr (i8, ptr @hello, i64 8), ptr getelementptr (i8, ptr @comma, i64 8))
  %whole = call ptr @rt.concat(ptr %start, ptr getelementptr (i8, ptr @world, i64 8))
  call void @rt.release(ptr %start)
  ret ptr %whole
}

; func greet(_ name: String) { print("Hello" + ", " + name) }
define void @greet(ptr %name) nounwind {
  %start = call ptr @rt.concat(ptr getelementptr (i8, ptr @hello, i64 8), ptr getelementptr (i8, ptr @comma, i64 8))
  call void @rt.retain(ptr %name)
  %whole = call ptr @rt.concat(ptr %start, ptr %name)
  call void @rt.release(ptr %name)
  call void @rt.release(ptr %start)
  call void @rt.retain(ptr %whole)
  call void @print(ptr %whole)
  call void @rt.release(ptr %whole)
  call void @rt.release(ptr %whole)
  ret void
}

declare void @print(ptr) nounwind
declare ptr @rt.concat(ptr, ptr)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
