// The part of module GPU that moves data: between cards, and while the task goes on.

private extern proc belfry_can_access_peer(site: chpl_cString, gpu: int, peer: int): int;
private extern proc belfry_set_peer_access(site: chpl_cString, gpu: int, peer: int, enabled: int);
private extern proc belfry_array_start_copy(site: chpl_cString, to: chpl_address,
                                            from: chpl_address): chpl_address;
private extern proc belfry_tasks_share(group: chpl_address): chpl_address;
private extern proc belfry_tasks_join(group: chpl_address);

proc canAccessPeer(loc1: locale, loc2: locale) do
  return belfry_can_access_peer(chpl_site, loc1.gpuId, loc2.gpuId) != 0;

proc setPeerAccess(loc1: locale, loc2: locale, shouldEnable: bool) do
  belfry_set_peer_access(chpl_site, loc1.gpuId, loc2.gpuId, shouldEnable);

// One that is dropped waits for its copy.
record GpuAsyncCommHandle {
  var _copy: chpl_address;

  proc init(copy = __primitive("zero", chpl_address)) do _copy = copy;
  proc init=(other: GpuAsyncCommHandle) do _copy = belfry_tasks_share(other._copy);
  proc deinit() do belfry_tasks_join(_copy);
  operator =(ref target: GpuAsyncCommHandle, in value: GpuAsyncCommHandle) do
    target._copy <=> value._copy;
}

// Starts `dstArr = srcArr`. Neither may be used until `gpuCommWait` returns.
proc asyncGpuComm(ref dstArr: [] ?t, srcArr: [] t) {
  if !isPODType(t) || dstArr.rank != srcArr.rank then
    compilerError("asyncGpuComm needs arrays of one rank, whose elements are plain data");
  const copy = belfry_array_start_copy(chpl_site, dstArr.chpl_header, srcArr.chpl_header);
  return new GpuAsyncCommHandle(copy);
}

proc gpuCommWait(handle: GpuAsyncCommHandle) do belfry_tasks_join(belfry_tasks_share(handle._copy));
