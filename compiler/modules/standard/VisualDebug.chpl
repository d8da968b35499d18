// Marks for `chplvis`, whose files Belfry does not write. `--commProfile` shows the communication.

config const VisualDebugOn = true;

proc startVdebug(rootname: string) { }
proc stopVdebug() { }
proc tagVdebug(tagname: string) { }
proc pauseVdebug() { }
