; Virtual calls on an open class, Stream, and on its sealed subclass.

%Receiver = type { ptr, ptr }

@sealed = constant [1 x ptr] [ptr null]
@Stream = constant { ptr, ptr, ptr, i64, ptr, ptr } { ptr @Stream, ptr null, ptr null, i64 8, ptr null, ptr @Stream.ReadByte }
@MemoryStream = constant { ptr, ptr, ptr, i64, ptr, ptr } { ptr @MemoryStream, ptr @Stream, ptr @sealed, i64 16, ptr null, ptr @MemoryStream.ReadByte }

declare i32 @Stream.ReadByte(ptr)
declare i32 @MemoryStream.ReadByte(ptr)

; int First(Stream s) { if (s is MemoryStream m) return m.ReadByte(); return s.ReadByte() & 127; }
define i32 @First(ptr %stream) {
  %s = call ptr @rt.refine(ptr %stream, ptr @Stream, i32 2)
  %inMemory = call i1 @rt.isa(ptr %s, ptr @MemoryStream, i32 0)
  br i1 %inMemory, label %fast, label %slow
fast:
  %m = call ptr @rt.refine(ptr %s, ptr @MemoryStream, i32 0)
  call void @rt.check.nil(ptr %m)
  %sealedClass = call ptr @rt.type(ptr %m)
  %sealedThis = call %Receiver @rt.iface.make(ptr %sealedClass, ptr %m)
  %override = call ptr @rt.iface.method(%Receiver %sealedThis, i32 4)
  %byte = call i32 %override(ptr %m)
  ret i32 %byte
slow:
  call void @rt.check.nil(ptr %s)
  %class = call ptr @rt.type(ptr %s)
  %this = call %Receiver @rt.iface.make(ptr %class, ptr %s)
  %method = call ptr @rt.iface.method(%Receiver %this, i32 4)
  %any = call i32 %method(ptr %s)
  %ascii = and i32 %any, 127
  ret i32 %ascii
}

declare void @rt.check.nil(ptr)
declare %Receiver @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.method(%Receiver, i32)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.refine(ptr, ptr, i32)
declare ptr @rt.type(ptr)
