// `main` gets what is neither a config nor a flag of the runtime, and everything from `--` on.
config const n = 0;

proc main(args: [] string) {
  writeln(n, " ", args.domain, " ", args[0].endsWith("mainArguments"), " ", args[1..]);
}
