declare void @notify(ptr)

define i32 @finish(ptr %state, i1 %failed) {
entry:
  store i32 1, ptr %state           ; both paths overwrite this
  br i1 %failed, label %bad, label %good

bad:
  store i32 -1, ptr %state          ; stays, since @notify may read it
  call void @notify(ptr %state)
  store i32 0, ptr %state
  ret i32 1

good:
  store i32 2, ptr %state
  %code = load i32, ptr %state
  ret i32 %code
}
