target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@last = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @keep(ptr)

define ptr @returned() {
  %p = call ptr @malloc(i64 8) ; expect: `%p` must be allocated: it is returned
  %inner = getelementptr i8, ptr %p, i64 4
  ret ptr %inner
}

define void @passed() {
  %p = call ptr @malloc(i64 8) ; expect: it is passed to `@keep`
  call void @keep(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @held() {
  %item = call ptr @malloc(i64 8) ; expect: held by `%box`, which must exist because it is stored in the global `@last`
  %box = call ptr @malloc(i64 8) ; expect: `%box` must be allocated: it is stored in the global `@last`
  store ptr %item, ptr %box
  store ptr %box, ptr @last
  ret void
}

define i32 @indexed(i64 %i) {
  %p = call ptr @malloc(i64 16) ; expect: it is indexed by a value that is not constant
  store i32 1, ptr %p
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  call void @free(ptr %p)
  ret i32 %v
}

define i32 @sized(i64 %n) {
  %p = call ptr @malloc(i64 %n) ; expect: its size is not constant
  store i32 1, ptr %p
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %v
}

define void @volatile() {
  %p = call ptr @malloc(i64 4) ; expect: it is accessed as volatile or atomic
  store volatile i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define i64 @as_a_number() {
  %p = call ptr @malloc(i64 4) ; expect: an instruction uses its address as a value
  %n = ptrtoint ptr %p to i64
  ret i64 %n
}

define ptr @through_a_slot() {
  %slot = alloca ptr
  %p = call ptr @malloc(i64 4) ; expect: `%p` must be allocated: it is returned
  store ptr %p, ptr %slot
  %again = load ptr, ptr %slot
  ret ptr %again
}

define i32 @sinkable(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %v
}

define void @stack_slots_are_not_reported() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  ret void
}
