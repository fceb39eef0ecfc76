#include "arguments.h"
#include "commands.h"
#include "neutral/io/program.h"

int main(int argc, char** argv) {
  return neutral::io::run_program("neutral", [argc, argv] {
    if (const auto arguments = neutral::cli::parse_arguments(argc, argv)) neutral::cli::execute(*arguments);
  });
}
