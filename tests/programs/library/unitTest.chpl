// Each way in which a test can end, and the order that dependencies give.
use UnitTest;

enum colour { red, green }
record point { var x, y: int; }

proc needsLater(test: borrowed Test) throws { test.dependsOn(passes, cannotThrow); }

proc passes(test: borrowed Test) throws {
  test.assertEqual([1, 2], [1, 2]);
  test.assertEqual((1, "a"), (1, "a"));
  test.assertEqual(new point(1, 2), new point(1, 2));
  test.assertEqual(1, 1.0);
  test.assertNotEqual(colour.red, colour.green);
  test.assertLessThan("abc", "abd");
  test.assertGreaterThan([2, 0], [1, 5]);
  test.assertClose(1.0, 1.000001);
  test.assertClose([nan, 1.0], [nan, 1.1], absTol = 0.2);
  test.addNumLocales(1, 2);
}

proc cannotThrow(t: borrowed Test) { }
proc fails(test: borrowed Test) throws { test.assertEqual("abc", "ax"); }
proc needsFailure(test: borrowed Test) throws { test.dependsOn(fails); }
proc notClose(test: borrowed Test) throws { test.assertClose([1.0, 3.0], [1.0, 2.0]); }
proc skips(test: borrowed Test) throws { test.skipIf(true, "not today"); }
proc throwsOther(test: borrowed Test) throws { throw new Error("broken"); }
proc needsMore(test: borrowed Test) throws { test.minLocales(9); }
proc needsItself(test: borrowed Test) throws { test.dependsOn(needsItself); }

UnitTest.main();
