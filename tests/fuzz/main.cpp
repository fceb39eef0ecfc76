// libFuzzer's entry. fuzz.sh builds it, and names the parser in FUZZ_PARSER.

#include <sys/mman.h>
#include <toml++/toml.h>

#include <cstdlib>
#include <sstream>

#include "io/common/toml_scan.h"
#include "targets.h"

namespace {

/// Whatever toml++ takes by itself must mean the same after our own pass.
void compare_with_plain_toml(std::string_view text) {
  std::ostringstream plain;
  std::ostringstream scanned;
  std::string strict;
  try {
    strict = neutral::io::strict_toml(text, {});
    plain << toml::parse(text);
  } catch (const std::runtime_error&) {
    return;
  }
  scanned << toml::parse(strict);
  neutral::fuzz::require(plain.str() == scanned.str(), "valid TOML keeps its meaning");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string_view parser = std::getenv("FUZZ_PARSER");
  static const std::string scratch = "/proc/self/fd/" + std::to_string(memfd_create("input", 0));
  neutral::fuzz::try_parser(parser, {data, size}, scratch);
  if (parser == "toml") compare_with_plain_toml({data, size});
  return 0;
}
