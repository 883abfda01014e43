target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@a = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]
@b = global [8 x i32] zeroinitializer

define i32 @fill(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %head.done
body:
  %wide = sext i32 %i to i64
  %q = getelementptr inbounds i32, ptr %p, i64 %wide
  ; expect: only fills memory
  %next = add nsw i32 %i, 1
  %distance = sub i32 %n, %i
  %distance.1 = zext i32 %distance to i64
  %count = mul i64 %distance.1, 4
  call void @llvm.memset.p0.i64(ptr %q, i8 -1, i64 %count, i1 false)
  %gain = trunc i64 %distance.1 to i32
  %final = add i32 %i, %gain
  br label %head.done

head.done:
  %i.last = phi i32 [ %i, %head ], [ %final, %body ]
  br label %done
done:
  ret i32 %i.last
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @copy_down(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  br label %loop

loop.rest:
  %distance = sub i64 %next, 0
  %count = mul i64 %distance, 4
  %start = sub i64 0, %count
  %start.1 = getelementptr i8, ptr %target, i64 %start
  %start.2 = sub i64 0, %count
  %start.3 = getelementptr i8, ptr %source, i64 %start.2
  call void @llvm.memcpy.p0.p0.i64(ptr %start.1, ptr %start.3, i64 %count, i1 false)
  br label %done
loop:
  %i = phi i64 [ %n, %entry ]
  %source = getelementptr i32, ptr %from, i64 %i
  %target = getelementptr i32, ptr %to, i64 %i
  %v = load i32, ptr %source
  store i32 %v, ptr %target ; expect: only copies memory
  %next = add i64 %i, -1
  %go = icmp sgt i64 %next, 0
  br i1 %go, label %loop.rest, label %done
done:
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @may_overlap(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i8, ptr %from, i64 %i
  %target = getelementptr i8, ptr %to, i64 %i
  %v = load i8, ptr %source
  store i8 %v, ptr %target
  %next = add i64 %i, 1
  %go = icmp slt i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @bytes_differ(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %q
  %next = add i64 %i, 1
  %go = icmp slt i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @index_may_wrap(ptr %p, i8 %from, i8 %to) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %q = getelementptr i8, ptr %p, i8 %i
  store i8 0, ptr %q
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %to
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i32 @main() {
entry:
  %none = call i32 @fill(ptr @a, i32 -3)
  %some = call i32 @fill(ptr @a, i32 4)
  call void @copy_down(ptr @b, ptr @a, i64 5)
  %seed = mul i32 %none, %some
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %p = getelementptr i32, ptr @b, i64 %i
  %v = load i32, ptr %p
  %scaled = mul i32 %hash, 3
  %mixed = add i32 %scaled, %v
  %next = add i64 %i, 1
  %go = icmp slt i64 %next, 8
  br i1 %go, label %loop, label %done
done:
  ret i32 %mixed
}
