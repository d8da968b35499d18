// A loop that the grid does not cover, and arguments too large to be a kernel's parameters.
// RUN: belfry-opt %s --through=llvm --emit=executable -o %t
// RUN: env CHPL_GPU=cpu %t

!cube = !par.array<3 x i8>
!row = tuple<i64, i64, i64, i64, i64, i64, i64, i64, i64>
!plane = tuple<!row, !row, !row, !row, !row, !row, !row, !row>
!large = tuple<!plane, !plane, !plane, !plane, !plane, !plane, !plane, !plane>

module attributes {par.fast} {
  // Adds 1 to each element, and checks that each is then 1.
  func.func private @visit_once(%l: i64, %m: i64, %n: i64) {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %one = arith.constant 1 : i8
    %A = par.alloc "A" zeroed (%c1, %c1, %l, %c1, %l, %c1, %c1, %m, %c1, %m, %c1, %c1, %n, %c1, %n) : !cube
    par.forall (%l, %m, %n) {
    ^body(%i: i64, %j: i64, %k: i64):
      %a = par.element_at write %A[%i, %j, %k] : !cube
      %old = par.load %a : !par.ref<i8>
      %new = arith.addi %old, %one : i8
      par.store %new, %a : !par.ref<i8>
      par.yield
    }
    %ones = par.forall (%l, %m, %n) reduce(%c0 : i64) -> i64 {
    ^body(%i: i64, %j: i64, %k: i64, %partial: i64):
      %a = par.element_at %A[%i, %j, %k] : !cube
      %x = par.load %a : !par.ref<i8>
      %is_one = arith.cmpi eq, %x, %one : i8
      %count = arith.extui %is_one : i1 to i64
      %more = arith.addi %partial, %count : i64
      par.yield %more : i64
    } combine {
    ^combine(%a: i64, %b: i64):
      %both = arith.addi %a, %b : i64
      par.yield %both : i64
    }
    %rows = arith.muli %l, %m : i64
    %size = arith.muli %rows, %n : i64
    %all = arith.cmpi eq, %ones, %size : i64
    par.check %all, "{} of {} elements were visited once" (%ones, %size)
    return
  }

  func.func private @large_capture(%n: i64) {
    %c1 = arith.constant 1 : i64
    %c575 = arith.constant 575 : i64
    %large = par.variable : !par.ref<!large>
    %start = par.address %large : !par.ref<!large>
    %last = par.deref %start[%c575] : !par.ref<i64>
    par.store %n, %last : !par.ref<i64>
    %value = par.load %large : !par.ref<!large>
    par.forall (%c1) {
    ^body(%p: i64):
      %plane = par.extract %value[7] : !large -> !plane
      %row = par.extract %plane[7] : !plane -> !row
      %x = par.extract %row[8] : !row -> i64
      %same = arith.cmpi eq, %x, %n : i64
      par.check %same, "the last part is {}" (%x)
      par.yield
    }
    return
  }

  func.func @chpl_program() {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %c3 = arith.constant 3 : i64
    %c7 = arith.constant 7 : i64
    %c129 = arith.constant 129 : i64
    %deep = arith.constant 65540 : i64
    par.on %c0, %c0 {
      func.call @visit_once(%c3, %c7, %c129) : (i64, i64, i64) -> ()
      func.call @visit_once(%deep, %c1, %c129) : (i64, i64, i64) -> ()
      func.call @large_capture(%c7) : (i64) -> ()
      par.yield
    }
    func.call @visit_once(%c129, %c129, %c7) : (i64, i64, i64) -> ()
    return
  }
}
