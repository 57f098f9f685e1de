; Optional chaining, defaults and forced unwrapping.

%Optional = type { i32, {}, i64 }

; func digit(_ c: Int) -> Int { ((48...57).contains(c) ? c - 48 : nil) ?? -1 }
define i64 @digit(i64 %c) nounwind {
  %result = alloca %Optional
  %value = sub i64 %c, 48
  %inRange = icmp ult i64 %value, 10
  br i1 %inRange, label %wrap, label %empty
wrap:
  %some = call %Optional @rt.enum.make(i32 1, i64 %value)
  store %Optional %some, ptr %result
  br label %coalesce
empty:
  %none = call %Optional @rt.enum.make.i32(i32 0)
  store %Optional %none, ptr %result
  br label %coalesce
coalesce:
  %e = load %Optional, ptr %result
  %case = call i32 @rt.enum.case(%Optional %e)
  switch i32 %case, label %default [ i32 1, label %unwrap ]
unwrap:
  %x = call i64 @rt.enum.payload(%Optional %e, i32 1)
  ret i64 %x
default:
  ret i64 -1
}

; func logged(_ x: Int?) -> Int? { if x != nil { log(x!); return x! }; return nil }
define %Optional @logged(%Optional %x) nounwind {
  %case = call i32 @rt.enum.case(%Optional %x)
  switch i32 %case, label %absent [ i32 1, label %force ]
force:
  %again = call i32 @rt.enum.case(%Optional %x)
  %isSome = icmp eq i32 %again, 1
  call void @rt.check(i1 %isSome, i32 1)
  %value = call i64 @rt.enum.payload(%Optional %x, i32 1)
  call void @log(i64 %value)
  %some = call %Optional @rt.enum.make(i32 1, i64 %value)
  ret %Optional %some
absent:
  %none = call %Optional @rt.enum.make.i32(i32 0)
  ret %Optional %none
}

; func larger(_ a: Int, _ b: Int) -> Int { var best: Int? = a; if b > best! { best = b }; return best! }
define i64 @larger(i64 %a, i64 %b) nounwind {
  %best = alloca %Optional
  %first = call %Optional @rt.enum.make(i32 1, i64 %a)
  store %Optional %first, ptr %best
  %e = load %Optional, ptr %best
  %case = call i32 @rt.enum.case(%Optional %e)
  %isSome = icmp eq i32 %case, 1
  call void @rt.check(i1 %isSome, i32 1)
  %soFar = call i64 @rt.enum.payload(%Optional %e, i32 1)
  %greater = icmp sgt i64 %b, %soFar
  br i1 %greater, label %update, label %done
update:
  %second = call %Optional @rt.enum.make(i32 1, i64 %b)
  store %Optional %second, ptr %best
  br label %done
done:
  %last = load %Optional, ptr %best
  %lastCase = call i32 @rt.enum.case(%Optional %last)
  %stillSome = icmp eq i32 %lastCase, 1
  call void @rt.check(i1 %stillSome, i32 1)
  %result = call i64 @rt.enum.payload(%Optional %last, i32 1)
  ret i64 %result
}

declare void @log(i64) nounwind
declare void @rt.check(i1, i32)
declare i32 @rt.enum.case(%Optional)
declare %Optional @rt.enum.make(i32, i64)
declare %Optional @rt.enum.make.i32(i32)
declare i64 @rt.enum.payload(%Optional, i32)
