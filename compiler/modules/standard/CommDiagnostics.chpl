// Counts of communication between nodes. With one node there is none.

record commDiagnostics {
  var get, get_nb, put, put_nb, test_nb, wait_nb, try_nb, amo: uint;
  var execute_on, execute_on_fast, execute_on_nb: uint;

  // Only the counts that are not zero are shown.
  proc serialize(writer, ref serializer) throws do writer.write("(<no communication>)");
}

proc startCommDiagnostics() { }
proc stopCommDiagnostics() { }
proc resetCommDiagnostics() { }
proc startCommDiagnosticsHere() { }
proc stopCommDiagnosticsHere() { }
proc resetCommDiagnosticsHere() { }
proc startVerboseComm() { }
proc stopVerboseComm() { }
proc startVerboseCommHere() { }
proc stopVerboseCommHere() { }

proc getCommDiagnosticsHere() do return new commDiagnostics();
proc getCommDiagnostics() do return [getCommDiagnosticsHere()];
