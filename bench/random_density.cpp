// Writes a different density for every cell, so that compare.py needs no HDF5 of its own.

#include <cstdio>
#include <exception>
#include <random>
#include <string>
#include <vector>

#include "neutral/io/hdf5.h"

int main(int argc, char** argv) try {
  using namespace neutral::io;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 5 && arguments.size() != 6) {
    std::fputs("Usage: neutral_random_density FILE.h5 LOWEST HIGHEST [NZ] NY NX\n", stderr);
    return 2;
  }
  Extents extents;
  std::size_t cells = 1;
  for (std::size_t n = 3; n < arguments.size(); ++n) cells *= extents.emplace_back(std::stoll(arguments[n]));
  std::mt19937_64 random;
  std::uniform_real_distribution even(std::stod(arguments[1]), std::stod(arguments[2]));
  std::vector<double> density(cells);
  for (double& value : density) value = even(random);

  StagedFile file(arguments[0], {}, option_origin("FILE.h5"), "");
  Hdf5Writer writer(file, arguments[0]);
  writer.write("/density", density, extents, "kg/m^3");
  writer.close();
  StagedFile::commit({&file});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "neutral_random_density: %s\n", error.what());
  return 1;
}
