// Kernels of several tasks, and the host, update the same atomic variables and lose nothing.
record Extremes { var least, most: atomic int; }
var total, tickets, claimed: atomic int, extremes: Extremes;

coforall task in 0..2 {
  if task == 2 then for 1..10_000 { total.add(1); tickets.add(1); }
  else on here.gpus[task] do for 1..50 {
    @assertOnGpu foreach i in 1..100 {
      total.add(i);
      extremes.least.min(-i - task);
      extremes.most.max(i + task);
    }

    // No other task can reach this one.
    var own: atomic int, Order: [0..<100] int;
    @assertOnGpu foreach i in 0..<100 do Order[own.fetchAdd(1)] = i;
    assert(own.read() == 100 && + reduce Order == 4950);

    foreach 1..100 do if tickets.fetchAdd(1) >= 0 then claimed.add(1);
  }
}
writeln((total, tickets, claimed, extremes));
