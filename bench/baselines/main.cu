// CUDA baselines for the Chapel programs: same sizes, data, checksum and clock.
// "plain" is the kernel a CUDA programmer writes first; "tuned" is hand-tuned or a library call.
// Usage:  baselines [--skip-plain] [NAME...]
// Prints: NAME VARIANT checksum X ms T
#include "harness.cuh"

static void run(const std::string &name, bool tuned) {
  Outcome o = baselines.at(name)(tuned);
  printf("%s %s checksum %.12e ms %.6f\n", name.c_str(), tuned ? "tuned" : "plain", o.checksum, o.ms);
  for (void *p : live) check(cudaFree(p));
  live.clear();
}

int main(int argc, char **argv) {
  bool skipPlain = false;
  std::vector<std::string> names;
  for (auto &argument : std::vector<std::string>(argv + 1, argv + argc)) {
    if (argument == "--skip-plain") skipPlain = true;
    else if (baselines.count(argument)) names.push_back(argument);
    else return fprintf(stderr, "no baseline named %s\n", argument.c_str()), 2;
  }
  if (names.empty()) for (auto &entry : baselines) names.push_back(entry.first);
  check(cudaMalloc(&scratch, scratchBytes));
  check(cudaMalloc(&result, sizeof *result));
  for (auto &name : names) {
    if (!skipPlain) run(name, false);
    run(name, true);
  }
}
