// Submodules in files of their own, and a module in a required file.
module included {
  include module Middle;
  require "library/oddlyNamed.chpl";
  use this.Middle, Required;

  const outer = 1;

  proc main() do writeln(middle, " ", Middle.Inner.inner(), " ", required);
}
