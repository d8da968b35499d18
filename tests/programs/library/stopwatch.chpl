// A stopwatch counts only while it runs.
use Time;
var watch: stopwatch;
writeln(watch.elapsed(), " ", watch.running);
watch.start();
sleep(0.001);
watch.stop();
const stopped = watch.elapsed();
sleep(0.001);
writeln(stopped > 0, " ", watch.elapsed() == stopped);
watch.start(); sleep(0.001); watch.stop();
writeln(watch.elapsed() > stopped);
watch.clear();
writeln(watch.elapsed());
watch.restart();
writeln(watch.running, " ", timeSinceEpoch().totalSeconds() > 0);
