// What maps and sets both need, beside their table.

private use ChapelHash;

proc chpl_thresholdOf(asked: real) {
  chpl_checkThreshold(asked);
  return if asked > 0 && asked < 1 then asked else 0.5;
}

// For a follower: the entries at these positions, where removed ones do not count.
iter chpl_entriesAt(const ref table: chpl_table(?), share) {
  if share.size != 1 then compilerError("rank mismatch in a zippered loop");
  var entry = -1, reached = -1;
  for position in share(0) {
    if position >= table.size then halt("zippered iterations have non-equal lengths");
    if table.used == table.size then (entry, reached) = (position, position);
    while reached != position {
      const step = if reached < position then 1 else -1;
      entry += step;
      if !table.has(entry) then entry = table.otherEnd(entry) + step;
      reached += step;
    }
    yield entry;
  }
}
