#include "commands.h"
#include "launch.h"
#include "neutral/io/program.h"

int main(int argc, char** argv) {
  using namespace neutral;
  cli::Launch launch;  // outlives the report of an error
  return io::run_program("neutral", [&] {
    launch.run([&](const std::shared_ptr<Communicator>& world) { cli::execute(argc, argv, world); });
  });
}
