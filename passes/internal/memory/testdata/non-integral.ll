; passes: sroa,partial-sroa,memop
target datalayout = "e-p2:32:32-pu3:64:64-ni:1:2"

declare void @report(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; unchanged
define void @fill(ptr noalias %to, ptr noalias %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds ptr addrspace(1), ptr %to, i64 %i
  store ptr addrspace(1) zeroinitializer, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @fill_unstable(ptr noalias %to, ptr noalias %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds ptr addrspace(3), ptr %to, i64 %i
  store ptr addrspace(3) zeroinitializer, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; fires: memop/fill-loop
define void @fill_integral(ptr noalias %to, ptr noalias %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds ptr addrspace(4), ptr %to, i64 %i
  store ptr addrspace(4) zeroinitializer, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @fill_structs(ptr noalias %to, ptr noalias %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds { i64, [1 x ptr addrspace(1)] }, ptr %to, i64 %i
  store { i64, [1 x ptr addrspace(1)] } zeroinitializer, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @copy_vectors(ptr noalias %to, ptr noalias %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds <2 x ptr addrspace(1)>, ptr %to, i64 %i
  %q = getelementptr inbounds <2 x ptr addrspace(1)>, ptr %from, i64 %i
  %x = load <2 x ptr addrspace(1)>, ptr %q
  store <2 x ptr addrspace(1)> %x, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @copied_pair(ptr %to, ptr %from) {
  %slot = alloca [2 x ptr addrspace(2)]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}

; unchanged
define ptr addrspace(1) @escapes_on_failure(ptr addrspace(1) %x, i1 %failed) {
entry:
  %slot = alloca [8 x i8], align 8
  store ptr addrspace(1) %x, ptr %slot
  br i1 %failed, label %slow, label %fast
slow:
  call void @report(ptr %slot)
  ret ptr addrspace(1) null
fast:
  %kept = load ptr addrspace(1), ptr %slot
  ret ptr addrspace(1) %kept
}
