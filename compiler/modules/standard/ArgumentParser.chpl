// Parsing the arguments of `main`.

use IO, List;

class ArgumentError: Error {
  proc init(msg: string) do super.init(msg);
}

private enum kind { positional, option, flag, subCommand, passThrough }

// What the command line gave for one argument, once it is parsed.
class Argument {
  const _kind: kind;
  const _name, _help, _valueName: string;
  const _spellings: list(string);
  const _least, _most: int;
  const _isRequired, _isVisible, _canInvert: bool;
  var _values: list(string);
  var _isGiven: bool;

  proc hasValue() do return !_values.isEmpty() || _isGiven && _kind == kind.subCommand;
  iter values() do for value in _values do yield value;

  proc value() throws {
    if _values.isEmpty() then throw new ArgumentError("'" + _name + "' has no value");
    return _values.first;
  }

  proc valueAsBool() throws do return toBool(value());
}

private proc toBool(text: string) throws {
  select text.strip().toLower() {
    when "1", "true", "t", "yes", "y" do return true;
    when "0", "false", "f", "no", "n" do return false;
  }
  throw new ArgumentError("Boolean requested but could not convert '" + text + "' to bool");
}

record argumentParser {
  var addHelp = true, exitOnError = true, exitAfterHelp = true;
  // In place of the one that is made from the arguments.
  var helpMessage: string;
  var _arguments: list(shared Argument);
}

// Declaring arguments

private proc spellingsOf(name: string) do
  return [if name.startsWith("-") then name else "--" + name.replace("_", "-")];

proc ref argumentParser.addArgument(name: string, numArgs: ?n = 1, defaultValue: ?t = none,
                                    help = "", visible = true, valueName = "") throws do
  return chpl_add(kind.positional, name, none, numArgs, t == nothing, defaultValue, help, visible,
                  valueName);

proc ref argumentParser.addOption(name: string, opts: [] string = spellingsOf(name),
                                  numArgs: ?n = 1, required = false, defaultValue: ?t = none,
                                  help = "", visible = true, valueName = "") throws do
  return chpl_add(kind.option, name, opts, numArgs, required, defaultValue, help, visible,
                  valueName);

// With `flagInversion`, `--no-name` makes it false.
proc ref argumentParser.addFlag(name: string, opts: [] string = spellingsOf(name), required = false,
                                defaultValue: ?t = none, flagInversion = false, numArgs: ?n = 0,
                                help = "", visible = true) throws do
  return chpl_add(kind.flag, name, opts, numArgs, required, defaultValue, help, visible, "",
                  flagInversion);

// Its values are the arguments after it.
proc ref argumentParser.addSubCommand(cmd: string, help = "", visible = true) throws do
  return chpl_add(kind.subCommand, cmd, [cmd], 0.., false, none, help, visible, "");

proc ref argumentParser.addPassThrough(delimiter = "--") throws do
  return chpl_add(kind.passThrough, delimiter, [delimiter], 0.., false, none, "", false, "");

proc ref argumentParser.setHelpMessage(message: string) do helpMessage = message;

proc ref argumentParser.chpl_add(which: kind, name: string, opts, numArgs, required: bool,
                                 defaultValue, help: string, visible: bool, valueName: string,
                                 canInvert = false) throws {
  var spellings, defaults: list(string);
  if opts.type != nothing then spellings.pushBack(opts);
  if defaultValue.type == bool then defaults.pushBack(defaultValue: string);
  else if defaultValue.type != nothing then defaults.pushBack(defaultValue);

  for other in _arguments do
    if other._name == name then
      throw new ArgumentError("Option name " + name + " is previously defined");
  for spelling in spellings {
    if chpl_find(spelling) then
      throw new ArgumentError("Option flag " + spelling + " is previously defined");
    if (which == kind.option || which == kind.flag) && !spelling.startsWith("-") then
      throw new ArgumentError("Use '-' or '--' to indicate opt flags");
  }
  const counts = if isRange(numArgs) then numArgs else numArgs..numArgs;
  const least = if counts.hasLowBound() then counts.lowBound else 0;
  const most = if counts.hasHighBound() then counts.highBound else max(int);
  const shown = if valueName.isEmpty() then name.strip("-").toUpper() else valueName;
  const added = new shared Argument(which, name, help, shown, spellings, least, most, required,
                                    visible, canInvert, defaults);
  _arguments.pushBack(added);
  return added;
}

proc argumentParser.chpl_find(spelling: string): borrowed Argument? {
  for argument in _arguments do
    if argument._spellings.contains(spelling) ||
       argument._canInvert && spelling.startsWith("--no-") &&
         argument._spellings.contains("--" + spelling[5..]) then
      return argument.borrow();
  return nil;
}

// Parsing

// The first of `arguments` is the program's name.
proc ref argumentParser.parseArgs(arguments: [] string) throws {
  var words = new list(arguments);
  const program = if words.isEmpty() then "" else words.getAndRemove(0);
  if addHelp && !chpl_find("--help") then
    addFlag("chpl_help", if chpl_find("-h") then ["--help"] else ["-h", "--help"],
            help = "Display this message and exit");
  try {
    chpl_parse(words, program);
  } catch error: ArgumentError {
    if !exitOnError then throw error;
    stderr.writeln(error.message());
    writeln(chpl_help(program));
    exit(1);
  }
}

proc argumentParser.chpl_parse(ref words: list(string), program: string) throws {
  var loose: list(string);
  while !words.isEmpty() {
    const word = words.getAndRemove(0), (spelling, equals, attached) = word.partition("=");
    const found = chpl_find(spelling);
    if found == nil {
      loose.pushBack(word);
      continue;
    }
    if equals != "" then words.insert(0, attached);
    chpl_take(found!, spelling, words, equals != "");
    if found!._name == "chpl_help" {
      writeln(chpl_help(program));
      if exitAfterHelp then exit(0);
      return;
    }
  }
  for argument in _arguments {
    if argument._kind == kind.positional then takeLoose(argument, loose);
    if argument._isRequired && !argument._isGiven &&
        (argument._kind != kind.positional || argument._least > 0) then
      throw new ArgumentError("Required value missing for " + argument._name);
  }
  if !loose.isEmpty() then throw new ArgumentError("Found undefined values: " + " ".join(loose));
}

// Gives `argument` the words that follow its name.
proc argumentParser.chpl_take(argument: borrowed Argument, spelling: string,
                              ref words: list(string), hasAttached: bool) throws {
  const takesAll = argument._kind == kind.subCommand || argument._kind == kind.passThrough;
  var values: list(string);
  while !words.isEmpty() && values.size < argument._most {
    const isName = chpl_find(words.first.partition("=")(0)) != nil;
    if isName && !takesAll && !(hasAttached && values.isEmpty()) then break;
    values.pushBack(words.getAndRemove(0));
  }
  if values.size < argument._least then
    throw new ArgumentError(argument._name + " not enough values");
  if hasAttached && values.isEmpty() then
    throw new ArgumentError(argument._name + " takes no value");

  if argument._kind == kind.flag {
    const isSet = if values.isEmpty() then argument._spellings.contains(spelling)
                  else toBool(values.first);
    values = [isSet: string];
  }
  // An option that is given again gathers its values, if it has room for them.
  if !argument._isGiven || argument._values.size + values.size > argument._most then
    argument._values.clear();
  argument._values.pushBack(values);
  argument._isGiven = true;
}

private proc takeLoose(argument: borrowed Argument, ref loose: list(string)) throws {
  var values: list(string);
  while !loose.isEmpty() && values.size < argument._most && !loose.first.startsWith("--") do
    values.pushBack(loose.getAndRemove(0));
  if values.isEmpty() then return;
  if values.size < argument._least then
    throw new ArgumentError(argument._name + " not enough values");
  argument._values = values;
  argument._isGiven = true;
}

// Help

proc argumentParser.chpl_help(program: string) {
  if !helpMessage.isEmpty() then return helpMessage;
  const titles = ("ARGUMENTS", "OPTIONS", "SUBCOMMANDS");
  var usage = "USAGE: " + program.chpl_between(program.rfind("/"): int + 1, program.numBytes);
  var sections: 3 * string, width = 0;
  for argument in _arguments do
    if argument._isVisible then width = max(width, synopsis(argument).size);
  for argument in _arguments {
    if !argument._isVisible then continue;
    const section = if argument._kind == kind.positional then 0
                    else 1 + (argument._kind == kind.subCommand);
    usage += if argument._isRequired then " " + synopsis(argument)
             else " [" + synopsis(argument) + "]";
    const line = "\n  %<*s  %s".chpl_format(width, synopsis(argument), argument._help);
    sections(section) += line.strip(leading = false);
  }
  for i in sections.indices do
    if !sections(i).isEmpty() then usage += "\n\n" + titles(i) + ":" + sections(i);
  return usage;
}

private proc synopsis(argument: borrowed Argument) {
  const value = "<" + argument._valueName + if argument._most > 1 then " ...>" else ">";
  const names = ", ".join(argument._spellings);
  select argument._kind {
    when kind.positional do return value;
    when kind.option do return names + " " + value;
    otherwise do return if argument._canInvert then names.replace("--", "--[no-]") else names;
  }
}
