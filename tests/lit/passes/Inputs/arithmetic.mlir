// A[p] = sqrt(x * y + z) / w, for each 16-byte record (x, y, z, w) of B, and the sum of A.

!record = tuple<f32, f32, f32, f32>
!records = !par.array<1 x !record>
!vector = !par.array<1 x f32>

module attributes {TARGET} {
  func.func @f(%n: i64, %A: !vector, %B: !records) -> f32 {
    par.forall (%n) {
    ^body(%p: i64):
      %b = par.element_at %B[%p] : !records
      %record = par.load %b : !par.ref<!record>
      %x = par.extract %record[0] : !record -> f32
      %y = par.extract %record[1] : !record -> f32
      %z = par.extract %record[2] : !record -> f32
      %w = par.extract %record[3] : !record -> f32
      %0 = arith.mulf %x, %y : f32
      %1 = arith.addf %0, %z : f32
      %2 = math.sqrt %1 : f32
      %3 = arith.divf %2, %w : f32
      %a = par.element_at write %A[%p] : !vector
      par.store %3, %a : !par.ref<f32>
      par.yield
    } loc("map.chpl":1:1)
    %zero = arith.constant 0.0 : f32
    %sum = par.forall (%n) reduce(%zero : f32) -> f32 {
    ^body(%p: i64, %partial: f32):
      %a = par.element_at %A[%p] : !vector
      %x = par.load %a : !par.ref<f32>
      %more = arith.addf %partial, %x : f32
      par.yield %more : f32
    } combine {
    ^combine(%a: f32, %b: f32):
      %both = arith.addf %a, %b : f32
      par.yield %both : f32
    } loc("sum.chpl":1:1)
    return %sum : f32
  }
}
