// A used module is not found.
use Nowhere;
