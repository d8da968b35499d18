// Locales: one node, and its GPUs.

private extern proc belfry_sublocale(): int;
private extern proc belfry_gpu_count(): int;
private extern proc belfry_host_name(): chpl_cString;
private extern proc belfry_max_task_par(): int;

private param host = -1;

// An `on` statement reads these two fields.
record _locale {
  var _node: int;
  var _sublocale: int = host;
}

const numLocales = 1;
const LocaleSpace = {0..<numLocales};
const Locales = [chpl_hostLocale()];

inline proc here do return new locale(0, belfry_sublocale());
inline proc chpl_here() do return here;
inline proc chpl_hostLocale() do return new locale(0, host);
inline proc chpl_localeOf(a: []) do return new locale(0, __primitive("array sublocale", a));

inline proc locale.id do return _node;
inline proc locale.isGpu() do return _sublocale != host;
inline proc locale.parent do return new locale(_node, host);
inline proc locale.maxTaskPar do return belfry_max_task_par();
inline proc locale.numPUs(logical = false, accessible = true) do return belfry_max_task_par();
proc locale.hostname do return chpl_fromCString(belfry_host_name());
proc locale.name do return hostname + chpl_suffix;
proc locale.chpl_suffix do return if isGpu() then "-GPU" + _sublocale: string else "";

inline proc locale.gpuId {
  __primitive("check", "halt reached - Can't use 'gpuId' field on a non-GPU locale", isGpu());
  return _sublocale;
}

inline proc locale.gpus {
  const count = if isGpu() then 0 else belfry_gpu_count();
  return for gpu in 0..<count do new locale(_node, gpu);
}

// What `gpus[k]` means. It makes no array, and is checked even with `--fast`.
inline proc locale.gpus(k: integral) {
  const count = if isGpu() then 0 else belfry_gpu_count();
  __primitive("check", "halt reached - array index out of bounds\n" +
              "note: index was {} but array bounds are 0..{}", k >= 0 && k < count, k: int, count - 1);
  return new locale(_node, k: int);
}

inline operator ==(a: locale, b: locale) do return chpl_partsEqual(a, b);
inline operator !=(a: locale, b: locale) do return !chpl_partsEqual(a, b);

proc chpl_show(text: chpl_address, place: locale) do
  chpl_show(text, "LOCALE" + place.id: string + place.chpl_suffix);
