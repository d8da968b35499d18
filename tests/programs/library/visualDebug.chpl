// The marks for `chplvis` change nothing.
use VisualDebug;

startVdebug("run");
tagVdebug("work");
writeln("done");
pauseVdebug();
stopVdebug();
