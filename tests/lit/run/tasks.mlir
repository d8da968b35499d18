// A loop's init and deinit run once for each task: on the emulated GPU, and on three host threads.
// DEFINE: %{build} = belfry-opt --through=llvm --emit=executable -o %t
// DEFINE: %{run} = env CHPL_GPU=cpu CHPL_RT_NUM_THREADS_PER_LOCALE=3 %t 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=warning
// DEFINE: %{fast} = -e 's/^module {/module attributes {par.fast} {/'
// DEFINE: %{host} = -e 's/sublocale = arith.constant 0/sublocale = arith.constant -1/'
// RUN: %{build} %s && %{run} --check-prefixes=CHECK,GPU
// RUN: sed %{fast} %s | %{build} && %{run} --check-prefixes=CHECK,GPU
// RUN: sed %{host} %s | %{build} && %{run} --check-prefixes=CHECK,HOST
// RUN: sed %{fast} %{host} %s | %{build} && %{run} --check-prefixes=CHECK,HOST

!vector = !par.array<1 x i64>
!cell = !par.ref<i64>

module {
func.func private @belfry_text_new() -> !llvm.ptr
func.func private @belfry_text_bytes(!llvm.ptr, !llvm.ptr, i64)
func.func private @belfry_text_int(!llvm.ptr, i64)
func.func private @belfry_text_print(!llvm.ptr, i64)

func.func private @print(%value: i64) {
  %c1 = arith.constant 1 : i64
  %newline = par.string "\n"
  %text = func.call @belfry_text_new() : () -> !llvm.ptr
  func.call @belfry_text_int(%text, %value) : (!llvm.ptr, i64) -> ()
  func.call @belfry_text_bytes(%text, %newline, %c1) : (!llvm.ptr, !llvm.ptr, i64) -> ()
  func.call @belfry_text_print(%text, %c1) : (!llvm.ptr, i64) -> ()
  return
}

// Prints each element, and frees the array.
func.func private @show(%A: !vector) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %n = par.dim "count" %A[0] : !vector
  scf.for %p = %c0 to %n step %c1 : i64 {
    %a = par.element_at %A[%p] : !vector
    %x = par.load %a : !cell
    func.call @print(%x) : (i64) -> ()
  }
  par.free %A : !vector
  return
}

func.func private @zeros(%n: i64) -> !vector {
  %c1 = arith.constant 1 : i64
  %A = par.alloc "A" zeroed (%c1, %c1, %n, %c1, %n) : !vector
  return %A : !vector
}

func.func private @add(%A: !vector, %p: i64, %x: i64) {
  %a = par.element_at write %A[%p] : !vector
  %old = par.atomic "add" "relaxed" %a (%x : i64) : !cell
  return
}

func.func private @next(%counter: !cell) -> i64 {
  %c1 = arith.constant 1 : i64
  %old = par.load %counter : !cell
  %new = arith.addi %old, %c1 : i64
  par.store %new, %counter : !cell
  return %new : i64
}

// forall i in 1..6 with (var t = 0) { t += 1; A[i] = t; }
func.func private @numbered() {
  %c0 = arith.constant 0 : i64
  %c6 = arith.constant 6 : i64
  %A = func.call @zeros(%c6) : (i64) -> !vector
  par.forall (%c6) init {
    par.yield %c0 : i64
  } body {
  ^body(%p: i64, %t: !cell):
    %x = func.call @next(%t) : (!cell) -> i64
    %a = par.element_at write %A[%p] : !vector
    par.store %x, %a : !cell
    par.yield
  }
  func.call @show(%A) : (!vector) -> ()
  return
}

// Counts the tasks that start, and has each add up its iterations at its end.
func.func private @counted(%rows: i64, %columns: i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %Counts = func.call @zeros(%c2) : (i64) -> !vector
  %sum = par.forall (%rows, %columns) reduce(%c0 : i64) -> i64 init {
    func.call @add(%Counts, %c0, %c1) : (!vector, i64, i64) -> ()
    %is_square = arith.cmpi eq, %rows, %columns : i64
    cf.cond_br %is_square, ^one(%c2 : i64), ^one(%c1 : i64)
  ^one(%weight: i64):
    %pair = par.tuple(%weight, %c0) : tuple<i64, i64>
    par.yield %pair : tuple<i64, i64>
  } body {
  ^body(%i: i64, %j: i64, %partial: i64, %own: !par.ref<tuple<i64, i64>>):
    %first = par.field %own[0] : !par.ref<tuple<i64, i64>> -> !cell
    %second = par.field %own[1] : !par.ref<tuple<i64, i64>> -> !cell
    %unused = func.call @next(%second) : (!cell) -> i64
    %weight = par.load %first : !cell
    %more = arith.addi %partial, %weight : i64
    par.yield %more : i64
  } deinit {
  ^deinit(%own: !par.ref<tuple<i64, i64>>):
    %second = par.field %own[1] : !par.ref<tuple<i64, i64>> -> !cell
    %done = par.load %second : !cell
    %is_idle = arith.cmpi eq, %done, %c0 : i64
    cf.cond_br %is_idle, ^idle, ^busy
  ^idle:
    func.call @print(%done) : (i64) -> ()
    par.yield
  ^busy:
    func.call @add(%Counts, %c1, %done) : (!vector, i64, i64) -> ()
    par.yield
  } combine {
  ^combine(%a: i64, %b: i64):
    %both = arith.addi %a, %b : i64
    par.yield %both : i64
  }
  %started = par.element_at %Counts[%c0] : !vector
  %tasks = par.load %started : !cell
  %iterations = arith.muli %rows, %columns : i64
  %are_shared = arith.cmpi ult, %tasks, %iterations : i64
  %flag = arith.extui %are_shared : i1 to i64
  func.call @print(%flag) : (i64) -> ()
  func.call @show(%Counts) : (!vector) -> ()
  func.call @print(%sum) : (i64) -> ()
  return
}

// A histogram of 0..<100 by remainders of 3, in a private array. A thread takes 8 iterations.
func.func private @histogram() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  %c8 = arith.constant 8 : i64
  %n = arith.constant 100 : i64
  %Totals = func.call @zeros(%c4) : (i64) -> !vector
  par.forall (%n) attributes {assertion = "eligible"} init {
    %bins = par.alloc "bins" zeroed (%c1, %c1, %c3, %c1, %c3) : !vector
    par.yield %bins : !vector
  } body {
  ^body(%p: i64, %own: !par.ref<!vector>):
    par.geometry "consecutive" %c8
    %bins = par.load %own : !par.ref<!vector>
    %bin = arith.remui %p, %c3 : i64
    func.call @add(%bins, %bin, %c1) : (!vector, i64, i64) -> ()
    par.yield
  } deinit {
  ^deinit(%own: !par.ref<!vector>):
    %bins = par.load %own : !par.ref<!vector>
    scf.for %bin = %c0 to %c3 step %c1 : i64 {
      %b = par.element_at %bins[%bin] : !vector
      %count = par.load %b : !cell
      func.call @add(%Totals, %bin, %count) : (!vector, i64, i64) -> ()
    }
    func.call @add(%Totals, %c3, %c1) : (!vector, i64, i64) -> ()
    par.free %bins : !vector
    par.yield
  }
  func.call @show(%Totals) : (!vector) -> ()
  return
}

// Row i has an inner loop of i iterations, whose task adds 100 and their number to A[i].
func.func private @nested() {
  %c0 = arith.constant 0 : i64
  %c3 = arith.constant 3 : i64
  %c100 = arith.constant 100 : i64
  %A = func.call @zeros(%c3) : (i64) -> !vector
  par.forall (%c3) {
  ^outer(%i: i64):
    par.forall (%i) init {
      par.yield %c100 : i64
    } body {
    ^inner(%j: i64, %t: !cell):
      %x = func.call @next(%t) : (!cell) -> i64
      par.yield
    } deinit {
    ^deinit(%t: !cell):
      %x = par.load %t : !cell
      func.call @add(%A, %i, %x) : (!vector, i64, i64) -> ()
      par.yield
    }
    par.yield
  }
  func.call @show(%A) : (!vector) -> ()
  return
}

// Its private array has no constant size, so the loop always runs on the host.
func.func private @ineligible(%n: i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %Tasks = func.call @zeros(%c1) : (i64) -> !vector
  par.forall (%n) init {
    %scratch = par.alloc "scratch" (%c1, %c1, %n, %c1, %n) : !vector
    par.yield %scratch : !vector
  } body {
  ^body(%p: i64, %own: !par.ref<!vector>):
    par.yield
  } deinit {
  ^deinit(%own: !par.ref<!vector>):
    %scratch = par.load %own : !par.ref<!vector>
    par.free %scratch : !vector
    func.call @add(%Tasks, %c0, %c1) : (!vector, i64, i64) -> ()
    par.yield
  }
  func.call @show(%Tasks) : (!vector) -> ()
  return
}

func.func private @everything() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c700 = arith.constant 700 : i64
  // GPU-COUNT-6: 1
  // HOST:      1
  // HOST-NEXT: 2
  // HOST-NEXT: 1
  // HOST-NEXT: 2
  // HOST-NEXT: 1
  // HOST-NEXT: 2
  func.call @numbered() : () -> ()
  // Whether a task had several iterations, the tasks, their iterations, and the sum of the weights.
  // CHECK-NEXT: 0
  // CHECK-NEXT: 0
  // CHECK-NEXT: 0
  // CHECK-NEXT: 0
  func.call @counted(%c2, %c0) : (i64, i64) -> ()
  // CHECK-NEXT: 0
  // CHECK-NEXT: 2
  // CHECK-NEXT: 2
  // CHECK-NEXT: 2
  func.call @counted(%c1, %c2) : (i64, i64) -> ()
  // CHECK-NEXT: 1
  // GPU-NEXT:   {{[0-9]+}}
  // HOST-NEXT:  3
  // CHECK-NEXT: 490000
  // CHECK-NEXT: 980000
  func.call @counted(%c700, %c700) : (i64, i64) -> ()
  // CHECK-NEXT: 34
  // CHECK-NEXT: 33
  // CHECK-NEXT: 33
  // GPU-NEXT:   13
  // HOST-NEXT:  3
  func.call @histogram() : () -> ()
  // CHECK-NEXT: 0
  // CHECK-NEXT: 101
  // CHECK-NEXT: 102
  func.call @nested() : () -> ()
  return
}

func.func @chpl_program() {
  %node = arith.constant 0 : i64
  %sublocale = arith.constant 0 : i64
  par.on %node, %sublocale {
    func.call @everything() : () -> ()
    par.yield
  }
  // CHECK-NEXT: 3
  %n = arith.constant 50 : i64
  func.call @ineligible(%n) : (i64) -> ()
  return
}
}
