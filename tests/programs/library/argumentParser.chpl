// Options, flags, positional arguments and a subcommand.
use ArgumentParser;

proc main(args: [] string) throws {
  var parser = new argumentParser();
  const input = parser.addArgument("input", help = "What to read"),
        size = parser.addOption("size", opts = ["-z", "--size"], defaultValue = "8", valueName = "N"),
        tags = parser.addOption("tag-list", numArgs = 1..),
        colour = parser.addFlag("colour", defaultValue = true, flagInversion = true, help = "Use colour"),
        dry = parser.addFlag("dry-run"),
        build = parser.addSubCommand("build");
  parser.parseArgs(args);
  writeln(input.value(), " ", size.value(): int, " [", tags.values(), "] ", colour.valueAsBool(), " ",
          dry.hasValue(), " ", build.hasValue(), " [", build.values(), "]");
}
