// The values that the command line gives to `config`s.

private extern proc belfry_config_declare(owner: chpl_cString, name: chpl_cString,
                                          typeName: chpl_cString);
private extern proc belfry_config_parse(keepsRest: int);
private extern proc belfry_config_preset(argument: chpl_cString);
private extern proc belfry_argument_count(): int;
private extern proc belfry_argument(position: int): chpl_cString;
private extern proc belfry_config_value(owner: chpl_cString, name: chpl_cString): chpl_cString;
private extern proc belfry_config_invalid(name: chpl_cString, typeName: chpl_cString,
                                          value: chpl_cString);

const dataParTasksPerLocale = chpl_builtInConfig("dataParTasksPerLocale", 0);
const dataParIgnoreRunningTasks = chpl_builtInConfig("dataParIgnoreRunningTasks", false);
const dataParMinGranularity = chpl_builtInConfig("dataParMinGranularity", 1);

inline proc chpl_configDeclare(owner: chpl_cString, name: chpl_cString, typeName: chpl_cString) do
  belfry_config_declare(owner, name, typeName);

inline proc chpl_configPreset(argument: chpl_cString) do belfry_config_preset(argument);
inline proc chpl_configParse(keepsRest: bool) do belfry_config_parse(keepsRest);

// The program's name, and the arguments that set no config.
proc chpl_mainArguments() do
  return for i in 0..<belfry_argument_count() do chpl_fromCString(belfry_argument(i));

inline proc chpl_configIsSet(owner: chpl_cString, name: chpl_cString) do
  return belfry_config_value(owner, name) != __primitive("zero", chpl_cString);

proc chpl_configValue(owner: chpl_cString, name: chpl_cString, typeName: chpl_cString, type t): t {
  const given = belfry_config_value(owner, name);
  if isPrimitiveType(t) || isEnumType(t) {
    var value: t;
    if chpl_parse(chpl_fromCString(given), value) then return value;
  }
  belfry_config_invalid(name, typeName, given);
  __primitive("unreachable");
}

private proc chpl_builtInConfig(param name: string, default) {
  type t = default.type;
  return if chpl_configIsSet("", name) then chpl_configValue("", name, t: string, t) else default;
}
