target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @unknown()
declare void @keep(ptr)
declare i32 @reader(ptr) memory(read, inaccessiblemem: none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @past_a_neighbour(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  %q = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %q
  %x = load i32, ptr %p ; expect: yields `%v`, the value stored on line 9
  ret i32 %x
}

define i32 @from_a_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 16, i1 false)
  %q = getelementptr i32, ptr %p, i64 2
  %x = load i32, ptr %q ; expect: yields `16843009`
  ret i32 %x
}

define i32 @not_yet_escaped() {
  %s = alloca i32
  store i32 1, ptr %s
  call void @unknown()
  %x = load i32, ptr %s ; expect: yields `1`
  call void @keep(ptr %s)
  %y = load i32, ptr %s
  %r = add i32 %x, %y
  ret i32 %r
}

define i32 @reading_call(ptr %p) {
  %x = call i32 @reader(ptr %p)
  %y = call i32 @reader(ptr %p) ; expect: this call always yields `%x`
  store i32 %y, ptr %p
  %z = call i32 @reader(ptr %p)
  ret i32 %z
}

define i32 @may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @partly_overwritten(ptr %p) {
  store i32 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i8 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @volatile(ptr %p) {
  store i32 1, ptr %p
  %x = load volatile i32, ptr %p
  ret i32 %x
}

define i32 @another_thread_may_write(ptr noalias %p) {
  %x = load i32, ptr %p
  fence acquire
  %y = load i32, ptr %p
  %r = sub i32 %x, %y
  ret i32 %r
}

define void @written_later_in_the_loop(ptr %p, i1 %c) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  br i1 %c, label %loop, label %done
done:
  ret void
}
