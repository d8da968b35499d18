// Counts of the requests that each node makes of others.

private extern proc belfry_traffic_switch(which: int, isOn: int, isEverywhere: int);
private extern proc belfry_traffic_count(node: int, kind: int): uint;

private param counting = 0, verbose = 1, forgetting = 2;
private const names = ("get", "get_nb", "put", "put_nb", "test_nb", "wait_nb", "try_nb", "amo",
                       "execute_on", "execute_on_fast", "execute_on_nb");

record commDiagnostics {
  var get, get_nb, put, put_nb, test_nb, wait_nb, try_nb, amo: uint;
  var execute_on, execute_on_fast, execute_on_nb: uint;

  proc chpl_counts do
    return (get, get_nb, put, put_nb, test_nb, wait_nb, try_nb, amo, execute_on, execute_on_fast,
            execute_on_nb);

  // Only the counts that are not zero are shown.
  proc serialize(writer, ref serializer) throws {
    const shown = for (name, count) in zip(names, chpl_counts) do if count != 0 then name + " = " + count: string;
    writer.write("(", if shown.size == 0 then "<no communication>" else ", ".join(shown), ")");
  }
}

proc startCommDiagnostics() do belfry_traffic_switch(counting, 1, 1);
proc stopCommDiagnostics() do belfry_traffic_switch(counting, 0, 1);
proc resetCommDiagnostics() do belfry_traffic_switch(forgetting, 1, 1);
proc startCommDiagnosticsHere() do belfry_traffic_switch(counting, 1, 0);
proc stopCommDiagnosticsHere() do belfry_traffic_switch(counting, 0, 0);
proc resetCommDiagnosticsHere() do belfry_traffic_switch(forgetting, 1, 0);
proc startVerboseComm() do belfry_traffic_switch(verbose, 1, 1);
proc stopVerboseComm() do belfry_traffic_switch(verbose, 0, 1);
proc startVerboseCommHere() do belfry_traffic_switch(verbose, 1, 0);
proc stopVerboseCommHere() do belfry_traffic_switch(verbose, 0, 0);

private proc countsOf(node: int) {
  proc count(kind: int) do return belfry_traffic_count(node, kind);
  return new commDiagnostics(get = count(0), put = count(1), amo = count(2), execute_on = count(3),
                             execute_on_nb = count(4));
}

proc getCommDiagnosticsHere() do return countsOf(here.id);
proc getCommDiagnostics() { const all = for node in 0..<numLocales do countsOf(node); return all; }

// In Markdown, with a row for each locale.
proc printCommDiagnosticsTable(printEmptyColumns = false) {
  const rows = for counts in getCommDiagnostics() do counts.chpl_counts;
  var lines: [-2..<numLocales] string = "|";

  proc addColumn(title: string, cells: [] string) {
    const width = max(title.size, max reduce for cell in cells do cell.size);
    lines[-2] += " " * (width - title.size + 1) + title + " |";
    lines[-1] += " " + "-" * (width - 1) + ": |";
    for (line, cell) in zip(lines[0..], cells) do line += " " * (width - cell.size + 1) + cell + " |";
  }

  addColumn("locale", for node in 0..<numLocales do node: string);
  for (name, column) in zip(names, 0..) do
    if printEmptyColumns || (|| reduce for row in rows do row(column) != 0) then
      addColumn(name, for row in rows do row(column): string);
  for line in lines do writeln(line);
}
