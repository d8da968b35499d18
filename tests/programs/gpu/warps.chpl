// Lanes exchange values and vote. The second warp has only 8 lanes: the threads 32 to 39.
use GPU;

on here.gpus[0] {
  var Moved: [0..<40] (int, int(8), real(32), complex, (bool, uint));
  var Votes: [0..<40] (uint(32), bool, bool), Totals: [0..<40] (int, real, real);
  @assertOnGpu
  foreach t in 0..<40 {
    Moved[t] = (gpuShuffleDown(t - (1 << 40), 3) + (1 << 40), gpuShuffleUp((-t): int(8), 1),
                gpuShuffleXor(t: real(32) / 2, 5), gpuShuffle(t + 1.5i, 7),
                gpuShuffle((t == 2, t: uint), 2));
    Votes[t] = (gpuBallot(gpuLane() % 4 == 1), gpuAny(t == 3), gpuAll(t > 3));
    Totals[t] = (gpuWarpSum(t), gpuWarpMin(t + 0.5), gpuWarpMax(-t - 0.5));
  }
  for t in (0, 30, 38) do writeln(Moved[t], " ", Votes[t], " ", Totals[t]);
}
