target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @llvm.trap()
declare void @free(ptr)
declare void @may_unwind() memory(none)

define void @by_two_halves(ptr %p) {
  ; expect: before it is overwritten
  store i32 2, ptr %p
  %high = getelementptr i8, ptr %p, i64 4
  store i32 3, ptr %high
  ret void
}

define void @by_one_half(ptr %p) {
  store i64 1, ptr %p
  store i32 2, ptr %p
  ret void
}

define void @freed(ptr %p) {
  ; expect: nothing reads
  call void @free(ptr %p)
  ret void
}

define void @header_before_the_block(ptr %p) {
  store i32 1, ptr %p
  %block = getelementptr i8, ptr %p, i64 16
  call void @free(ptr %block)
  ret void
}

define void @unwinding_shows_it(ptr %p) {
  store i32 1, ptr %p
  call void @may_unwind()
  store i32 2, ptr %p
  ret void
}

define void @published(ptr noalias %p) {
  store i32 1, ptr %p
  fence release
  store i32 2, ptr %p
  ret void
}

define void @before_a_trap(ptr %p) {
  store i32 1, ptr %p
  call void @llvm.trap()
  unreachable
}

define void @before_an_endless_loop(ptr %p) {
  store i32 1, ptr %p
  br label %spin
spin:
  br label %spin
}
