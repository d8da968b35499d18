// A string is not a condition.
if "yes" then writeln();
