target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%pair = type { i32, i32 }
@source = global %pair { i32 3, i32 4 }

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @needs_a_phi(i1 %c) {
entry:
  %x = alloca i32 ; expect: its 1 read and its 2 writes
  store i32 1, ptr %x
  br i1 %c, label %set, label %done
set:
  store i32 2, ptr %x
  br label %done
done:
  %v = load i32, ptr %x
  ret i32 %v
}

define i32 @copied_in_and_out(ptr %out) {
  %s = alloca %pair ; expect: never escapes
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @source, i64 8, i1 false)
  %second = getelementptr %pair, ptr %s, i32 0, i32 1
  %v = load i32, ptr %second
  store i32 9, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 8, i1 false)
  ret i32 %v
}

define %pair @filled_and_read_whole(i32 %v) {
  %s = alloca %pair ; expect: never escapes
  call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 8, i1 false)
  store i32 %v, ptr %s
  %whole = load %pair, ptr %s
  ret %pair %whole
}

define i32 @punned(float %f) {
  %u = alloca float ; expect: never escapes
  store float %f, ptr %u
  %bits = load i32, ptr %u
  ret i32 %bits
}

define i32 @heap(i32 %v) {
  %p = call ptr @malloc(i64 4) ; expect: heap block `%p` never escapes
  %failed = icmp eq ptr %p, null
  store i32 %v, ptr %p
  %x = load i32, ptr %p
  call void @free(ptr %p)
  %r = select i1 %failed, i32 0, i32 %x
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @needs_a_phi(i1 true)
  %b = call i32 @copied_in_and_out(ptr @source)
  %pair = call %pair @filled_and_read_whole(i32 %b)
  %c = extractvalue %pair %pair, 0
  %d = call i32 @punned(float 0x36B0000000000000)
  %e = call i32 @heap(i32 %d)
  %f = call i32 @copied_in_and_out(ptr @source)
  %ac = mul i32 %a, %c
  %ef = mul i32 %e, %f
  %r = add i32 %ac, %ef
  ret i32 %r
}
