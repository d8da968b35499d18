#include <cstdint>

extern "C" std::int32_t answer();
