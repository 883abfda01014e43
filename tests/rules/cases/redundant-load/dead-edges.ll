@first = global i1 false
@second = global i32 0

define i32 @only_one_way_is_taken() {
entry:
  store i1 true, ptr @first
  %flag = load i1, ptr @first ; expect: always yields `true`
  br i1 %flag, label %set, label %join
set:
  store i32 5, ptr @second
  br label %join
join:
  %v = load i32, ptr @second ; expect: always yields `5`
  ret i32 %v
}

define i32 @a_later_block_is_not_yet_ruled_out(i32 %n) {
entry:
  store i32 0, ptr @second
  br i1 true, label %loop, label %done
loop:
  %v = load i32, ptr @second
  %more = icmp slt i32 %v, %n
  br i1 %more, label %step, label %done
step:
  %next = add i32 %v, 1
  store i32 %next, ptr @second
  br label %loop
done:
  ret i32 0
}
