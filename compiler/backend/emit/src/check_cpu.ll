; A constructor that compares `cpuid` with three masks. It is a Rust format string: see cpu.rs.

@llvm.global_ctors = appending global [1 x {{ i32, ptr, ptr }}]
    [{{ i32, ptr, ptr }} {{ i32 101, ptr @belfry.check_cpu, ptr null }}]
@belfry.old_cpu = private constant [{length} x i8] c"{message}\0A"

declare i64 @write(i32, ptr, i64)
declare void @_exit(i32)

define internal void @belfry.check_cpu() #0 {{
  %basic = call i1 @belfry.cpu_has(i32 1, i1 false, i32 {basic})
  %structured = call i1 @belfry.cpu_has(i32 7, i1 true, i32 {structured})
  %extended = call i1 @belfry.cpu_has(i32 u0x80000001, i1 false, i32 {extended})
  %both = and i1 %basic, %structured
  %all = and i1 %both, %extended
  br i1 %all, label %new_enough, label %too_old
too_old:
  call i64 @write(i32 2, ptr @belfry.old_cpu, i64 {length})
  call void @_exit(i32 1)
  unreachable
new_enough:
  ret void
}}

define internal i1 @belfry.cpu_has(i32 %leaf, i1 %in_ebx, i32 %mask) #0 {{
  %registers = call {{ i32, i32, i32, i32 }} asm "cpuid",
      "={{ax}},={{bx}},={{cx}},={{dx}},0,2"(i32 %leaf, i32 0)
  %ebx = extractvalue {{ i32, i32, i32, i32 }} %registers, 1
  %ecx = extractvalue {{ i32, i32, i32, i32 }} %registers, 2
  %bits = select i1 %in_ebx, i32 %ebx, i32 %ecx
  %present = and i32 %bits, %mask
  %has = icmp eq i32 %present, %mask
  ret i1 %has
}}

attributes #0 = {{ nounwind "target-cpu"="x86-64" "target-features"="+sse2" }}
