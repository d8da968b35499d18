// Where Chapel 1.28 had MemDiagnostics.
module Memory {
  module Diagnostics {
    public use MemDiagnostics;
  }
}
