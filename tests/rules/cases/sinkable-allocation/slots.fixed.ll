target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%pair = type { i32, i32 }
@source = global %pair { i32 3, i32 4 }

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @needs_a_phi(i1 %c) {
entry:
  ; expect: its 1 read and its 2 writes
  br i1 %c, label %set, label %done
set:
  br label %done
done:
  %x.1 = phi i32 [ 1, %entry ], [ 2, %set ]
  ret i32 %x.1
}

define i32 @copied_in_and_out(ptr %out) {
  %s.load = load i32, ptr @source, align 1
  %s.offset = getelementptr i8, ptr @source, i64 4
  %s.load.1 = load i32, ptr %s.offset, align 1
  store i32 %s.load, ptr %out, align 1
  %s.offset.1 = getelementptr i8, ptr %out, i64 4
  store i32 9, ptr %s.offset.1, align 1
  ; expect: never escapes
  ret i32 %s.load.1
}

define %pair @filled_and_read_whole(i32 %v) {
  %s.insert = insertvalue %pair poison, i32 %v, 0
  %s.insert.1 = insertvalue %pair %s.insert, i32 0, 1
  ; expect: never escapes
  ret %pair %s.insert.1
}

define i32 @punned(float %f) {
  %u.bitcast = bitcast float %f to i32
  ; expect: never escapes
  ret i32 %u.bitcast
}

define i32 @heap(i32 %v) {
  ; expect: heap block `%p` never escapes
  %r = select i1 false, i32 0, i32 %v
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
