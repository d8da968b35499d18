// Locales: the nodes, and their GPUs. Only a program that uses one of the first two is compiled for several.

private extern proc belfry_node_count(): int;
private extern proc belfry_locales(): chpl_address;
private extern proc belfry_sublocale(): int;
private extern proc belfry_sublocale_at(address: chpl_address): int;
private extern proc belfry_gpu_count(node: int): int;
private extern proc belfry_host_name(node: int): chpl_cString;
private extern proc belfry_max_task_par(node: int): int;
private extern proc belfry_colocales(node: int): int;

private param host = -1;

// An `on` statement reads these two fields.
record _locale {
  var _node: int;
  var _sublocale: int = host;
}

inline proc numLocales do return belfry_node_count();
inline proc LocaleSpace do return {0..<numLocales};
inline proc Locales const ref do return chpl_at(belfry_locales(), [chpl_hostLocale()].type);

private record cell { var value; }

// The variable of type `t` at `address`.
inline proc chpl_at(address: chpl_address, type t) ref {
  type pointer = __primitive("pointer type", cell(t));
  return __primitive("dereference", __primitive("convert", address, pointer), 0).value;
}

inline proc here do return new locale(__primitive("node"), belfry_sublocale());
inline proc chpl_here() do return here;
inline proc chpl_hostLocale() do return new locale(0, host);
// Each node has one of a module-level constant.
inline proc chpl_localeOfCopy() do return here.parent;
inline proc chpl_localeOf(a: []) do
  return new locale(__primitive("node of", a), __primitive("array sublocale", a));

inline proc chpl_localeAt(const ref place) {
  const address = __primitive("address", place);
  return new locale(__primitive("node of", address), belfry_sublocale_at(address));
}

// A caller gives this where only the address of its actual can tell.
inline proc chpl_unknownLocale() do return new locale(-1, host);
inline proc chpl_localeOfFormal(given: locale, const ref formal) do
  return if given._node < 0 then chpl_localeAt(formal) else given;

inline proc locale.id do return _node;
inline proc locale.isGpu() do return _sublocale != host;
inline proc locale.parent do return new locale(_node, host);
inline proc locale.maxTaskPar do return belfry_max_task_par(_node);
inline proc locale.numPUs(logical = false, accessible = true) do return belfry_max_task_par(_node);
inline proc locale.numColocales do return belfry_colocales(_node);

proc locale.hostname {
  var name: string;
  on parent do name = chpl_fromCString(belfry_host_name(_node));
  return name;
}

proc locale.name do return hostname + chpl_suffix;
proc locale.chpl_suffix do return if isGpu() then "-GPU" + _sublocale: string else "";

inline proc locale.gpuId {
  __primitive("check", "halt reached - Can't use 'gpuId' field on a non-GPU locale", isGpu());
  return _sublocale;
}

inline proc locale.gpus {
  const count = if isGpu() then 0 else belfry_gpu_count(_node);
  return for gpu in 0..<count do new locale(_node, gpu);
}

// What `gpus[k]` means. It makes no array, and is checked even with `--fast`.
inline proc locale.gpus(k: integral) {
  const count = if isGpu() then 0 else belfry_gpu_count(_node);
  __primitive("check", "halt reached - array index out of bounds\n" +
              "note: index was {} but array bounds are 0..{}", k >= 0 && k < count, k: int, count - 1);
  return new locale(_node, k: int);
}

inline operator ==(a: locale, b: locale) do return chpl_partsEqual(a, b);
inline operator !=(a: locale, b: locale) do return !chpl_partsEqual(a, b);

proc chpl_show(text: chpl_address, place: locale) do
  chpl_show(text, "LOCALE" + place.id: string + place.chpl_suffix);
