// What a loop does not store in a scratch array is zero, whatever an earlier iteration left there.
config const size = 6, n = 100_000;

proc digits(const ref T: [] int) {
  var all = 0;
  for digit in T do all = 10 * all + digit;
  return all;
}

on here.gpus[0] {
  var Seen: [1..n] 7 * int;
  @assertOnGpu forall i in 1..n {
    var middle, down, ahead, early, own, viewed, never: [1..size] int;
    for k in 3..size - 1 do middle[k] = middle[k - 1] + 1;
    for k in 2..size - 2 by -1 do down[k] = down[k + 1] + 2;
    for k in 1..size - 1 do ahead[k] = ahead[k + 1] + k;
    const third = early[3];
    for k in 1..size do early[k] = third + 1;
    for k in 1..size do own[k] += k;
    ref tail = viewed[2..];
    for k in 1..size - 1 do viewed[k] = tail[k + 1] + 3;
    for k in size + 1..size do never[k] = 1;
    Seen[i] = (digits(middle), digits(down), digits(ahead), digits(early), digits(own),
               digits(viewed), digits(never));
    for k in 1..size do middle[k] = down[k] + ahead[k] + early[k] + own[k] + viewed[k] + never[k];
    Seen[i][0] += middle[i % size + 1] / 100;
  }
  writeln(Seen[n], " ", && reduce [seen in Seen] seen == Seen[1]);
}
