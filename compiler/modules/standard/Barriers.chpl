// Chapel 1's names for Collectives and its barrier.

public use Collectives;

type Barrier = barrier;
