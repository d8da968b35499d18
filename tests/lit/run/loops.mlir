// A whole program, linked and run on the emulated GPU and the host, without and with --fast.
// DEFINE: %{build} = belfry-opt --through=llvm --emit=executable -o %t
// DEFINE: %{run} = env CHPL_GPU=cpu %t | FileCheck %s
// DEFINE: %{fast} = -e 's/^module {/module attributes {par.fast} {/'
// DEFINE: %{host} = -e 's/sublocale = arith.constant 0/sublocale = arith.constant -1/'
// RUN: %{build} %s && %{run}
// RUN: sed %{fast} %s | %{build} && %{run}
// RUN: sed %{host} %s | %{build} && %{run}
// RUN: sed %{fast} %{host} %s | %{build} && %{run}

!vector = !par.array<1 x i64>
!hyper = !par.array<4 x i64>
!holder = tuple<i1, !vector, f32>

module {
func.func private @belfry_text_new() -> !llvm.ptr
func.func private @belfry_text_bytes(!llvm.ptr, !llvm.ptr, i64)
func.func private @belfry_text_int(!llvm.ptr, i64)
func.func private @belfry_text_print(!llvm.ptr, i64)
func.func private @tgamma(f64) -> f64 attributes {par.libdevice = "__nv_tgamma"}

func.func private @print(%value: i64) {
  %c1 = arith.constant 1 : i64
  %newline = par.string "\n"
  %text = func.call @belfry_text_new() : () -> !llvm.ptr
  func.call @belfry_text_int(%text, %value) : (!llvm.ptr, i64) -> ()
  func.call @belfry_text_bytes(%text, %newline, %c1) : (!llvm.ptr, !llvm.ptr, i64) -> ()
  func.call @belfry_text_print(%text, %c1) : (!llvm.ptr, i64) -> ()
  return
}

// [i in 1..n] i
func.func private @iota(%n: i64) -> !vector {
  %c1 = arith.constant 1 : i64
  %A = par.alloc "A" (%c1, %c1, %n, %c1, %n) : !vector
  par.forall (%n) {
  ^body(%p: i64):
    %i = arith.addi %p, %c1 : i64
    par.check_bounds %A[%i] : !vector
    %a = par.element write %A[%i] : !vector
    par.store %i, %a : !par.ref<i64>
    par.yield
  }
  return %A : !vector
}

func.func private @sum(%A: !vector) -> i64 {
  %c0 = arith.constant 0 : i64
  %n = par.dim "count" %A[0] : !vector
  %sum = par.forall (%n) reduce(%c0 : i64) -> i64 {
  ^body(%p: i64, %partial: i64):
    %a = par.element_at %A[%p] : !vector
    %x = par.load %a : !par.ref<i64>
    %more = arith.addi %partial, %x : i64
    par.yield %more : i64
  } combine {
  ^combine(%a: i64, %b: i64):
    %both = arith.addi %a, %b : i64
    par.yield %both : i64
  }
  return %sum : i64
}

// A += A as a promoted expression, then its sum, n (n + 1).
func.func private @doubled(%n: i64) {
  %A = func.call @iota(%n) : (i64) -> !vector
  %twice = par.elemental (%n) : !par.expr<1 x i64> {
  ^body(%p: i64):
    %a = par.element_at %A[%p] : !vector
    %x = par.load %a : !par.ref<i64>
    %y = arith.addi %x, %x : i64
    par.yield %y : i64
  }
  par.forall (%n) attributes {kind = "expression"} {
  ^body(%p: i64):
    %y = par.apply %twice[%p] : !par.expr<1 x i64>
    %a = par.element_at write %A[%p] : !vector
    par.store %y, %a : !par.ref<i64>
    par.yield
  }
  %sum = func.call @sum(%A) : (!vector) -> i64
  func.call @print(%sum) : (i64) -> ()
  par.free %A : !vector
  return
}

// Adds i + 10 j + 100 k + 1000 l to each element of a 2 x 3 x 7 x 5 array, and reduces it to its
// sum, its maximum and whether any element is 4621.
func.func private @four_dimensions() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c5 = arith.constant 5 : i64
  %c7 = arith.constant 7 : i64
  %c10 = arith.constant 10 : i64
  %A = par.alloc "A" zeroed (%c1, %c1, %c2, %c1, %c2, %c1, %c1, %c3, %c1, %c3,
                             %c1, %c1, %c7, %c1, %c7, %c1, %c1, %c5, %c1, %c5) : !hyper
  par.forall (%c2, %c3, %c7, %c5) {
  ^body(%i: i64, %j: i64, %k: i64, %l: i64):
    %0 = arith.muli %l, %c10 : i64
    %1 = arith.addi %0, %k : i64
    %2 = arith.muli %1, %c10 : i64
    %3 = arith.addi %2, %j : i64
    %4 = arith.muli %3, %c10 : i64
    %5 = arith.addi %4, %i : i64
    %a = par.element_at write %A[%i, %j, %k, %l] : !hyper
    %old = par.load %a : !par.ref<i64>
    %new = arith.addi %old, %5 : i64
    par.store %new, %a : !par.ref<i64>
    par.yield
  }
  %none = par.zero : tuple<i1, f32>
  %totals:2 = par.forall (%c2, %c3, %c7, %c5) reduce(%c0, %none : i64, tuple<i1, f32>) -> i64, tuple<i1, f32> {
  ^body(%i: i64, %j: i64, %k: i64, %l: i64, %sum: i64, %rest: tuple<i1, f32>):
    %a = par.element_at %A[%i, %j, %k, %l] : !hyper
    %x = par.load %a : !par.ref<i64>
    %last = arith.constant 4621 : i64
    %is_last = arith.cmpi eq, %x, %last : i64
    %real = arith.sitofp %x : i64 to f32
    %own = par.tuple(%is_last, %real) : tuple<i1, f32>
    %more = arith.addi %sum, %x : i64
    %merged = func.call @merge(%rest, %own) : (tuple<i1, f32>, tuple<i1, f32>) -> tuple<i1, f32>
    par.yield %more, %merged : i64, tuple<i1, f32>
  } combine {
  ^combine(%a: i64, %p: tuple<i1, f32>, %b: i64, %q: tuple<i1, f32>):
    %both = arith.addi %a, %b : i64
    %merged = func.call @merge(%p, %q) : (tuple<i1, f32>, tuple<i1, f32>) -> tuple<i1, f32>
    par.yield %both, %merged : i64, tuple<i1, f32>
  }
  %any = par.extract %totals#1[0] : tuple<i1, f32> -> i1
  %max = par.extract %totals#1[1] : tuple<i1, f32> -> f32
  %any_int = arith.extui %any : i1 to i64
  %max_int = arith.fptosi %max : f32 to i64
  func.call @print(%totals#0) : (i64) -> ()
  func.call @print(%any_int) : (i64) -> ()
  func.call @print(%max_int) : (i64) -> ()
  return
}

func.func private @merge(%p: tuple<i1, f32>, %q: tuple<i1, f32>) -> tuple<i1, f32> {
  %p0 = par.extract %p[0] : tuple<i1, f32> -> i1
  %p1 = par.extract %p[1] : tuple<i1, f32> -> f32
  %q0 = par.extract %q[0] : tuple<i1, f32> -> i1
  %q1 = par.extract %q[1] : tuple<i1, f32> -> f32
  %any = arith.ori %p0, %q0 : i1
  %max = arith.maximumf %p1, %q1 : f32
  %merged = par.tuple(%any, %max) : tuple<i1, f32>
  return %merged : tuple<i1, f32>
}

par.global constant @table "table" : !vector

// The sum of a module-level constant, by a parallel loop of its own, or 0 for an odd argument.
func.func private @sum_of_table(%i: i64) -> i64 {
  %odd = arith.trunci %i : i64 to i1
  cf.cond_br %odd, ^skip, ^sum
^skip:
  %c0 = arith.constant 0 : i64
  return %c0 : i64
^sum:
  %global = par.global_ref @table : !par.ref<!vector>
  %table = par.load %global : !par.ref<!vector>
  %sum = func.call @sum(%table) : (!vector) -> i64
  return %sum : i64
}

// Reaches one array through a record by reference and another through a global, and sets a flag.
func.func private @indirect() {
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  %c5 = arith.constant 5 : i64
  %table = func.call @iota(%c4) : (i64) -> !vector
  %global = par.global_ref @table : !par.ref<!vector>
  par.store %table, %global : !par.ref<!vector>
  %A = func.call @iota(%c5) : (i64) -> !vector
  %record = par.variable "record" : !par.ref<!holder>
  %field = par.field %record[1] : !par.ref<!holder> -> !par.ref<!vector>
  par.store %A, %field : !par.ref<!vector>
  %found = par.variable "found" : !par.ref<i64>
  par.store %c5, %found : !par.ref<i64>
  par.forall (%c5) {
  ^body(%p: i64):
    %inner = par.field %record[1] : !par.ref<!holder> -> !par.ref<!vector>
    %B = par.load %inner : !par.ref<!vector>
    %b = par.element_at write %B[%p] : !vector
    %x = func.call @sum_of_table(%p) : (i64) -> i64
    par.store %x, %b : !par.ref<i64>
    %hit = arith.cmpi eq, %p, %c3 : i64
    cf.cond_br %hit, ^set, ^done
  ^set:
    par.store %p, %found : !par.ref<i64>
    par.yield
  ^done:
    par.yield
  }
  %sum = func.call @sum(%A) : (!vector) -> i64
  func.call @print(%sum) : (i64) -> ()
  %where = par.load %found : !par.ref<i64>
  func.call @print(%where) : (i64) -> ()
  return
}

// Each iteration makes the view `A[1..9 by -2]`, and stores gamma(p + 1) + erf(0) + sqrt(4) in it.
// The host then reads A[1], the last of the five, and the sum.
func.func private @views_and_math() {
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %c8 = arith.constant 8 : i64
  %c9 = arith.constant 9 : i64
  %back = arith.constant -2 : i64
  %A = func.call @iota(%c9) : (i64) -> !vector
  par.forall (%c5) attributes {kind = "foreach"} {
  ^body(%p: i64):
    %odd = par.view %A[%c8] (%c9, %back, %c5, %c1, %c9, %back) : !vector -> !par.array<1 x i64, strided>
    %steps = arith.muli %p, %back : i64
    %i = arith.addi %c9, %steps : i64
    %next = arith.addi %p, %c1 : i64
    %x = arith.sitofp %next : i64 to f64
    %zero = arith.subf %x, %x : f64
    %four = arith.constant 4.0 : f64
    %square = arith.addf %zero, %four : f64
    %gamma = func.call @tgamma(%x) : (f64) -> f64
    %erf = math.erf %zero : f64
    %root = math.sqrt %square : f64
    %0 = arith.addf %gamma, %erf : f64
    %1 = arith.addf %0, %root : f64
    %2 = math.round %1 : f64
    %y = arith.fptosi %2 : f64 to i64
    par.check_bounds %odd[%i] : !par.array<1 x i64, strided>
    %a = par.element write %odd[%i] : !par.array<1 x i64, strided>
    par.store %y, %a : !par.ref<i64>
    par.free %odd : !par.array<1 x i64, strided>
    par.yield
  }
  %first = par.element %A[%c1] : !vector
  %x = par.load %first : !par.ref<i64>
  func.call @print(%x) : (i64) -> ()
  %sum = func.call @sum(%A) : (!vector) -> i64
  func.call @print(%sum) : (i64) -> ()
  return
}

// A loop that allocates stays on the host, and the loops in its callees launch.
func.func private @ineligible() {
  %c0 = arith.constant 0 : i64
  %c4 = arith.constant 4 : i64
  %total = par.forall (%c4) reduce(%c0 : i64) -> i64 {
  ^body(%p: i64, %partial: i64):
    %A = func.call @iota(%p) : (i64) -> !vector
    %sum = func.call @sum(%A) : (!vector) -> i64
    par.free %A : !vector
    %more = arith.addi %partial, %sum : i64
    par.yield %more : i64
  } combine {
  ^combine(%a: i64, %b: i64):
    %both = arith.addi %a, %b : i64
    par.yield %both : i64
  }
  func.call @print(%total) : (i64) -> ()
  return
}

func.func private @add_ten(%x: !par.ref<i64>) {
  %c10 = arith.constant 10 : i64
  %old = par.load %x : !par.ref<i64>
  %new = arith.addi %old, %c10 : i64
  par.store %new, %x : !par.ref<i64>
  return
}

// Serial code: A[3..4] = [1, 2] for an A of 1..4, and then A[1] += 10 through a reference.
func.func private @serial() {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  %A = func.call @iota(%c4) : (i64) -> !vector
  %B = func.call @iota(%c2) : (i64) -> !vector
  %tail = par.view %A[%c2] (%c3, %c1, %c2, %c3, %c4, %c1) : !vector -> !vector
  par.copy %tail, %B : !vector, !vector
  par.free %tail : !vector
  %first = par.element write %A[%c1] : !vector
  par.pin %A, %first : !vector
  func.call @add_ten(%first) : (!par.ref<i64>) -> ()
  par.unpin %A, %first : !vector
  %sum = func.call @sum(%A) : (!vector) -> i64
  func.call @print(%sum) : (i64) -> ()
  return
}

func.func private @everything() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %many = arith.constant 100001 : i64
  // CHECK:      {{^}}0{{$}}
  // CHECK-NEXT: {{^}}2{{$}}
  // CHECK-NEXT: {{^}}10000300002{{$}}
  func.call @doubled(%c0) : (i64) -> ()
  func.call @doubled(%c1) : (i64) -> ()
  func.call @doubled(%many) : (i64) -> ()
  // 210 elements whose mean is 0.5 + 10 + 300 + 2000.
  // CHECK-NEXT: {{^}}485205{{$}}
  // CHECK-NEXT: {{^}}1{{$}}
  // CHECK-NEXT: {{^}}4621{{$}}
  func.call @four_dimensions() : () -> ()
  // Three even positions get 1 + 2 + 3 + 4.
  // CHECK-NEXT: {{^}}30{{$}}
  // CHECK-NEXT: {{^}}3{{$}}
  func.call @indirect() : () -> ()
  // 4! + 2, then (1 + 1 + 2 + 6 + 24) + 5 * 2 + (2 + 4 + 6 + 8).
  // CHECK-NEXT: {{^}}26{{$}}
  // CHECK-NEXT: {{^}}64{{$}}
  func.call @views_and_math() : () -> ()
  // 0 + 1 + 3 + 6
  // CHECK-NEXT: {{^}}10{{$}}
  func.call @ineligible() : () -> ()
  // 11 + 2 + 1 + 2
  // CHECK-NEXT: {{^}}16{{$}}
  func.call @serial() : () -> ()
  return
}

func.func @chpl_program() {
  %node = arith.constant 0 : i64
  %sublocale = arith.constant 0 : i64
  par.on %node, %sublocale {
    func.call @everything() : () -> ()
    par.yield
  }
  return
}
}
