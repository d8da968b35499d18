// An object with a copy on each node, found by a number. These are `chpl`'s own names, which
// distributed containers use.

private extern proc belfry_new_private_number(): int;
private extern proc belfry_set_private_object(number: int, object: chpl_address);
private extern proc belfry_private_object(number: int): chpl_address;

param nullPid = -1;

// Each other node gets the object that `dsiPrivatize` makes there.
proc _newPrivatizedClass(value): int {
  var pid: int;
  on Locales[0] do pid = belfry_new_private_number();
  const original = value: unmanaged, data = original.dsiGetPrivatizeData(), home = here.id;
  coforall node in Locales do on node {
    const copy = if node.id == home then original else original.dsiPrivatize(data);
    if __primitive("has member", copy.type, "pid") then copy.pid = pid;
    belfry_set_private_object(pid, copy: chpl_address);
  }
  return pid;
}

inline proc chpl_getPrivatizedCopy(type objectType, objectPid: int): objectType do
  return __primitive("borrow", belfry_private_object(objectPid), objectType);

// The original is left to its owner.
proc _freePrivatizedClass(pid: int, original) {
  if pid == nullPid then return;
  coforall node in Locales do on node {
    const copy = chpl_getPrivatizedCopy(original.type: unmanaged, pid);
    if copy != original then delete copy;
  }
}
