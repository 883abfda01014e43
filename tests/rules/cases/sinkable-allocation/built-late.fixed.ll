@kept = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @kept_or_freed(i32 %v, i1 %keep) {
entry:
  br i1 %keep, label %escape, label %local
escape:
  %p = call ptr @malloc(i64 8) ; expect: on some paths only
  %second = getelementptr i32, ptr %p, i64 1
  store i32 %v, ptr %p, align 4
  %p.offset = getelementptr i8, ptr %p, i64 4
  store i32 5, ptr %p.offset, align 4
  store ptr %p, ptr @kept
  %again = load i32, ptr %second
  ret i32 %again
local:
  ret i32 %v
}

define void @failure_is_handled(i1 %keep) {
entry:
  %p = call ptr @malloc(i64 4)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %done, label %escape
escape:
  store i32 1, ptr %p
  store ptr %p, ptr @kept
  ret void
done:
  ret void
}

define i32 @needed_after_the_paths_meet(i1 %keep) {
entry:
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  br i1 %keep, label %escape, label %done
escape:
  store ptr %p, ptr @kept
  br label %done
done:
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @main() {
  %a = call i32 @kept_or_freed(i32 2, i1 false)
  %b = call i32 @kept_or_freed(i32 7, i1 true)
  %p = load ptr, ptr @kept
  %c = load i32, ptr %p
  %ab = mul i32 %a, %b
  %abc = mul i32 %ab, %c
  ret i32 %abc
}
