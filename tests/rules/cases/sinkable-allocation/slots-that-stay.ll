target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @keep(ptr)
declare i32 @setjmp(ptr) returns_twice

define void @passed() {
  %x = alloca i32
  call void @keep(ptr %x)
  ret void
}

define void @stored(ptr %out) {
  %x = alloca ptr
  store ptr %x, ptr %out
  ret void
}

define i32 @volatile() {
  %x = alloca i32
  %v = load volatile i32, ptr %x
  ret i32 %v
}

define i32 @variable_index(i64 %i) {
  %a = alloca [4 x i32]
  %p = getelementptr [4 x i32], ptr %a, i64 0, i64 %i
  store i32 1, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @overlapping() {
  %x = alloca i32
  store i32 1, ptr %x
  %byte = getelementptr i8, ptr %x, i64 1
  store i8 2, ptr %byte
  %v = load i32, ptr %x
  ret i32 %v
}

define i64 @pointer_read_as_integer(ptr %p) {
  %x = alloca ptr
  store ptr %p, ptr %x
  %v = load i64, ptr %x
  ret i64 %v
}

define i32 @returns_twice(ptr %buffer) {
  %x = alloca i32
  store i32 1, ptr %x
  %again = call i32 @setjmp(ptr %buffer)
  %v = load i32, ptr %x
  ret i32 %v
}
