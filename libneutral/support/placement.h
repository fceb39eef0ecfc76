#pragma once

#include <vector>

namespace neutral::core {

/// A view is made by asking a `place` where each of its arrays is. This one leaves them where they are; another copies
/// them to a device.
struct InPlace {
  template <class T>
  const T* operator()(const std::vector<T>& values) const {
    return values.data();
  }
};

}  // namespace neutral::core
