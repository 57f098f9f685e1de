; Existentials of a public protocol, Shape, and of an internal one, Store, to which only Cache conforms.

%Any = type { ptr, ptr }

@final = constant [1 x ptr] [ptr null]
@Square = constant { ptr, ptr, ptr, i64, ptr } { ptr @Square, ptr null, ptr @final, i64 8, ptr null }
@Circle = constant { ptr, ptr, ptr, i64, ptr } { ptr @Circle, ptr null, ptr @final, i64 8, ptr null }
@Cache = constant { ptr, ptr, ptr, i64, ptr } { ptr @Cache, ptr null, ptr @final, i64 8, ptr null }
@Square.Shape = constant [2 x ptr] [ptr @Square, ptr @Square.area]
@Circle.Shape = constant [2 x ptr] [ptr @Circle, ptr @Circle.area]
@Cache.Store = constant [2 x ptr] [ptr @Cache, ptr @Cache.fetch]
@Shape = constant [3 x ptr] [ptr @Shape, ptr null, ptr null]
@Store = constant [3 x ptr] [ptr @Store, ptr null, ptr @Store.members]
@Store.members = constant [2 x ptr] [ptr @Cache.Store, ptr null]

declare i64 @Square.area(ptr) nounwind
declare i64 @Circle.area(ptr) nounwind
declare i64 @Cache.fetch(ptr, i64) nounwind

; func squareArea(_ side: Int) -> Int { let s: any Shape = Square(side); return s.area() }
define i64 @squareArea(i64 %side) nounwind {
  %box = call ptr @rt.box(ptr @Square, i64 %side)
  %s = call %Any @rt.iface.make(ptr @Square.Shape, ptr %box)
  %self = call ptr @rt.iface.data(%Any %s)
  call void @rt.retain(ptr %self)
  %method = call ptr @rt.iface.method(%Any %s, i32 0)
  %area = call i64 %method(ptr %self)
  call void @rt.release(ptr %self)
  call void @rt.release(ptr %box)
  ret i64 %area
}

; func side(_ n: Int) -> Int { let s: any Shape = Square(n); return (s as! Square).side }
define i64 @side(i64 %n) nounwind {
  %box = call ptr @rt.box(ptr @Square, i64 %n)
  %s = call %Any @rt.iface.make(ptr @Square.Shape, ptr %box)
  %type = call ptr @rt.iface.type(%Any %s)
  %isSquare = icmp eq ptr %type, @Square
  call void @rt.check(i1 %isSquare, i32 6)
  %data = call ptr @rt.iface.data(%Any %s)
  %side = call i64 @rt.unbox(ptr %data)
  call void @rt.release(ptr %box)
  ret i64 %side
}

; func isCache(_ round: Bool, _ size: Int) -> Bool { let s: any Shape = round ? Circle(size) : Square(size); return s is Cache }
define i1 @isCache(i1 %round, i64 %size) nounwind {
  br i1 %round, label %circle, label %square
circle:
  %circleBox = call ptr @rt.box(ptr @Circle, i64 %size)
  %a = call %Any @rt.iface.make(ptr @Circle.Shape, ptr %circleBox)
  br label %test
square:
  %squareBox = call ptr @rt.box(ptr @Square, i64 %size)
  %b = call %Any @rt.iface.make(ptr @Square.Shape, ptr %squareBox)
  br label %test
test:
  %s = phi %Any [ %a, %circle ], [ %b, %square ]
  %type = call ptr @rt.iface.type(%Any %s)
  %is = icmp eq ptr %type, @Cache
  %data = call ptr @rt.iface.data(%Any %s)
  call void @rt.release(ptr %data)
  ret i1 %is
}

; func area(_ shape: any Shape) -> Int { let copy = shape; return copy.area() }
define i64 @area(%Any %shape) nounwind {
  %s = call %Any @rt.refine(%Any %shape, ptr @Shape, i32 0)
  %table = call ptr @rt.iface.table(%Any %s)
  %data = call ptr @rt.iface.data(%Any %s)
  call void @rt.retain(ptr %data)
  %copy = call %Any @rt.iface.make(ptr %table, ptr %data)
  %self = call ptr @rt.iface.data(%Any %copy)
  call void @rt.retain(ptr %self)
  %method = call ptr @rt.iface.method(%Any %copy, i32 0)
  %area = call i64 %method(ptr %self)
  call void @rt.release(ptr %self)
  call void @rt.release(ptr %data)
  ret i64 %area
}

; func fetch(_ store: any Store, _ key: Int) -> Int { register(store); return store.fetch(key) }
define i64 @fetch(%Any %store, i64 %key) nounwind {
  %s = call %Any @rt.refine(%Any %store, ptr @Store, i32 0)
  %table = call ptr @rt.iface.table(%Any %s)
  %self = call ptr @rt.iface.data(%Any %s)
  call void @rt.retain(ptr %self)
  call void @register(ptr %self, ptr %table)
  %method = call ptr @rt.iface.method(%Any %s, i32 0)
  %value = call i64 %method(ptr %self, i64 %key)
  call void @rt.release(ptr %self)
  ret i64 %value
}

declare void @register(ptr, ptr) nounwind
declare ptr @rt.box(ptr, i64)
declare void @rt.check(i1, i32)
declare ptr @rt.iface.data(%Any)
declare %Any @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.method(%Any, i32)
declare ptr @rt.iface.table(%Any)
declare ptr @rt.iface.type(%Any)
declare %Any @rt.refine(%Any, ptr, i32)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
declare i64 @rt.unbox(ptr)
