// Vectors and matrices, which are arrays of one and two dimensions.
module LinearAlgebra {
  public use LinearAlgebraShapes, LinearAlgebraProducts, LinearAlgebraFactors;
  public use LinearAlgebraFunctions;

  module Sparse {
    public use CompressedSparseLayout, LinearAlgebraSparse, LinearAlgebraSparseProducts;
  }
}
