class Counter {
  var pid = nullPid;
  var start, home: int;

  proc dsiGetPrivatizeData() do return start;
  proc dsiPrivatize(start: int) do return new unmanaged Counter(start = start, home = here.id);
}

for start in (10, 20) {
  const original = new unmanaged Counter(start = start), pid = _newPrivatizedClass(original);
  for node in Locales do on node {
    const own = chpl_getPrivatizedCopy(unmanaged Counter, pid);
    writeln(own.start + own.home, " ", own.locale.id, " ", own.pid == pid);
  }
  _freePrivatizedClass(pid, original);
  delete original;
}
