// Module-level records are freed in reverse order after `main` and the module's `deinit`.
record R { var name: string; proc deinit() { writeln("free ", name); } }
var first = new R("first"), second = new R("second");
proc main() { writeln("main"); }
proc deinit() { writeln("module"); }
