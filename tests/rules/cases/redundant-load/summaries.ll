@g = global i32 0

define void @harmless(ptr %p) {
  %x = load i32, ptr %p
  ret void
}

define weak void @replaceable(ptr %p) {
  ret void
}

define void @writes_its_argument(ptr %p) {
  store i32 9, ptr %p
  ret void
}

define void @writes_the_global() {
  call void @writes_its_argument(ptr @g)
  ret void
}

define void @callers(ptr %out) {
  %s = alloca i32
  store i32 1, ptr @g
  call void @harmless(ptr @g)
  call void @writes_its_argument(ptr %s)
  %a = load i32, ptr @g ; expect: yields `1`
  call void @writes_the_global()
  %b = load i32, ptr @g
  call void @replaceable(ptr null)
  %c = load i32, ptr @g
  ret void
}
