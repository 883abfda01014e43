; Neither way into the cycle is taken, so the load meets only what is computed from it.
define void @cursor(ptr noalias %at, i1 %c) {
entry:
  store ptr null, ptr %at
  br i1 false, label %enter, label %out
enter:
  br i1 %c, label %first, label %second
first:
  %p = load ptr, ptr %at
  %q = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %q
  store ptr %q, ptr %at
  br label %second
second:
  br i1 %c, label %first, label %out
out:
  ret void
}
