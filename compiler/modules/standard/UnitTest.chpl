// Finds the procedures that take a `borrowed Test`, runs them and reports on each.

private use List, UnitTestComparisons;
// A program may give `Test` assertions of its own, which throw these.
public use TestError except TestError;

// Only the tests whose names match this regular expression are run.
config const filter = "";
// Makes `filter` a plain part of the names.
config param noRegex = false;

// A launcher that starts the program again, on other locales, tells it how far it has come. Each of
// these is names with spaces between them. Those in `testNames` are yet to get their locales.
config const testNames = "None", failedTestNames = "None", errorTestNames = "None",
             skippedTestNames = "None", ranTests = "None";

module TestError {
  class TestError: Error {
    var details: string;

    proc init(details = "") do this.details = details;

    override proc message() do
      return if _site == nil then details
             else chpl_takeText(chpl_textOf("in ", _site, " - ", details));
  }

  class AssertionError: TestError { proc init(details = "") do super.init(details); }
  class TestSkipped: TestError { proc init(details = "") do super.init(details); }
  // It ends a test's first run, so that those which it depends on can go first.
  class DependencyFound: TestError { proc init(details = "") do super.init(details); }
  // The test needs another number of locales.
  class TestIncorrectNumLocales: TestError { proc init(details = "") do super.init(details); }
  // No number of locales would do.
  class UnexpectedLocales: TestError { proc init(details = "") do super.init(details); }
}

class Test {
  var _leastLocales = min(int), _mostLocales = max(int);
  var _hasLocaleCounts: bool;
  var _prerequisites: list(2 * int);

  proc defaultRelTol param do return 1e-5;
  proc defaultAbsTol param do return 0.0;
}

// Assertions

private proc failWith(complaint: string) throws {
  if complaint != "" then throw new AssertionError(complaint);
}

proc Test.assertTrue(test: bool) throws {
  if !test then failWith("assertTrue failed. Given expression is False");
}

proc Test.assertFalse(test: bool) throws {
  if test then failWith("assertFalse failed. Given expression is True");
}

proc Test.assertEqual(first, second) throws do failWith(whyNotEqual(first, second));
proc Test.assertNotEqual(first, second) throws do failWith(whyNotUnequal(first, second));
proc Test.assertGreaterThan(first, second) throws do failWith(whyNotInOrder(">", first, second));
proc Test.assertLessThan(first, second) throws do failWith(whyNotInOrder("<", first, second));

private proc isInexact(type t) param do return isNumericType(t) && !isIntegralType(t);

// They may differ by `absTol + relTol * abs(expected)`.
proc Test.assertClose(actual: ?t, expected: t, relTol: real = defaultRelTol,
                      absTol: real = defaultAbsTol, equalNan = true) throws where isInexact(t) do
  failWith(whyNotClose(actual, expected, toleranceOf(relTol, absTol, equalNan)));

proc Test.assertClose(actual: [] ?t, expected: [] t, relTol: real = defaultRelTol,
                      absTol: real = defaultAbsTol, equalNan = true) throws where isInexact(t) do
  failWith(whyNotClose(actual, expected, toleranceOf(relTol, absTol, equalNan)));

// The match must be at the start of `x`.
proc Test.assertRegexMatch(x: ?t, pattern: t) throws {
  use Regex;
  assertRegexMatch(x, new regex(pattern));
}

proc Test.assertRegexMatch(x: ?t, re) throws where re.type != t {
  if !re.match(x).matched then
    failWith("assert failed - '%?' doesn't match\n%sthe regular expression '%?'"
               .chpl_format(x, " " * 26, re: t));
}

// When and where a test runs

proc Test.skip(reason = "") throws do throw new TestSkipped(reason);
proc Test.skipIf(condition: bool, reason = "") throws { if condition then skip(reason); }

proc Test.maxLocales(value: int) throws {
  if value < 1 then throw new UnexpectedLocales("Max Locales is less than 1");
  _mostLocales = value;
  needLocales(this, numLocales <= value, value);
}

proc Test.minLocales(value: int) throws {
  _leastLocales = value;
  needLocales(this, numLocales >= value, value);
}

// Any one of these numbers will do.
proc Test.addNumLocales(locales: int ...) throws {
  if _hasLocaleCounts then throw new UnexpectedLocales("Locales already added.");
  _hasLocaleCounts = true;
  var isMet = false;
  for count in locales do isMet ||= count == numLocales;
  needLocales(this, isMet, ", ".join(for count in locales do count: string));
}

private proc needLocales(test: borrowed Test, isMet: bool, wanted) throws {
  if test._mostLocales < test._leastLocales then
    throw new UnexpectedLocales("Max Locales is less than Min Locales");
  if !isMet then throw new TestIncorrectNumLocales("Required Locales = " + wanted: string);
}

// Tests in different modules may share a name, but not this.
private proc identityOf(procedure) do return (procedure.signature, procedure.number);

proc Test.dependsOn(tests...) throws {
  const known = _prerequisites.size;
  for param i in 0..<tests.size {
    if !isSubtype(tests(i).type, _proc(?)) then
      compilerError("'dependsOn' takes tests, not a value of type ", tests(i).type: string);
    if !_prerequisites.contains(identityOf(tests(i))) then
      _prerequisites.pushBack(identityOf(tests(i)));
  }
  if _prerequisites.size > known then throw new DependencyFound();
}

// Running

private enum outcome { unrun, running, passed, failed, errored, skipped, postponed }

private class Entry {
  const name: string, identity: 2 * int;
  var state = outcome.unrun;
  var lacksLocales: bool;

  proc call(test: borrowed Test) throws { }
}

private class EntryOf: Entry {
  const procedure;

  proc init(procedure) {
    super.init(procedure: string, identityOf(procedure));
    this.procedure = procedure;
  }

  override proc call(test: borrowed Test) throws do procedure(test);
}

// The program's status does not depend on the results.
proc main() throws {
  var suite: list(owned Entry);
  for param i in 0..<__primitive("count of tests", borrowed Test) do
    suite.pushBack(new EntryOf(__primitive("test", borrowed Test, i)));
  for entry in suite {
    entry.lacksLocales = isAmong(entry.name, testNames);
    for (names, state) in ((ranTests, outcome.passed), (skippedTestNames, outcome.skipped),
                           (failedTestNames, outcome.failed), (errorTestNames, outcome.errored)) do
      if isAmong(entry.name, names) then entry.state = state;
  }
  for entry in suite {
    var isCircular = false;
    if entry.state == outcome.unrun && isWanted(entry.name) then run(suite, entry, isCircular);
  }
}

private proc isAmong(name: string, names: string) do
  return (" " + names + " ").find(" " + name + " ") != -1;

private proc isWanted(name: string) throws {
  if filter == "" then return true;
  if noRegex {
    return name.find(filter) != -1;
  } else {
    use Regex;
    return new regex(filter).search(name).matched;
  }
}

private proc report(entry: borrowed Entry, state: outcome, flavour: string, lines: string) {
  entry.state = state;
  writeln("Flavour: ", flavour, "\n", "=" * 70, "\n", lines, "-" * 70);
}

private proc run(const ref suite, entry: borrowed Entry, ref isCircular: bool): void {
  const test = new Test();
  entry.state = outcome.running;
  while entry.state == outcome.running {
    writeln(entry.name);
    test._hasLocaleCounts = false;
    try {
      entry.call(test);
      entry.lacksLocales = false;
      report(entry, outcome.passed, "OK", "");
    } catch found: DependencyFound {
      runPrerequisites(suite, entry, test, isCircular);
    } catch error: AssertionError {
      report(entry, outcome.failed, "FAIL", chpl_describeError(error) + "\n");
    } catch error: UnexpectedLocales {
      report(entry, outcome.failed, "FAIL", chpl_describeError(error) + "\n");
    } catch error: TestSkipped {
      report(entry, outcome.skipped, "SKIPPED", chpl_describeError(error) + "\n");
    } catch error: TestIncorrectNumLocales {
      entry.lacksLocales = true;
      report(entry, outcome.postponed, "IncorrectNumLocales", chpl_describeError(error) + "\n");
    } catch error {
      report(entry, outcome.errored, "ERROR", error.message() + "\n");
    }
  }
}

private proc find(const ref suite, identity: 2 * int): borrowed Entry {
  for entry in suite do
    if entry.identity == identity then return entry.borrow();
  halt("a test depends on a procedure that is not a test");
}

// Leaves `entry` running if it may now start again.
private proc runPrerequisites(const ref suite, entry: borrowed Entry, test: borrowed Test,
                              ref isCircular: bool): void {
  proc skipBecause(reason: string) do
    report(entry, outcome.skipped, "SKIPPED", entry.name + " skipped because " + reason + "\n");

  var mustWait = false;
  for identity in test._prerequisites {
    const earlier = find(suite, identity), isFresh = earlier.state == outcome.unrun;
    if isFresh {
      run(suite, earlier, isCircular);
      mustWait ||= earlier.lacksLocales;
    }
    select earlier.state {
      when outcome.running do isCircular = true;
      when outcome.failed do skipBecause(earlier.name + " failed");
      when outcome.errored do skipBecause(earlier.name + " gave an Error");
      when outcome.skipped do
        skipBecause(earlier.name + if isFresh then " skipped" else " Skipped");
    }
    if isCircular || entry.state != outcome.running then break;
  }
  if isCircular then skipBecause("circular dependency found");
  else if mustWait && entry.state == outcome.running then
    report(entry, outcome.postponed, "Dependence", "");
}
