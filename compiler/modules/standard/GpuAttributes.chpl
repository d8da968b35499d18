// What a GPU says of itself. Module GPU exports this.

private extern proc belfry_text_new(): chpl_address;
private extern proc belfry_gpu_name(site: chpl_cString, gpu: int, text: chpl_address);
private extern proc belfry_gpu_attribute(site: chpl_cString, gpu: int, attribute: int): int;

inline proc deviceAttributes(loc: locale) {
  __primitive("check", "halt reached - deviceAttributes needs a GPU locale", loc.isGpu());
  return new DeviceAttributes(loc.gpuId);
}

record DeviceAttributes {
  var gpuId: int;

  proc name {
    const text = belfry_text_new();
    belfry_gpu_name(chpl_site, gpuId, text);
    return chpl_takeText(text);
  }

  // By the numbers of CUDA's `CUdevice_attribute`.
  proc chpl_ask(number: int) do return belfry_gpu_attribute(chpl_site, gpuId, number);

  proc maxThreadsPerBlock do return chpl_ask(1);
  proc maxBlockDimX do return chpl_ask(2);
  proc maxBlockDimY do return chpl_ask(3);
  proc maxBlockDimZ do return chpl_ask(4);
  proc MaxGridDimX do return chpl_ask(5);
  proc maxGridDimX do return chpl_ask(5);
  proc maxGridDimY do return chpl_ask(6);
  proc maxGridDimZ do return chpl_ask(7);
  proc maxSharedMemoryPerBlock do return chpl_ask(8);
  proc totalConstantMemory do return chpl_ask(9);
  proc warpSize do return chpl_ask(10);
  proc maxPitch do return chpl_ask(11);
  proc maximumTexture1dWidth do return chpl_ask(21);
  proc maximumTexture2dWidth do return chpl_ask(22);
  proc maximumTexture2dHeight do return chpl_ask(23);
  proc maximumTexture3dWidth do return chpl_ask(24);
  proc maximumTexture3dHeight do return chpl_ask(25);
  proc maximumTexture3dDepth do return chpl_ask(26);
  proc maxRegistersPerBlock do return chpl_ask(12);
  proc clockRate do return chpl_ask(13);
  proc textureAlignment do return chpl_ask(14);
  proc texturePitchAlignment do return chpl_ask(51);
  proc multiprocessorCount do return chpl_ask(16);
  proc kernelExecTimeout do return chpl_ask(17);
  proc integrated do return chpl_ask(18);
  proc canMapHostMemory do return chpl_ask(19);
  proc computeMode do return chpl_ask(20);
  proc concurrentKernels do return chpl_ask(31);
  proc eccEnabled do return chpl_ask(32);
  proc pciBusId do return chpl_ask(33);
  proc pciDeviceId do return chpl_ask(34);
  proc memoryClockRate do return chpl_ask(36);
  proc globalMemoryBusWidth do return chpl_ask(37);
  proc l2CacheSize do return chpl_ask(38);
  proc maxThreadsPerMultiprocessor do return chpl_ask(39);
  proc computeCapabilityMajor do return chpl_ask(75);
  proc computeCapabilityMinor do return chpl_ask(76);
  proc maxSharedMemoryPerMultiprocessor do return chpl_ask(81);
  proc managedMemory do return chpl_ask(83);
  proc multiGpuBoard do return chpl_ask(84);
  proc pageableMemoryAccess do return chpl_ask(88);
  proc concurrentManagedAccess do return chpl_ask(89);
  proc pageableMemoryAccessUsesHostPageTables do return chpl_ask(100);
  proc directManagedMemAccessFromHost do return chpl_ask(101);
}
