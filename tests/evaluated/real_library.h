#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "neutral/io/nuclear_library.h"

namespace neutral::test {

/// Tests on the library that OPENMC_CROSS_SECTIONS names.
class RealLibrary : public testing::Test {
 protected:
  void SetUp() override {
    const char* index = std::getenv("OPENMC_CROSS_SECTIONS");
    if (index == nullptr || *index == '\0')
      GTEST_SKIP() << "Set OPENMC_CROSS_SECTIONS to a library's cross_sections.xml.";
    library_ = std::make_unique<io::NuclearLibrary>(index);
  }

  std::unique_ptr<io::NuclearLibrary> library_;
};

}  // namespace neutral::test
