; As clang -O0 writes it, every variable lives in a stack slot:
;
;   int sum(int *values, int count) {
;     int total = 0;
;     for (int i = 0; i < count; i++) total += values[i];
;     return total;
;   }

define i32 @sum(ptr %values, i32 %count) {
entry:
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %test

test:
  %index = load i32, ptr %i
  %more = icmp slt i32 %index, %count
  br i1 %more, label %body, label %done

body:
  %place = getelementptr inbounds i32, ptr %values, i32 %index
  %value = load i32, ptr %place
  %old = load i32, ptr %total
  %new = add nsw i32 %old, %value
  store i32 %new, ptr %total
  %next = add nsw i32 %index, 1
  store i32 %next, ptr %i
  br label %test

done:
  %result = load i32, ptr %total
  ret i32 %result
}
