// A kernel's text comes before whatever the host or the next kernel prints, even with strings that
// change or end straight after the launch.
on here.gpus[0] {
  var A: [1..3] int;
  for round in 1..2 {
    const name = "round " + round: string;
    @assertOnGpu forall i in 1..3 {
      A[i] += i;
      if i == 3 then writeln(name, ": ", A[i]);
    }
  }
  writeln("host");

  var names: [1..2] string;
  for i in 1..2 do names[i] = "name" + i: string;
  @assertOnGpu foreach 1..1 do writeln(names[2], " ", names[1], " ", A, " ", A.domain);

  var sum = 0;
  @assertOnGpu forall i in 1..1000 with (+ reduce sum) {
    if i == 777 then warning("at ", i);
    sum += i;
  }
  writeln(sum);

  @assertOnGpu var parity = [i in 1..3] if i % 2 == 0 then "even" else "odd";
  writeln(parity);
}
