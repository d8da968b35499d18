// Parsing the arguments of `main`.

use IO, List, Sort;

class ArgumentError: Error {
  proc init(msg: string) do super.init(msg);
}

// A subclass can print help in its own way.
class HelpHandler {
  var _helpMessage: string;

  proc printHelp() do writeln(_helpMessage);
}

private enum kind { positional, flag, option, subCommand, passThrough }

// What the command line gave for one argument, once it is parsed.
class Argument {
  const _kind: kind;
  const _name, _help, _valueName: string;
  // The second are those that make a flag false.
  const _spellings, _inversions: list(string);
  const _counts: range;
  const _isRequired, _isVisible: bool;
  const _defaults: list(string);
  var _values: list(string);
  var _present: bool;

  proc hasValue() do return !_values.isEmpty();
  iter values() do for value in _values do yield value;

  proc value() {
    if !hasValue() then halt("the argument '", _name, "' has no value");
    return _values.first;
  }

  proc valueAsBool() throws {
    if !hasValue() then throw new ArgumentError("No value in this argument to convert");
    if truthOf(value()) == "" then
      throw new ArgumentError("Boolean requested but could not convert " + value() + " to bool");
    return truthOf(value()) == "true";
  }

  proc chpl_takesAll do return _kind == kind.subCommand || _kind == kind.passThrough;
}

// Empty if `text` is neither.
private proc truthOf(text: string) {
  select text.strip().toLower() {
    when "1", "true", "yes", "y" do return "true";
    when "0", "false", "no", "n" do return "false";
  }
  return "";
}

private param helpName = "ArgumentParserAddedHelp";

record argumentParser {
  var _addHelp, _exitOnError, _exitAfterHelp: bool;
  var _helpHandler: shared HelpHandler;
  var _helpUsed: string;
  var _arguments: list(shared Argument);

  proc init(addHelp = true, exitOnError = true, exitAfterHelp = true, in helpHandler: ?h = none,
            helpMessage: ?t = none) {
    if h != nothing && t != nothing then
      compilerError("Cannot set help message and help handler, choose one.");
    _addHelp = addHelp;
    _exitOnError = exitOnError;
    _exitAfterHelp = exitAfterHelp;
    if h == nothing then _helpHandler = new shared HelpHandler();
    else if isSharedClassType(h) then _helpHandler = helpHandler;
    else _helpHandler = shared.adopt(helpHandler);
    init this;
    if t != nothing then setHelpMessage(helpMessage);
    if addHelp then
      try! addFlag(helpName, ["-h", "--help"], defaultValue = false,
                   help = "Display this message and exit");
  }

  proc ref setHelpMessage(message: string) do _helpHandler._helpMessage = message;

  // Whether help was asked for, and by which flag.
  proc helpFlagPresent() do return (_helpUsed != "", _helpUsed);
}

// Declaring arguments

private proc spellingsOf(name: string) do
  return [if name.startsWith("-") then name else "--" + name];

private proc bare(name: string) do return name.strip("-", trailing = false);

// `-v` has `-no-v`, and `--verbose` has `--no-verbose`.
private proc prefixed(spelling: string, prefix: string) do
  return (if bare(spelling).size > 1 then "--" else "-") + prefix + "-" + bare(spelling);

// `numArgs` is a number or a range of them.
private proc countsOf(numArgs): range throws {
  if !isRange(numArgs) then return countsOf(numArgs..numArgs);
  else if !numArgs.hasLowBound() || numArgs.lowBound < 0 then
    throw new ArgumentError("numArgs must have low bound");
  else return numArgs.lowBound: int..(if numArgs.hasHighBound() then numArgs.highBound: int
                                      else max(int));
}

private proc listOf(defaultValue: ?t): list(string) throws {
  var values: list(string);
  if isArrayType(t) && defaultValue.eltType == string || t == string || t == list(string) then
    values.pushBack(defaultValue);
  else if t != nothing then
    throw new ArgumentError("Only string and list of strings are supported as default values " +
                            "at this time");
  return values;
}

private proc shownName(name: string, valueName) do
  return if valueName.type == nothing then bare(name).toUpper() else valueName;

proc ref argumentParser.addArgument(name: string, numArgs: ?n = 1, defaultValue: ?t = none,
                                    help = "", visible = true, valueName: ?v = none) throws {
  const counts = countsOf(numArgs);
  for earlier in _arguments do
    if earlier._kind == kind.positional && earlier._counts.low < earlier._counts.high then
      throw new ArgumentError("Positional arguments that allow for range of values must be last " +
                              "relative to other positional arguments");
  return chpl_add(new shared Argument(kind.positional, bare(name), help, shownName(name, valueName),
                                      _counts = counts, _isRequired = counts.low > 0,
                                      _isVisible = visible, _defaults = listOf(defaultValue)));
}

proc ref argumentParser.addOption(name: string, opts: [] string = spellingsOf(name),
                                  numArgs: ?n = 1, required = false, defaultValue: ?t = none,
                                  help = "", visible = true, valueName: ?v = none) throws {
  const counts = countsOf(numArgs), defaults = listOf(defaultValue);
  if required && !defaults.isEmpty() then
    throw new ArgumentError("Required options do not support default values");
  return chpl_add(new shared Argument(kind.option, bare(name), help, shownName(name, valueName),
                                      new list(opts), new list(string), counts, required, visible,
                                      defaults));
}

proc ref argumentParser.addFlag(name: string, opts: [] string = spellingsOf(name), required = false,
                                defaultValue: ?t = none, flagInversion = false, numArgs: ?n = 0,
                                help = "", visible = true, valueName: ?v = none) throws {
  const counts = countsOf(numArgs);
  var inversions, defaults: list(string);
  if t != nothing then defaults.pushBack(defaultValue: bool: string);
  if flagInversion then for spelling in opts do inversions.pushBack(prefixed(spelling, "no"));
  if flagInversion && counts.high > 0 then
    throw new ArgumentError("Creating 'no' flag options prevents using value to set flag");
  if required && !flagInversion && counts.high < 1 && defaults.contains("true") then
    throw new ArgumentError("Setting up a required flag that defaults to true with no way for " +
                            "user to set false");
  if counts.high > 1 then throw new ArgumentError("Maximum number of values for a flag is 1");
  return chpl_add(new shared Argument(kind.flag, bare(name), help, shownName(name, valueName),
                                      new list(opts), inversions, counts, required, visible,
                                      defaults));
}

// Its values are its own name and all that follows, ready for another parser.
proc ref argumentParser.addSubCommand(cmd: string, help = "", visible = true) throws do
  return chpl_add(new shared Argument(kind.subCommand, cmd, help, cmd, new list([cmd]),
                                      _counts = 0..max(int), _isVisible = visible));

proc ref argumentParser.addPassThrough(delimiter = "--") throws do
  return chpl_add(new shared Argument(kind.passThrough, delimiter, "", "", new list([delimiter]),
                                      _counts = 0..max(int)));

proc ref argumentParser.chpl_add(added: shared Argument) throws {
  for spelling in added._spellings {
    if added.chpl_takesAll then break;
    if !spelling.startsWith("-") then
      throw new ArgumentError("Use '-' or '--' to indicate option/flag, or use positional " +
                              "arguments.");
    if chpl_find(spelling) || added._spellings.count(spelling) > 1 then
      throw new ArgumentError("Option/flag " + spelling + " is previously defined");
  }
  for other in _arguments do
    if other._name == added._name then
      throw new ArgumentError("Option name " + added._name + " is previously defined");
  _arguments.pushBack(added);
  return added;
}

proc argumentParser.chpl_find(spelling: string): borrowed Argument? {
  for argument in _arguments do
    if argument._spellings.contains(spelling) || argument._inversions.contains(spelling) then
      return argument.borrow();
  return nil;
}

// Parsing

// The first of `arguments` is the program's name.
proc ref argumentParser.parseArgs(arguments: [] string) throws {
  var words = new list(arguments);
  const program = if words.isEmpty() then "" else words.getAndRemove(0);
  if _helpHandler._helpMessage.isEmpty() then setHelpMessage(helpFor(_arguments, program));
  try {
    chpl_parse(words);
  } catch error: ArgumentError {
    if !_exitOnError then throw error;
    stderr.writeln(error.message());
    // As with `chpl`'s, a program that gives its own help goes on, so that it can do so.
    if !_addHelp then return;
    _helpHandler.printHelp();
    exit(1);
  }
}

// Each group starts with a name that the parser knows, but for the first, which starts with "".
proc argumentParser.chpl_groups(words: list(string)) {
  var groups: list(list(string)), takesAll = false;
  groups.pushBack(new list([""]));
  for word in words {
    const (name, equals, value) = if word.startsWith("-") && !takesAll then word.partition("=")
                                  else (word, "", "");
    const known = if takesAll then nil else chpl_find(name);
    if known || name == "--" && !takesAll then groups.pushBack(new list(string));
    if known then takesAll = known!.chpl_takesAll;
    groups.last.pushBack(if known then name else word);
    if known && equals != "" then groups.last.pushBack(value);
  }
  return groups;
}

proc ref argumentParser.chpl_parse(words: list(string)) throws {
  var groups = chpl_groups(words);
  for group in groups {
    const known = chpl_find(group.first);
    if !known || known!._name != helpName then continue;
    _helpUsed = group.first;
    _helpHandler.printHelp();
    if _exitAfterHelp then exit(0);
    return;
  }
  for group in groups {
    const spelling = group.getAndRemove(0);
    if const known = chpl_find(spelling) then take(known, spelling, group);
    for argument in _arguments do
      if argument._kind == kind.positional && !group.isEmpty() then
        takeValues(argument, argument._counts.high - argument._values.size, group);
    if !group.isEmpty() then
      throw new ArgumentError("Found some unrecognizable arguments: " + " ".join(group.these()));
  }
  for argument in _arguments do check(argument);
  for argument in _arguments do if !argument._present then argument._values = argument._defaults;
}

private proc takeValues(argument: borrowed Argument, most: int, ref words: list(string)) {
  argument._present = true;
  for 1..min(most, words.size) do argument._values.pushBack(words.getAndRemove(0));
}

// Gives `argument` its share of the words that follow its name.
private proc take(argument: borrowed Argument, spelling: string, ref words: list(string)) throws {
  if argument._kind == kind.subCommand then argument._values.pushBack(spelling);
  if argument._kind != kind.flag then return takeValues(argument, argument._counts.high, words);

  argument._present = true;
  const mayHaveValue = argument._counts.high > 0 && !words.isEmpty();
  if mayHaveValue && truthOf(words.first) != "" then
    argument._values = [truthOf(words.getAndRemove(0))];
  else if argument._counts.low == 0 then
    argument._values = [argument._spellings.contains(spelling): string];
  else if mayHaveValue then throw new ArgumentError("Unrecognized value " + words.first);
}

private proc check(argument: borrowed Argument) throws {
  const count = argument._values.size, counts = argument._counts;
  proc complaint(what: string) do
    return "%s %s values: expected %? got %i".chpl_format(argument._name, what, counts, count);

  if argument._isRequired && !argument._present then
    throw new ArgumentError(argument._name + " Required value missing");
  if argument._present && count < counts.low then throw new ArgumentError(complaint("Not enough"));
  if argument._kind == kind.option && count > counts.high then
    throw new ArgumentError(complaint("Too many"));
}

// Help

private record byName {
  proc key(argument) do return argument._name;
}

private proc helpFor(in arguments: list(shared Argument), program: string) {
  sort(arguments, new byName());
  var usage: 4 * string, sections: 3 * string;
  for argument in arguments {
    if !argument._isVisible then continue;
    const which = argument._kind, command = synopsis(argument);
    const place = __primitive("convert", which, int);
    const shown = command + if argument._counts.low < argument._counts.high then " ..." else "";
    if which == kind.subCommand then usage(place) = " [SUBCOMMAND]";
    else usage(place) += if argument._isRequired then " <" + shown + ">" else " [" + shown + "]";
    // Flags and options share a section.
    sections((place + 1) / 2) += "\t" + command + (if argument._help == "" then "" else "\t") +
                                 argument._help + "\n";
  }
  var text = "USAGE: " + program.chpl_between(program.rfind("/"): int + 1, program.numBytes) +
             "".join(usage) + "\n\n";
  for (title, rows) in zip(("ARGUMENTS", "OPTIONS", "SUBCOMMANDS"), sections) do
    if rows != "" then text += title + ":\n" + rows + "\n";
  return text;
}

private proc synopsis(argument: borrowed Argument) {
  if argument._kind == kind.positional || argument._kind == kind.subCommand then
    return argument._valueName;
  const names = ", ".join(for spelling in argument._spellings do
    if argument._inversions.isEmpty() then spelling else prefixed(spelling, "[no]"));
  return if argument._counts.high == 0 then names
         else if argument._counts.low == 0 then names + " [" + argument._valueName + "]"
         else names + " <" + argument._valueName + ">";
}
