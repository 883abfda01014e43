define i32 @switch_with_twin_edges() {
entry:
  br label %done ; expect: goes to `%done`
other:
  br label %done
done:
  %r = phi i32 [ 7, %entry ], [ 0, %other ]
  ret i32 %r
}

define i32 @tested_before(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  br label %again ; expect: given the test
again:
  ret i32 1
no:
  ret i32 0
}

define i32 @tested_on_one_path_only(i1 %c) {
  br i1 %c, label %yes, label %join
yes:
  br label %join
join:
  br i1 %c, label %one, label %zero
one:
  ret i32 1
zero:
  ret i32 0
}

define i32 @signed_says_nothing_of_unsigned(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  br i1 %less, label %next, label %zero
next:
  %below = icmp ult i32 %a, %b
  br i1 %below, label %one, label %zero
one:
  ret i32 1
zero:
  ret i32 0
}
