// For a program whose `main` takes arguments, and so answers `--help` itself.

private extern proc belfry_print_usage();

proc printUsage() do belfry_print_usage();
