target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@g = global i32 5

define i32 @nested(ptr %p, i32 %a, i32 %n) {
entry:
  %go.first = icmp slt i32 0, %n
  %known = load i32, ptr @g
  %limit = mul nsw i32 %a, %known ; expect: `%limit` is the same
  br i1 %go.first, label %outer.hoisted, label %outer.enter

outer.hoisted:
  %step = load i32, ptr %p ; expect: `%step` is the same
  br label %outer.enter

outer.enter:
  %step.hoisted = phi i32 [ poison, %entry ], [ %step, %outer.hoisted ]
  br label %outer
outer:
  %i = phi i32 [ %j, %inner ], [ 0, %outer.enter ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  br label %inner
inner:
  %k = phi i32 [ %i, %body ], [ %j, %inner ]
  %j = add i32 %k, %step.hoisted
  %more = icmp slt i32 %j, %limit
  br i1 %more, label %inner, label %outer
done:
  ret i32 %i
}

define void @divisions(i32 %a, i32 %b, ptr %out) {
entry:
  %safe = sdiv i32 %a, 3 ; expect: `%safe` is the same
  br label %loop
loop:
  %c = load volatile i1, ptr %out
  br i1 %c, label %rare, label %loop
rare:
  %zero = udiv i32 %a, %b
  %overflow = sdiv i32 %a, -1
  store volatile i32 %safe, ptr %out
  store volatile i32 %zero, ptr %out
  store volatile i32 %overflow, ptr %out
  br label %loop
}

define i32 @main() {
  %never = call i32 @nested(ptr null, i32 1, i32 0)
  %often = call i32 @nested(ptr @g, i32 3, i32 40)
  %r = add i32 %never, %often
  ret i32 %r
}

!0 = !{i32 0, i32 10}
